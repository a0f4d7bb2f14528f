"""Tier words such as Pro, Max and Ti. One counts only where it stands in the name: "15 Pro", not "15, без MAX"."""

from collections.abc import Iterator
from itertools import pairwise

from compare_connector.matching.alignment import Aligned, Aligner, Hits
from compare_connector.matching.findings import (
    DOUBT,
    Finding,
    different,
    unknown,
    unlikely,
)
from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.parsing.product import Product
from compare_connector.matching.parsing.tokens import Token
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import notice


def tier_findings(wanted: Wanted, offer: Aligned, aligner: Aligner) -> Iterator[Finding]:
    if wanted.is_title and _may_say_plus(wanted.query) != _may_say_plus(offer.product) and not wanted.makers:
        yield unknown("model", notice("match.plus", "only one of the two names has a plus"), DOUBT)
    if "tier" not in offer.product.senses or leaves_tier_open(wanted):
        return
    asked = {term.key for term in wanted.terms if term.role == "tier"}
    mentions = list(_mentions(wanted, offer.product.tokens, offer.hits))
    if wanted.is_add_on:  # an accessory lists every model that it fits, and one of them must be right
        query = wanted.query.tokens
        if mentions and next(_mentions(wanted, query, aligner.find(query)), asked) not in mentions:
            yield different("model", notice("match.fits_other", "for another model"), 0.25)
        return
    kind, by_kind = wanted.kind or offer.product.kind, vocabulary().rules["tiers_by_kind"]
    counted = (by_kind.get(kind.name) or by_kind.get(kind.group)) if kind else None
    allowed = asked | ({"plus"} if wanted.query.has_loose_plus else set())
    if extra := {tier for tiers in mentions for tier in tiers if not counted or tier in counted} - allowed:
        in_order = dict.fromkeys(token.key for token in offer.product.senses["tier"] if token.key in extra)
        reason = notice("match.tier", "the {tier} model", tier=" ".join(in_order).title())
        yield different("model", reason, 0.25) if wanted.numbers or asked else unlikely("model", reason)
    elif asked and _said_twice(wanted.query.tokens) != _said_twice(offer.product.tokens):
        yield different("model", notice("match.chip_tier", "another tier of the chip or model"), 0.25)


def _may_say_plus(product: Product) -> bool:
    return product.has_loose_plus or any(token.key == "plus" for token in product.senses.get("tier", ()))


def leaves_tier_open(wanted: Wanted) -> bool:
    """A lone name asks for any model ("айфон"), and some lines have no plain model ("macbook m2")."""
    roles = [term.role for term in wanted.terms]
    if "tier" in roles:
        return False
    if any(term.key in vocabulary().rules["lines_without_plain_model"] for term in wanted.terms):
        return True
    return len(roles) < 2 and all(term.role not in ("number", "line") or term.sense.kind for term in wanted.terms)


def _mentions(wanted: Wanted, tokens: list[Token], hits: Hits) -> Iterator[set[str]]:
    """The tiers in each unbroken run of the query's words that holds the model's number or name."""
    needed = wanted.model if wanted.is_title else range(len(wanted.terms))
    names = [index for index in needed if wanted.terms[index].role in ("word", "line", "number")]
    numbers = [index for index in wanted.numbers if hits[index] and index in needed][: 1 if wanted.is_add_on else None]
    lines = [index for index in names if wanted.terms[index].sense.kind and not wanted.is_add_on]
    anchors = {position for index in (numbers + lines if numbers else names) for position in hits[index]}
    for index in numbers:
        if index and wanted.terms[index].attached:  # the 10 of "MDY-10" is not that of "Note 10 Pro"
            anchors -= {position for position in hits[index] if position - 1 not in hits[index - 1]}
    positions = {position for found in hits for position in found}
    name_roles = ("tier",) if wanted.is_add_on else ("tier", "number")
    tiers: set[str] = set()
    started = anchored = False
    for position, token in enumerate(tokens):
        is_term = position in positions
        goes_on = is_term or token.role in name_roles or token.sense.group == "network"
        if started and (token.after_break or not goes_on):
            if anchored:
                yield tiers
            tiers, started, anchored = set(), False, False
        started = started or is_term
        anchored = anchored or position in anchors
        if started and token.role == "tier":
            tiers.add(token.key)


def _said_twice(tokens: list[Token]) -> set[str]:
    """Tiers of both the line and its chip: "MacBook Pro 14 M3 Pro"."""
    tiers = {(before.role, token.key) for before, token in pairwise(tokens) if token.role == "tier"}
    return {tier for role, tier in tiers if role == "line" and ("number", tier) in tiers}
