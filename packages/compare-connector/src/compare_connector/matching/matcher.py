"""Judges offers: reads each, compares it with the query, weighs it against the others, and decides."""

from collections.abc import Hashable, Sequence

from compare_connector.matching.alignment import Aligned, Aligner
from compare_connector.matching.batch import weigh
from compare_connector.matching.batch.prices import may_be_second_hand
from compare_connector.matching.batch.rows import Row
from compare_connector.matching.decision import decide
from compare_connector.matching.fields import compare
from compare_connector.matching.fields.condition import wear
from compare_connector.matching.findings import Finding, different
from compare_connector.matching.labels import Traits, traits_of, variants
from compare_connector.matching.model import Candidate, Judgement
from compare_connector.matching.parsing.cards import read_offer
from compare_connector.matching.parsing.product import Product, parse
from compare_connector.matching.query_parts import split_query
from compare_connector.matching.typos import corrected, corrections_for, slips_among
from compare_connector.matching.wanted import Wanted, want
from mcp_core import notice

NO_PRODUCT = different("kind", notice("match.no_product", "the query names no product"), 1, "other")
NEW = different("condition", notice("match.new", "new, asked for a used one"), 0.05)


def judge(query: str, candidates: Sequence[Candidate], *, allow_used: bool = False) -> list[Judgement]:
    """A judgement for each candidate, in order. What the query states must hold; what it leaves open is free.

    Pass all offers at once: a copy is often known only by the prices of the genuine ones.
    """
    return Matcher(query, allow_used=allow_used).judge(candidates)


class Matcher:
    """Judges a growing batch again and again, but reads each title only once.

    With a `reference`, offers are judged against all that this product says, and `query` gives only the condition.
    `everyday` is for a line of a shopping list, which means the ordinary sort of its goods.
    `open_need` is for a kind of thing, whose offers are expected to have names that the query does not.
    """

    def __init__(
        self,
        query: str,
        *,
        allow_used: bool = False,
        reference: Candidate | None = None,
        everyday: bool = False,
        open_need: bool = False,
    ) -> None:
        self.corrections: dict[str, str] = {}  # the query's typos and what they were read as, after `judge`
        self._spellings: dict[str, str] = {}
        self._typed = parse(split_query(query)[0])
        self._reference, self._everyday, self._open_need = reference, everyday, open_need
        self._wants_used = self._typed.wear is not None
        self._allow_used = self._wants_used or (allow_used and not self._typed.stated("new"))
        self._products: dict[Hashable, Product] = {}
        self._comparer = _Comparer(want(read_offer(reference), is_linked=True) if reference else want(self._typed))

    def judge(self, candidates: Sequence[Candidate]) -> list[Judgement]:
        products = list(map(self._product, candidates))
        self._correct(products)
        wanted, compared = self._comparer.wanted, list(map(self._comparer.compared, products))
        rows = [
            Row(candidate, offer, list(findings), wear(candidate, offer.product), self._is_reference(candidate))
            for candidate, (offer, findings, _) in zip(candidates, compared, strict=True)
        ]
        weigh(wanted, rows, self._reference, everyday=self._everyday, open_need=self._open_need)
        for row in rows:
            self._weigh_condition(row)
        labels = variants(wanted, [traits for *_, traits in compared], [row.fits for row in rows])
        return [decide(row.findings, label, row.wear) for row, label in zip(rows, labels, strict=True)]

    def _product(self, candidate: Candidate) -> Product:
        key = _wording(candidate)
        if key not in self._products:
            self._products[key] = read_offer(candidate)
        return self._products[key]

    def _correct(self, products: list[Product]) -> None:
        corrections = {} if self._reference else corrections_for(self._typed, products)
        if corrections != self._spellings:
            self._spellings, self.corrections = corrections, slips_among(corrections)
            self._comparer = _Comparer(want(parse(corrected(self._typed.text, corrections))))

    def _is_reference(self, candidate: Candidate) -> bool:
        """Another seller's copy of its title is not: the price or the brand may give that one away."""
        linked = self._reference
        return linked is not None and (_wording(candidate), candidate.price) == (_wording(linked), linked.price)

    def _weigh_condition(self, row: Row) -> None:
        if row.wear and not self._allow_used:
            row.findings.append(different("condition", row.wear, 0.1, "used"))
        elif self._wants_used and not row.wear and not may_be_second_hand(row):
            row.findings.append(NEW)


class _Comparer:
    """Keeps all that a product says about one reading of the query."""

    def __init__(self, wanted: Wanted) -> None:
        self.wanted, self._aligner = wanted, Aligner(wanted)
        self._compared: dict[int, tuple[Aligned, list[Finding], Traits]] = {}

    def compared(self, product: Product) -> tuple[Aligned, list[Finding], Traits]:
        if id(product) not in self._compared:
            offer = self._aligner.align(product)
            findings = compare(self.wanted, offer, self._aligner) if self.wanted.names_product else [NO_PRODUCT]
            self._compared[id(product)] = offer, findings, traits_of(self.wanted, offer)
        return self._compared[id(product)]


def _wording(candidate: Candidate) -> Hashable:
    return candidate.title, candidate.brand, candidate.specs, candidate.part_number, candidate.barcodes
