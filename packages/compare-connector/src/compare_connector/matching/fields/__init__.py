"""Compares an offer with the query, field by field, whatever else is on offer."""

from compare_connector.matching.alignment import Aligned, Aligner
from compare_connector.matching.fields.attributes import attribute_findings
from compare_connector.matching.fields.condition import copy_finding
from compare_connector.matching.fields.identity import as_doubts, is_identical, with_part_numbers
from compare_connector.matching.fields.kind import kind_finding
from compare_connector.matching.fields.numbers import number_findings
from compare_connector.matching.fields.tiers import tier_findings
from compare_connector.matching.fields.words import has_model, stranger_finding, word_findings
from compare_connector.matching.findings import Finding
from compare_connector.matching.wanted import Wanted


def compare(wanted: Wanted, offer: Aligned, aligner: Aligner) -> list[Finding]:
    """The findings that say most about what the offer is come first."""
    if is_identical(wanted.query, offer.product):
        return as_doubts(
            [*filter(None, [copy_finding(wanted, offer)]), *attribute_findings(wanted, offer, same_model=True)]
        )
    kind = kind_finding(wanted, offer, same_model=True)
    if kind and kind.state == "different" and kind.verdict != "variant":  # even for the same model: no need to go on
        return [kind]
    model = [
        *number_findings(wanted, offer),
        *tier_findings(wanted, offer, aligner),
        *_overruled(wanted, offer, aligner),
    ]
    if not (same_model := has_model(wanted, offer, model)):
        kind = kind_finding(wanted, offer, same_model=False)
    words = list(word_findings(wanted, offer, same_model=same_model))
    origin = stranger_finding(wanted, offer, model + words) or copy_finding(wanted, offer)
    naming = sorted(model + words, key=lambda found: found.field != "brand")
    findings = [*filter(None, (kind, origin)), *naming, *attribute_findings(wanted, offer, same_model=same_model)]
    return with_part_numbers(wanted.query, offer.product, findings)


def _overruled(wanted: Wanted, offer: Aligned, aligner: Aligner) -> list[Finding]:
    """The card's own line for the model may contradict the title."""
    card = offer.product.card_model
    found = number_findings(wanted, aligner.align(card)) if card else ()
    return [each for each in found if each.state == "different" and card and wanted.makers & card.makers]
