"""A candidate, read and laid against the query."""

from dataclasses import dataclass
from functools import lru_cache

from compare_connector.matching.model import Candidate
from compare_connector.matching.packs import Pack, pack_of
from compare_connector.matching.titles import Reading, read
from compare_connector.matching.tokens import Token
from compare_connector.matching.wanted import Hits, Wanted, makers_of


@dataclass(slots=True)
class Aligned:
    """`hits` and `brand_hits` place the query's terms in the title and in the brand field."""

    candidate: Candidate
    title: Reading
    brand: list[Token]
    hits: Hits
    brand_hits: Hits
    positions: set[int]
    makers: frozenset[str]
    pack: Pack | None

    def says(self, index: int) -> bool:
        return bool(self.hits[index] or self.brand_hits[index])


def align(wanted: Wanted, candidate: Candidate) -> Aligned:
    title, brand = read(candidate.title), _read_brand(candidate.brand or "")
    hits = wanted.find(title.tokens)
    positions = {position for found in hits for position in found}
    makers = makers_of([*title.stated("brand"), *title.stated("line"), *brand])
    return Aligned(candidate, title, brand, hits, wanted.find(brand), positions, makers, pack_of(title))


@lru_cache(maxsize=1024)
def _read_brand(brand: str) -> list[Token]:
    tokens = read(brand).tokens
    return tokens if any(token.role not in ("noise", "end") for token in tokens) else []
