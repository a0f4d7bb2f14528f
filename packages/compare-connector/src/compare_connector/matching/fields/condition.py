"""Whether a unit is new and genuine, as far as its own words show."""

import re
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.findings import (
    Finding,
    different,
)
from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.model import Candidate, named
from compare_connector.matching.parsing.product import Product
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import Notice, notice


def wear(offer: Candidate, product: Product) -> Notice | None:
    """Why the unit is not new, if it is not."""
    if offer.used:
        return notice("match.marked_used", "the site marks it as not new")
    if product.wear:
        return named(product.wear)
    return notice("match.battery", "used: it gives the battery's health") if gives_battery_health(product) else None


def copy(reason: Notice) -> Finding:
    return different("condition", reason, 0.7, "replica")


def copy_finding(wanted: Wanted, offer: Aligned) -> Finding | None:
    if wanted.query.stated("replica") or not wanted.terms:
        return None
    for sign in offer.product.stated("replica"):
        # A part is often "аналог" of the maker's own, and a concentrate is diluted "1:1".
        is_honest = wanted.is_add_on or _is_part(offer) or (sign.key == "one to one" and not wanted.makers)
        if sign.key == "copy" or not is_honest:
            return copy(notice("match.says_copy", 'says "{word}"', word=sign.text))
    if wanted.is_add_on or not wanted.makers:
        return None
    checks = (_foreign_word, _only_compatible, _rehoused, _misspelt_brand)
    return next(filter(None, (check(wanted, offer) for check in checks)), None)


def _rehoused(wanted: Wanted, offer: Aligned) -> Finding | None:
    """An old model put in a newer one's body is said to be "в корпусе" of that model."""
    if any(term.key == "housing" for term in wanted.terms):
        return None
    for body, model in pairwise(offer.product.tokens):
        if body.key == "housing" and body.zone == "with" and model.role in ("number", "line") and not model.after_break:
            return copy(notice("match.rehoused", "put in the body of another model"))
    return None


def _foreign_word(wanted: Wanted, offer: Aligned) -> Finding | None:
    for maker, words in vocabulary().rules["never_said_by"].items():
        if maker in wanted.makers and all(term.key not in words for term in wanted.terms):
            for token in offer.product.stated("synonym"):
                if token.key in words:
                    about = {"word": token.text, "maker": maker.title()}
                    return copy(notice("match.foreign_word", 'says "{word}", which no {maker} does', **about))
    return None


def _only_compatible(wanted: Wanted, offer: Aligned) -> Finding | None:
    if any(token.key == "in the style of" for token in wanted.query.stated("noise")):
        return None
    tokens = offer.product.tokens
    for term, positions, in_brand in zip(wanted.terms, offer.hits, offer.brand_hits, strict=True):
        is_own_name = term.sense.group == "copied" and term.zone != "for" and not in_brand
        if is_own_name and positions and all(tokens[at - 1].key in ("for", "in the style of") for at in positions):
            return copy(notice("match.only_like", "only like {name}, or compatible with it", name=term.key))
    return None


def has_foreign_brand(wanted: Wanted, offer: Aligned) -> bool:
    """The brand field names someone else, though the title uses the name asked for."""
    if not offer.product.brand or not wanted.makers or wanted.is_add_on or any(offer.brand_hits):
        return False
    if wanted.is_made_by_many(offer.product):
        return False
    known = vocabulary().brands
    family = {
        name for token in offer.product.brand if token.key in known for name in (token.key, *known[token.key].parents)
    }
    return family.isdisjoint(wanted.makers)


def is_often_copied(wanted: Wanted) -> bool:
    return any(vocabulary().brands[maker].group == "copied" for maker in wanted.makers)


def _is_part(offer: Aligned) -> bool:
    return offer.product.kind is not None and offer.product.kind.group == "part"


def gives_battery_health(title: Product) -> bool:
    """Only of a used phone, watch or laptop do sellers say "АКБ 87%"."""
    if title.implied is None or title.kind is None or title.kind.group != "device":
        return False
    tokens = title.tokens
    return any(
        re.fullmatch(r"[6-9]\d|100", near.text)
        for index, token in enumerate(tokens)
        for near in ((tokens[index - 1], tokens[index + 1]) if token.key == "battery" else ())
    )


def _misspelt_brand(wanted: Wanted, offer: Aligned) -> Finding | None:
    """A name one letter off, and never spelt rightly, is how a copy avoids the trade mark."""
    for term in wanted.terms:
        if term.role not in ("brand", "line") or len(term.key) < 6:
            continue
        words = [*offer.product.tokens, *offer.product.brand]
        if any(token.key == term.key and token.text.isascii() for token in words):
            continue
        asked = {other.text for other in wanted.terms}
        for token in offer.product.senses.get("word", ()):
            if token.text not in asked and Levenshtein.distance(token.text, term.key, score_cutoff=1) == 1:
                return copy(notice("match.imitates", '"{word}" imitates {name}', word=token.text, name=term.key))
    return None
