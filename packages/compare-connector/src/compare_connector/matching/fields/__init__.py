"""Compares an offer with the query, field by field, whatever else is on offer."""

from compare_connector.matching.alignment import Aligned, Aligner
from compare_connector.matching.fields.amounts import amount_findings
from compare_connector.matching.fields.brand import brand_finding, stranger_finding
from compare_connector.matching.fields.condition import copy_finding
from compare_connector.matching.fields.identity import as_doubts, is_identical, with_part_numbers
from compare_connector.matching.fields.kind import kind_finding
from compare_connector.matching.fields.model import is_same_model, model_findings
from compare_connector.matching.fields.qualities import quality_findings
from compare_connector.matching.fields.words import word_findings
from compare_connector.matching.findings import Finding
from compare_connector.matching.wanted import Wanted


def compare(wanted: Wanted, offer: Aligned, aligner: Aligner) -> list[Finding]:
    """The findings that say most about what the offer is come first."""
    if is_identical(wanted.query, offer.product):
        copy = filter(None, [copy_finding(wanted, offer)])
        return as_doubts([*copy, *_attributes(wanted, offer, same_model=True)])
    kind = kind_finding(wanted, offer, same_model=True)
    if kind and kind.state == "different" and kind.verdict != "variant":  # whatever the model, so most offers end here
        return [kind]
    model = model_findings(wanted, offer, aligner)
    if not (same_model := is_same_model(wanted, offer, model)):
        kind = kind_finding(wanted, offer, same_model=False)
    brand = brand_finding(wanted, offer, same_model=same_model)
    names = [*filter(None, [brand]), *model, *word_findings(wanted, offer, same_model=same_model)]
    origin = stranger_finding(wanted, offer, names) or copy_finding(wanted, offer)
    findings = [*filter(None, (kind, origin)), *names, *_attributes(wanted, offer, same_model=same_model)]
    return with_part_numbers(wanted.query, offer.product, findings)


def _attributes(wanted: Wanted, offer: Aligned, *, same_model: bool) -> list[Finding]:
    return [
        *amount_findings(wanted, offer, same_model=same_model),
        *quality_findings(wanted, offer, same_model=same_model),
    ]
