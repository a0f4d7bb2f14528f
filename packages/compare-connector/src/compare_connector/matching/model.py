"""What goes into the matcher and what comes out."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Verdict = Literal["match", "variant", "accessory", "used", "replica", "other"]


@dataclass(frozen=True)
class Candidate:
    """An offer. `price` is None when unknown or in another currency; `used` is the site's own mark."""

    title: str
    brand: str | None = None
    price: float | None = None
    source: str | None = None
    used: bool = False


@dataclass(frozen=True)
class Judgement:
    """`variant` names what the query left open ("256 GB"); `closeness`, 0 to 1, orders near misses."""

    verdict: Verdict
    reason: str
    variant: str
    closeness: float


@dataclass(frozen=True)
class Quantity:
    """The total in a pack."""

    amount: float
    unit: Literal["g", "ml", "pcs"]


class Fault(NamedTuple):
    """One way in which an offer is not what was asked for. `weight` is the share of closeness that it costs."""

    verdict: Verdict
    reason: str
    weight: float
