"""Whether a title names the same model. One that does may leave out much else."""

from compare_connector.matching.alignment import Aligned, Aligner
from compare_connector.matching.fields.numbers import number_findings
from compare_connector.matching.fields.tiers import tier_findings
from compare_connector.matching.findings import DOUBT, Finding
from compare_connector.matching.wanted import Wanted


def model_findings(wanted: Wanted, offer: Aligned, aligner: Aligner) -> list[Finding]:
    """The card's own line for the model may overrule the title, if it names a product of the same maker."""
    findings = [*number_findings(wanted, offer), *tier_findings(wanted, offer, aligner)]
    if (card := offer.product.card_model) and wanted.makers & card.makers:
        findings += (found for found in number_findings(wanted, aligner.align(card)) if found.state == "different")
    return findings


def is_same_model(wanted: Wanted, offer: Aligned, findings: list[Finding]) -> bool:
    """Whether the query names a model, beyond its brand, and the title names that model too."""
    if any(found.weight >= DOUBT or found.state == "different" for found in findings):
        return False
    if not wanted.is_title:
        return not wanted.is_add_on and (wanted.code is not None or bool(wanted.numbers and wanted.makers))
    terms, model = wanted.terms, wanted.model
    said = [index for index in model if offer.says(index) and not (wanted.is_add_on and terms[index].zone)]
    colours = sum(wanted.query.tokens[at].role == "colour" for at in wanted.query.model)  # "Duty White"
    numbers = sum(terms[index].role == "number" for index in said)
    of_brand = sum(index in wanted.brand for index in model)
    # Two words may be no more than a brand: "Mark Formelle".
    is_more_than_brand = of_brand < len(model) if of_brand else len(model) + colours > 2 or numbers > 0
    return is_more_than_brand and len(said) + colours > 1 and numbers < len(said) and said[-1] == model[-1]
