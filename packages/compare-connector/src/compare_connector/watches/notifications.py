"""Sends events to RYNOK_NOTIFY. Since its addresses hold tokens, they are named by number and stored as digests."""

from functools import partial
from hashlib import sha256

from compare_connector.watches import events, store
from compare_connector.watches.channels import deliver, is_address
from compare_connector.watches.model import Event
from mcp_core.cli.terminal import amount, conditional, when
from mcp_core.notices import Notice, Reader, notice, phrase, worded
from mcp_core.parsing import https_url, text
from mcp_core.shop import Shops

HEADLINES = {
    "target_price": notice("event.target", "Target price reached"),
    "drop_percent": notice("event.drop", "Price dropped"),
    "restock": notice("event.restock", "Back in stock"),
}
KEPT = notice("notify.kept", "The events are kept and will be sent at the next check.")


def headline(event: Event) -> str:
    offer, reasons = event.offer, [HEADLINES[reason] for reason in event.reasons]
    price = conditional(offer.price, offer.price_condition, offer.currency) if offer.price_condition else None
    was, duty = (amount(figure, offer.currency) for figure in (event.baseline, offer.customs_duty))
    said = [
        phrase("{events}: {price}.", events=reasons, price=price or amount(offer.price, offer.currency))
        if offer.price
        else phrase("{events}.", events=reasons),
        was and phrase("It was {price}.", price=was),
        duty and phrase("That includes {duty} of customs duty.", duty=duty),
        offer.min_order and phrase("The minimum order is {least}; the price is for one.", least=offer.min_order),
        offer.note and offer.note.words(Reader.PERSON),
    ]
    return " ".join(str(sentence) for sentence in said if sentence)


def send_events(kept: store.Store, owner: str | None, urls: list[str], shops: Shops) -> list[Notice]:
    """Each address gets each event once. Returns what went wrong."""
    addresses = {sha256(url.encode()).hexdigest()[:16]: url for url in urls}
    problems: dict[str, Notice] = {}
    kept.change_now(events.review_unsent)
    last = 0
    while claimed := kept.change_now(partial(events.claim_unsent, owner=owner, after=last)):
        for number, (digest, url) in enumerate(addresses.items(), 1):
            if digest in claimed.sent_to or digest in problems:
                continue
            if problem := _send(url, number, claimed.event, shops):
                problems[digest] = problem.then(KEPT)
            else:
                claimed.sent_to.add(digest)
        kept.change_now(partial(events.release, claimed=claimed, finished=claimed.sent_to >= addresses.keys()))
        last = claimed.id
    return list(problems.values())


def _send(url: str, number: int, event: Event, shops: Shops) -> Notice | None:
    offer = event.offer
    if not is_address(url):
        return notice("notify.bad_url", "Address {number} in RYNOK_NOTIFY is not an Apprise URL.", number=number)
    title = (text(offer.title or event.product) or "").replace("@", "＠")  # chats turn @name into a ping
    shop = worded(shops[offer.source].title) if offer.source in shops else offer.source
    at = phrase("{time} Moscow time", time=when(event.at))
    lines = [title, ", ".join(filter(None, (shop, text(offer.region), at))), https_url(offer.url)]
    sent = deliver(url, headline(event), "\n".join(filter(None, lines)))
    refused = notice("notify.refused", "Address {number} in RYNOK_NOTIFY did not take the message.", number=number)
    return None if sent else refused
