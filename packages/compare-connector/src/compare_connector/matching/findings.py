"""What comparing one field can show. A field that is the same gives no finding."""

from typing import Literal, NamedTuple

from compare_connector.matching.model import Verdict
from mcp_core.notices import Notice, notice

Field = Literal["kind", "brand", "model", "words", "attributes", "count", "condition", "price"]

# What an unknown costs. Five slight ones or one mild one still pass, while a doubt is asked about.
SLIGHT = 0.04
MILD = 0.12
DOUBT = 0.3
GRAVE = 0.5


class Finding(NamedTuple):
    """`verdict` is what the offer is if this counts against it, and `weight` the share of closeness that it costs."""

    field: Field
    state: Literal["different", "unknown"]
    reason: Notice
    weight: float
    verdict: Verdict = "variant"
    term: int | None = None  # the query's term that the title leaves out
    is_last_resort: bool = False  # worth a question only while no offer is sure


def different(field: Field, reason: Notice, weight: float, verdict: Verdict = "variant") -> Finding:
    return Finding(field, "different", reason, weight, verdict)


def unknown(field: Field, reason: Notice, weight: float, verdict: Verdict = "variant") -> Finding:
    return Finding(field, "unknown", reason, weight, verdict)


def unlikely(field: Field, reason: Notice, verdict: Verdict = "variant") -> Finding:
    """Probably different, though a shopper who finds nothing else may have meant it: "520BT" for "520"."""
    return Finding(field, "unknown", reason, GRAVE, verdict, is_last_resort=True)


def mismatch(seen: list[Notice], asked: Notice, weight: float, if_silent: float = DOUBT) -> Finding:
    """An attribute is different if the title gives another value, and unknown if it gives none."""
    if seen:
        return different("attributes", instead(seen, asked), weight)
    return unknown("attributes", unstated(asked), if_silent)


def instead(seen: Notice | str | list[Notice], asked: Notice | str) -> Notice:
    return notice("match.differs", "{seen}, asked for {asked}", seen=seen, asked=asked)


def unstated(asked: Notice | str) -> Notice:
    return notice("match.unstated", "does not say {asked}", asked=asked)


def unasked(seen: Notice | str) -> Notice:
    return notice("match.unasked", "{seen}, which was not asked for", seen=seen)


def in_quotes(text: str) -> Notice:
    return notice("match.word", '"{word}"', word=text)
