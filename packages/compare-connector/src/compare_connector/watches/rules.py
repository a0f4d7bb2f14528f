"""When a reading makes an event. No store, no network and no clock."""

from compare_connector.watches.looking import Reading
from compare_connector.watches.model import Reason, State, Wish
from mcp_core.models import Money


def advance(wish: Wish, state: State, reading: Reading, now: str) -> tuple[State, list[Reason]]:
    """The next state, and what has just become true. A price must rise again before it can be reported again."""
    if _says_nothing(state, reading):
        return state.model_copy(update={"status": "not_checked", "problem": reading.problem}), []
    price, baseline = reading.offer.price if reading.offer else None, _baseline(state, reading)
    met = _met(wish, price, baseline) if price else state.met
    reasons = [reason for reason in met if reason not in state.met]
    if wish.restock and state.awaited and reading.in_stock and reading.offer:
        reasons.append("restock")
    back = bool(reading.in_stock and reading.offer)
    after = State(
        status=reading.status,
        problem=reading.problem,
        checked_at=now,
        offer=reading.offer,
        baseline=baseline,
        last_event=f"{now} {', '.join(reasons)}" if reasons else state.last_event,
        met=met,
        awaited=reading.in_stock is False or (state.awaited and not back),
        heard=sorted({*state.heard, *reading.heard}),
    )
    return after, reasons


def _says_nothing(state: State, reading: Reading) -> bool:
    """While the shop with the best offer is silent, that offer may still stand: only a better one is news."""
    last, found = state.offer, reading.offer
    if last and last.price and found and found.price and found.price < last.price:
        return False
    return (not reading.heard and not found) or bool(last and last.source in reading.failed)


def _baseline(state: State, reading: Reading) -> Money | None:
    """A shop or a region that answers for the first time may have been cheaper all along, which is no drop."""
    offer = reading.offer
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
