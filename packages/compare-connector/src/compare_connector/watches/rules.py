"""When a reading makes an event. No store, no network and no clock."""

from compare_connector.watches.model import Problem, Reason, Seen, State, Wish
from compare_connector.watches.readings import Reading
from mcp_core.models import Money


def advance(wish: Wish, state: State, reading: Reading, now: str) -> tuple[State, list[Reason], Seen | None]:
    """The next state, what has just become true, and of which offer."""
    if other := _replacement(state, reading):
        return state.model_copy(update={"status": "unsure", "problem": Problem(unsure=[other])}), [], None
    stock, back = _restock(state, reading)
    after, reasons = _by_price(wish, state, reading, now)
    offer = after.offer if reasons else back
    if wish.restock and back:
        reasons.append("restock")
    last_event = f"{now} {', '.join(reasons)}" if reasons else state.last_event
    unsure = {source: links for source, links in (state.unsure | reading.unsure).items() if source not in stock}
    return after.model_copy(update={"stock": stock, "unsure": unsure, "last_event": last_event}), reasons, offer


def _replacement(state: State, reading: Reading) -> str | None:
    """The link of a page with another address and another title, to which a shop now sends the watched one."""
    last, found = state.offer, reading.offer
    return (
        found.url
        if reading.by_address and last and found and last.url != found.url and last.title != found.title
        else None
    )


def _by_price(wish: Wish, state: State, reading: Reading, now: str) -> tuple[State, list[Reason]]:
    """A price must rise again before it can be reported again."""
    if _says_nothing(state, reading):
        return state.model_copy(update={"status": "not_checked", "problem": reading.problem}), []
    if _is_in_doubt(state, reading):
        return state.model_copy(update={"status": "unsure", "problem": reading.problem}), []
    price, baseline = reading.offer.price if reading.offer else None, _baseline(state, reading)
    met = _met(wish, price, baseline) if price else state.met
    after = State(
        status=reading.status,
        problem=reading.problem,
        checked_at=now,
        offer=reading.offer,
        baseline=baseline,
        met=met,
        heard=sorted({*state.heard, *reading.heard}),
    )
    return after, [reason for reason in met if reason not in state.met]


def _restock(state: State, reading: Reading) -> tuple[dict[str, bool], Seen | None]:
    """Each shop is judged apart: it lacked the product and now has it. That is no news if another had it all along."""
    stocked = {source: offer for source, offer in reading.stock.items() if offer}
    all_along = any(state.stock.get(source) for source in stocked)
    back = None if all_along else next((offer for offer in stocked.values() if _was_lacking(state, offer)), None)
    learnt = {source: offer is not None for source, offer in reading.stock.items()}
    if state.stock and not (all_along or back):  # nobody is told of a shop that answers for the first time, so go on
        learnt = {source: False for source in learnt if source not in stocked}
    return state.stock | learnt, back


def _was_lacking(state: State, offer: Seen) -> bool:
    """A shop that only ever had unsure offers may have had it all along, but not as this offer if it is a new one."""
    if offer.source in state.unsure:
        return offer.url not in state.unsure[offer.source]
    return state.stock.get(offer.source) is False


def _is_in_doubt(state: State, reading: Reading) -> bool:
    """The last best offer is still there but unsure today, which is neither a rise in price nor a sell-out."""
    last = state.offer
    return last is not None and last.url in reading.unsure.get(last.source, ()) and not _is_lower(reading.offer, last)


def _is_lower(found: Seen | None, last: Seen | None) -> bool:
    return bool(last and last.price and found and found.price and found.price < last.price)


def _says_nothing(state: State, reading: Reading) -> bool:
    """While the shop with the best offer is silent, that offer may still stand: only a better one is news."""
    last, found, problem = state.offer, reading.offer, reading.problem
    if _is_lower(found, last):
        return False
    return (not reading.heard and not found) or bool(
        last and problem and last.source in problem.silent + problem.partial
    )


def _baseline(state: State, reading: Reading) -> Money | None:
    """A shop or a region that answers for the first time may have been cheaper all along, which is no drop.

    Nor is a change of currency.
    """
    offer = reading.offer
    if offer and state.offer and offer.currency != state.offer.currency:
        return offer.price
    if offer and offer.price and (state.baseline is None or offer.place not in state.heard):
        return min(offer.price, state.baseline or offer.price)
    return state.baseline


def _met(wish: Wish, price: Money, baseline: Money | None) -> list[Reason]:
    met: list[Reason] = []
    if wish.target_price and price <= wish.target_price:
        met.append("target_price")
    if wish.drop_percent and baseline and price <= round(baseline * (100 - wish.drop_percent) / 100, 2):
        met.append("drop_percent")
    return met
