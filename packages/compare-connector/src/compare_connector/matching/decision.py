"""The one decision about an offer: it is the product, it is not, or somebody has to look."""

from math import prod
from typing import Literal

from compare_connector.matching.findings import SLIGHT, Finding
from compare_connector.matching.model import Judgement
from mcp_core.notices import Notice, notice

MATCHES = notice("match.matches", "matches")
_SURE = 0.8  # closeness
_WORTH_ASKING = 0.26
_MOST_DOUBTS = 3  # in a question


def outcome(findings: list[Finding]) -> Literal["match", "unsure", "no"]:
    closeness = 1.0
    for finding in findings:
        if finding.state == "different":
            return "no"
        closeness *= 1 - finding.weight
    return "match" if closeness >= _SURE else "unsure" if closeness >= _WORTH_ASKING else "no"


def decide(findings: list[Finding], traits: tuple[Notice, ...], wear: Notice | None) -> Judgement:
    answer = outcome(findings)
    if answer == "match":
        return Judgement("match", notice("match.worn", "matches; {wear}", wear=wear) if wear else MATCHES, traits, 1.0)
    closeness = round(prod(1 - finding.weight for finding in findings), 3)
    if answer == "no":
        first = next((found for found in findings if _is_decisive(found)), max(findings, key=lambda f: f.weight))
        return Judgement(first.verdict, first.reason, traits, closeness)
    doubts = sorted(findings, key=lambda found: -found.weight)[:_MOST_DOUBTS]
    reasons = [found.reason for found in doubts if found.weight > SLIGHT or found is doubts[0]]
    question = notice("match.question", "Is it the same product? In doubt: {reasons}.", reasons=reasons)
    return Judgement(doubts[0].verdict, doubts[0].reason, traits, closeness, question)


def _is_decisive(finding: Finding) -> bool:
    """A title that names neither the brand nor the kind is "other", whatever else differs."""
    return finding.state == "different" or (finding.verdict != "variant" and finding.weight > 3 * SLIGHT)
