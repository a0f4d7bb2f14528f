"""Where alerts go. An address may hold a token, so it is never shown, and is named by its service and its number."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from marketplace_connector.output import explain
from marketplace_connector.setup import telegram
from marketplace_connector.setup.dialogue import NOTHING, Dialogue
from marketplace_connector.setup.saved_settings import current_list, save
from marketplace_connector.setup.session import Session
from mcp_core import Notice, RynokError, bad_request, notice
from mcp_core.notices import phrase

DESKTOP, TELEGRAM, OTHER = "desktop://", "telegram", "other"
SERVICES = {"tgram": "Telegram", "vk": "VK", "max": "MAX", "mailto": "e-mail", "mailtos": "e-mail"}


def read_addresses(typed: Sequence[str]) -> list[str]:
    return [_read_address(each) for each in typed if each.lower() not in NOTHING]


def set_alerts(session: Session, given: list[str] | None) -> None:
    """A new address is kept only if it takes a test message, and a failure never costs an old one."""
    old = current_list("RYNOK_NOTIFY")
    wanted = _choose(session.dialogue, old) if given is None else given
    added: list[str] = []
    complete = True
    for choice in dict.fromkeys(choice for choice in wanted if choice not in old):
        if address := _working_address(session, choice):
            added.append(address)
            save("RYNOK_NOTIFY", ",".join(dict.fromkeys(old + added)))
        complete = complete and address is not None
    addresses = list(dict.fromkeys([each for each in old if each in wanted or not complete] + added))
    save("RYNOK_NOTIFY", ",".join(addresses))
    if addresses:
        explain(phrase("Alerts go to: {places}.", places=map(_service, addresses)), "green")
    else:
        explain(phrase("No alerts will be sent. You will see a price drop when you check your watches."), "green")


def _choose(dialogue: Dialogue, old: list[str]) -> list[str]:
    options = {DESKTOP: notice("setup.to_desktop", "A notification on this computer's screen.")}
    for number, address in enumerate(old, 1):
        kept = notice("setup.to_old", "{service}, as set up before (address {n}).", service=_service(address), n=number)
        options.setdefault(address, kept)
    options[TELEGRAM] = notice("setup.to_telegram", "A message in Telegram, from a bot that we will set up now.")
    options[OTHER] = notice("setup.to_other", "E-mail, VK, ntfy or another service, by its Apprise address.")
    question = phrase("Rynok can watch a product and tell you when its price drops. How should it tell you?")
    return dialogue.choose(question, options, old or [DESKTOP])


def _working_address(session: Session, choice: str) -> str | None:
    dialogue = session.dialogue
    while True:
        try:
            if address := _ask_address(dialogue, choice):
                _send_test(dialogue, address)
            return address
        except RynokError as error:
            explain(error.message, "yellow")
        if not dialogue.confirm(phrase("Try again?"), suggested=False):
            session.failed = True
            return None


def _ask_address(dialogue: Dialogue, choice: str) -> str | None:
    if choice == TELEGRAM:
        return telegram.ask_address(dialogue)
    if choice != OTHER:
        return choice
    explain(phrase("An address looks like ntfy://TOPIC or vk://TOKEN/USER_ID. Apprise's manual has the other forms."))
    question = phrase("Paste the address with a right click, and press Enter. It stays hidden. Enter alone skips.")
    return dialogue.ask(question, _read_address, "", secret=True) or None


def _read_address(typed: str) -> str:
    from mcp_core.alerts.channels import is_address

    address = DESKTOP if typed.lower() == "desktop" else typed.strip().replace(",", "%2C")  # commas part addresses
    with _libraries_silenced():
        if address.isprintable() and is_address(address):
            return address
    raise bad_request("--notify", notice("setup.bad_address", "That is not an address that Apprise knows."))


def _send_test(dialogue: Dialogue, address: str) -> None:
    from mcp_core.alerts.channels import deliver

    service = _service(address)
    explain(phrase("Sending a test message to {service}…", service=service))
    with _libraries_silenced():
        taken = deliver(address, phrase("Rynok is set up"), phrase("Alerts about prices will come here."))
    if taken and dialogue.confirm(phrase("Did it arrive?"), suggested=True):
        return
    lost = notice("setup.test_lost", "The test message did not get to {service}, so it is not added.", service=service)
    allow = notice("setup.next.desktop", "See that notifications are allowed and that Do Not Disturb is off.")
    raise RynokError("transport_down", lost.then(allow if address == DESKTOP else None))


def _service(address: str) -> Notice | str:
    scheme, separator, _ = address.partition("://")
    if address == DESKTOP:
        return notice("setup.desktop", "this computer's screen")
    return SERVICES.get(scheme, scheme) if separator and scheme.isalnum() else "?"


@contextmanager
def _libraries_silenced() -> Iterator[None]:
    """Their warnings may quote an address, which the log cannot hide before it is a setting."""
    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
