"""What goes into the matcher and what comes out."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

from mcp_core import Notice, notice

WORD = "word"  # the catalogue's context for the names in the word lists

Verdict = Literal["match", "variant", "accessory", "used", "replica", "other"]


@dataclass(frozen=True)
class Candidate:
    """An offer. `price` is None when unknown or in another currency; `used` is the site's own mark."""

    title: str
    brand: str | None = None
    price: float | None = None
    _: KW_ONLY
    used: bool = False
    classified: bool = False  # an ad on a site such as Avito
    specs: tuple[tuple[str, str], ...] = ()  # names and values from a card that was read
    part_number: str | None = None
    barcodes: tuple[str, ...] = ()
    category: str | None = None  # this and `cluster` start with the source's name, and hold within one site
    cluster: str | None = None


@dataclass(frozen=True)
class Judgement:
    """`traits` are what the query left open, and equal ones mean the same variant. `closeness` orders near misses."""

    verdict: Verdict
    explanation: Notice
    traits: tuple[Notice, ...]
    closeness: float
    question: Notice | None = None  # set when the offer can be neither confirmed nor ruled out

    @property
    def label(self) -> Notice | None:
        return notice("match.variant", "{traits}", traits=self.traits) if self.traits else None

    @property
    def reason(self) -> str:
        """In words, as is `variant`, for a program that uses the matcher by itself."""
        return str(self.explanation)

    @property
    def variant(self) -> str:
        return str(self.label or "")


@dataclass(frozen=True)
class Quantity:
    """The total in a pack."""

    amount: float
    unit: Literal["g", "ml", "pcs"]


def named(name: str) -> Notice:
    """The English name of an entry in the word lists, such as a kind of thing or a colour."""
    return Notice(WORD, name)
