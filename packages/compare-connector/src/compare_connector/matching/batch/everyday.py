"""Which offers are an unusual sort of the goods that a shopping list names in a word or two."""

from collections import Counter
from collections.abc import Iterator
from statistics import median

from compare_connector.matching.batch.rows import Row
from compare_connector.matching.findings import GRAVE, in_quotes, unknown
from compare_connector.matching.language.usage import are_rivals, usage
from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.parsing.names import is_proper
from compare_connector.matching.parsing.tokens import Token
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import Notice, notice

_FEWEST_OFFERS = 3
_ODD_PRICE = 3  # times the middle price of a kilogram, litre or piece, up or down
_LIKE_PRICE = 1.5
_ODDLY_PRICED = notice("match.oddly_priced", "priced unlike the ordinary sort")

Qualifiers = dict[str, Token]
"""The Russian words by which a title narrows the kind, by lemma."""


def weigh_sorts(wanted: Wanted, rows: list[Row]) -> None:
    """One sign of an unusual sort makes a doubt, and two rule the offer out."""
    if not wanted.names:
        shelf = _Shelf(wanted, [row for row in rows if row.fits])
        for row, words in shelf.offers:
            row.findings += (unknown("words", sign, GRAVE) for sign in shelf.signs(row, words))


class _Shelf:
    """The ordinary sort is what most of the offers are."""

    def __init__(self, wanted: Wanted, rows: list[Row]) -> None:
        asked = {lemma for token in wanted.query.tokens for lemma in token.word.lemmas}
        self.offers = [(row, _qualifiers(row, asked)) for row in rows]
        shared = Counter(lemma for _, words in self.offers for lemma in words)
        self._usual = {lemma for lemma, count in shared.items() if 2 * count > len(rows)}
        self._altered = set(vocabulary().rules["altered"].split())
        if wanted.kind and wanted.kind.name in vocabulary().rules["dry_or_wet"]:
            self._altered -= {"сухой", "влажный"}
        self._with_variety = sum(any(map(self._is_variety, words)) for _, words in self.offers)
        self._with_purpose = sum(any(token.zone == "for" for token in words.values()) for _, words in self.offers)
        prices: dict[str, list[float]] = {}
        for row, words in self.offers:
            if self._altered.isdisjoint(words) and row.price and (pack := row.offer.product.pack):
                prices.setdefault(pack.unit, []).append(row.price / pack.size)
        self._prices = {unit: median(each) for unit, each in prices.items()}

    def signs(self, row: Row, words: Qualifiers) -> Iterator[Notice]:
        offers, gap = len(self.offers), self._price_gap(row)
        own = [lemma for lemma in words if lemma not in self._usual] if offers >= _FEWEST_OFFERS else []
        is_like_plain = gap is not None and gap < _LIKE_PRICE  # "пельмени замороженные" are just "пельмени"
        altered = [each for each in words if each in self._altered and not (each in self._usual and is_like_plain)]
        varieties = [each for each in own if 2 * self._with_variety < offers and self._is_variety(each)]
        varieties = [each for each in varieties if not is_like_plain or _is_flavour(each)]
        rivals = [each for each in own if any(are_rivals(each, other) for other in self._usual - words.keys())]
        purposes = [each for each in own if 3 * self._with_purpose <= offers and words[each].zone == "for"]
        for lemmas in (altered or varieties or rivals, purposes):
            if lemmas:
                yield notice("match.unusual", "{word}, not the ordinary sort", word=in_quotes(words[lemmas[0]].text))
        if (own or altered) and gap is not None and gap >= _ODD_PRICE:
            yield _ODDLY_PRICED

    def _is_variety(self, lemma: str) -> bool:
        return lemma not in self._usual and usage(lemma).is_variety

    def _price_gap(self, row: Row) -> float | None:
        """By how many times its unit price is above or below that of the offers that are not altered."""
        pack = row.offer.product.pack
        if pack is None or not row.price or pack.unit not in self._prices:
            return None
        ratio = row.price / pack.size / self._prices[pack.unit]
        return max(ratio, 1 / ratio)


def _is_flavour(lemma: str) -> bool:
    return any(lemma == flavour or are_rivals(lemma, flavour) for flavour in vocabulary().rules["flavours"])


def _qualifiers(row: Row, asked: set[str]) -> Qualifiers:
    tokens = (*row.offer.left_over, *row.offer.product.stated("facet"))
    known = (token for token in tokens if token.word.is_known and len(token.text) > 3 and not is_proper(token))
    return {token.word.lemma: token for token in known if token.word.lemma not in asked}
