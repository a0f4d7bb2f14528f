"""Sends events through Apprise. The addresses hold tokens, so they are named by number and stored as digests."""

from functools import partial
from hashlib import sha256
from importlib.util import find_spec

from compare_connector.watches import store
from compare_connector.watches.model import Event
from mcp_core.parsing import https_url, text

HEADLINES = {"target_price": "Target price reached", "drop_percent": "Price dropped", "restock": "Back in stock"}
KEPT = "The events are kept and will be sent at the next check."


def headline(event: Event) -> str:
    offer, sign = event.offer, "¥" if event.offer.currency == "CNY" else "₽"
    words = ", ".join(HEADLINES[reason] for reason in event.reasons)
    price = f": {offer.price} {sign}" if offer.price else ""
    perk = f" ({offer.price_condition.replace('_', ' ')} price)" if offer.price_condition else ""
    duty = f" with {offer.customs_duty} {sign} of customs duty" if offer.customs_duty else ""
    was = f", was {event.baseline} {sign}" if event.baseline else ""
    minimum = offer.min_order and f"The minimum order is {offer.min_order}; the price is for one."
    cautions = " ".join(caution for caution in (minimum, offer.note) if caution)
    return words + price + perk + duty + was + (f". {cautions}" if cautions else "")


def send_events(kept: store.Store, owner: str | None, urls: list[str]) -> list[str]:
    """Each address gets each event once. Returns what went wrong."""
    if find_spec("apprise") is None:
        return [f"RYNOK_NOTIFY is set, but Rynok was installed without its `notify` extra. {KEPT}"]
    addresses = {sha256(url.encode()).hexdigest()[:16]: url for url in urls}
    problems: dict[str, str] = {}
    last = 0
    while claimed := kept.change_now(partial(store.claim_unsent, owner=owner, after=last)):
        for number, (digest, url) in enumerate(addresses.items(), 1):
            if digest in claimed.sent_to or digest in problems:
                continue
            if problem := _send(url, claimed.event):
                problems[digest] = f"Address {number} in RYNOK_NOTIFY {problem}. {KEPT}"
            else:
                claimed.sent_to.add(digest)
        kept.change_now(partial(store.release, claimed=claimed, finished=claimed.sent_to >= addresses.keys()))
        last = claimed.id
    return list(problems.values())


def _send(url: str, event: Event) -> str | None:
    from apprise import Apprise, NotifyFormat

    service, offer = Apprise(), event.offer
    if not service.add(url):
        return "is not an Apprise URL"
    title = (text(offer.title or event.product) or "").replace("@", "＠")  # chats turn @name into a ping
    lines = [title, ", ".join(filter(None, (offer.source, text(offer.region), event.at))), https_url(offer.url)]
    sent = service.notify("\n".join(filter(None, lines)), headline(event), body_format=NotifyFormat.TEXT)
    return None if sent else "did not take the message"
