"""The one decision about an offer: it is the product, it is not, or somebody has to look."""

from math import prod
from typing import Literal

from compare_connector.matching.findings import MILD, SLIGHT, Finding
from compare_connector.matching.model import Judgement
from mcp_core.notices import Notice, notice

MATCHES = notice("match.matches", "matches")
_SURE = 0.8  # closeness
_CONCEIVABLE = 0.1
_MOST_DOUBTS = 3  # in a question


def closeness(findings: list[Finding]) -> float:
    return prod(1 - finding.weight for finding in findings)


def outcome(findings: list[Finding]) -> Literal["match", "unsure", "no"]:
    if not findings:
        return "match"
    if any(finding.state == "different" for finding in findings):
        return "no"
    near = closeness(findings)
    return "match" if near >= _SURE else "unsure" if near >= _CONCEIVABLE else "no"


def decide(findings: list[Finding], traits: tuple[Notice, ...], wear: Notice | None) -> Judgement:
    answer = outcome(findings)
    if answer == "match":
        return Judgement("match", notice("match.worn", "matches; {wear}", wear=wear) if wear else MATCHES, traits, 1.0)
    near = round(closeness(findings), 3)
    if answer == "no":
        first = next((found for found in findings if _is_decisive(found)), max(findings, key=lambda f: f.weight))
        return Judgement(first.verdict, first.reason, traits, near)
    doubts = sorted(findings, key=lambda found: -found.weight)[:_MOST_DOUBTS]
    reasons = [found.reason for found in doubts if found.weight > SLIGHT or found is doubts[0]]
    question = notice("match.question", "Is it the same product? In doubt: {reasons}.", reasons=reasons)
    return Judgement(doubts[0].verdict, doubts[0].reason, traits, near, question)


def _is_decisive(finding: Finding) -> bool:
    """A title that names neither the brand nor the kind is "other", whatever else differs."""
    return finding.state == "different" or (finding.verdict != "variant" and finding.weight > MILD)
