"""How sellers use a word. `scripts/count_words.py` counts it in real titles and writes `data/usage.tsv`."""

from functools import cache, lru_cache
from math import log
from typing import NamedTuple

from compare_connector.matching.language.vocabulary import data_text

_EVERYDAY_WORD = 400  # families


class Usage(NamedTuple):
    """A family is the titles of one category that open with the same three words. Shares are in per cent."""

    families: int = 0
    name: int = 0  # written with a capital inside a clause
    head: int = 0  # the noun that opens the title
    fitted: int = 0  # of those, followed by "для" and a brand or a device
    swapped: int = 0  # the only word by which two titles differ
    shelves: frozenset[str] = frozenset()  # the categories whose titles it opens, by number
    aliases: frozenset[str] = frozenset()  # the other nouns that those titles call the thing
    rivals: frozenset[str] = frozenset()  # the words that it is swapped for

    @property
    def is_name(self) -> bool:
        return self.name >= 70

    @property
    def is_kind(self) -> bool:
        return self.head >= 10 and not self.is_name

    @property
    def is_accessory(self) -> bool:
        return self.fitted >= 35

    @property
    def is_variety(self) -> bool:
        """A flavour, a scent, a finish or a breed: what sellers change from one listing to the next."""
        return self.swapped >= 12

    @property
    def telling(self) -> float:
        """From 0 to 1: how much the word says about which product it is."""
        rarity = 1 - log(1 + self.families, _EVERYDAY_WORD)
        return max(0.1, min(self.swapped / 16, 1), 0.6 * rarity, self.is_name)


@lru_cache(maxsize=50_000)
def usage(lemma: str) -> Usage:
    """All zeros for a word that is too rare to be in the table."""
    columns = [*_table().get(lemma, "").split("\t"), *[""] * 7]
    families, name, head, fitted, swapped = (int(column or 0) for column in columns[:5])
    return Usage(families, name, head, fitted, swapped, *(frozenset(column.split()) for column in columns[5:8]))


def are_rivals(one: str, other: str) -> bool:
    """Whether the two words are answers to one question: "клубника" and "ваниль", "матовый" and "глянцевый"."""
    first, second = usage(one), usage(other)
    if min(first.swapped, second.swapped) < 4:
        return False
    return one in second.rivals or other in first.rivals or len(first.rivals & second.rivals) > 1


def are_aliases(one: str, other: str) -> bool:
    """Whether sellers often call one thing by both nouns."""
    return one in usage(other).aliases or other in usage(one).aliases


def share_shelf(one: str, other: str) -> bool:
    return not usage(one).shelves.isdisjoint(usage(other).shelves)


@cache
def _table() -> dict[str, str]:
    lines = (line.partition("\t") for line in data_text("usage.tsv").splitlines() if not line.startswith("#"))
    return {word: columns for word, _, columns in lines}
