"""Sends events to RYNOK_NOTIFY."""

from functools import partial

from compare_connector.watches import events, store
from compare_connector.watches.model import Event
from mcp_core.alerts import addresses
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
    places = {address.digest: address for address in addresses(urls)}
    problems: dict[str, Notice] = {}
    kept.change_now(events.review_unsent)
    last = 0
    while claimed := kept.change_now(partial(events.claim_unsent, owner=owner, after=last)):
        for digest, address in places.items():
            if digest in claimed.sent_to or digest in problems:
                continue
            if problem := address.send(headline(claimed.event), _body(claimed.event, shops)):
                problems[digest] = problem.then(KEPT)
            else:
                claimed.sent_to.add(digest)
        kept.change_now(partial(events.release, claimed=claimed, finished=claimed.sent_to >= places.keys()))
        last = claimed.id
    return list(problems.values())


def _body(event: Event, shops: Shops) -> str:
    offer = event.offer
    shop = worded(shops.title_of(offer))
    at = phrase("{time} Moscow time", time=when(event.at))
    place = ", ".join(filter(None, (shop, text(offer.region), at)))
    return "\n".join(filter(None, (text(offer.title or event.product), place, https_url(offer.url))))
