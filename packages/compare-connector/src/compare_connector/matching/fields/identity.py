"""Makers' numbers and barcodes, which outrank the words of a title."""

from rapidfuzz.distance import Levenshtein

from compare_connector.matching.findings import DOUBT, Finding, instead, unknown
from compare_connector.matching.parsing.product import Product


def is_identical(query: Product, offer: Product) -> bool:
    """Whether the site itself states the barcode or the maker's number that is asked for."""
    if offer.barcodes and not offer.barcodes.isdisjoint(query.barcodes | {code.lstrip("0") for code in query.codes}):
        return True
    # Two makers may well give one short number, or one with no letters, to two things.
    is_unique = len(query.part_number) > 7 and not query.part_number.isdecimal()
    return is_unique and query.part_number == offer.part_number


def with_part_numbers(query: Product, offer: Product, findings: list[Finding]) -> list[Finding]:
    """A number read from a title is weaker, since an accessory's title has it too."""
    if not query.codes or any(f.state == "different" and f.field in ("kind", "brand") for f in findings):
        return findings
    if not query.codes.isdisjoint(offer.part_numbers) or (query.part_numbers and query.part_numbers & offer.codes):
        return as_doubts([found for found in findings if found.field != "words"])
    for asked in sorted(query.part_numbers):
        for seen in sorted(offer.part_numbers):
            if len(seen) == len(asked) and Levenshtein.distance(seen, asked) <= len(asked) / 2:  # a sibling's number
                return [*findings, unknown("model", instead(seen.upper(), asked.upper()), DOUBT)]
    return findings


def as_doubts(findings: list[Finding]) -> list[Finding]:
    """An equal number settles what is unknown. Where the title contradicts it, one of the two is a mistake.

    A copy carries the original's number, and a multipack its unit's, so the condition and the count stand.
    """
    return [
        found if found.field in ("condition", "count") else found._replace(state="unknown", weight=DOUBT)
        for found in findings
        if found.state == "different" or found.field == "count"
    ]
