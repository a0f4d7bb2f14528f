"""Whether a title is of the maker asked for."""

from rapidfuzz.fuzz import ratio

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.findings import DOUBT, GRAVE, SLIGHT, Finding, different, unknown, unstated
from compare_connector.matching.language.sound import spoken
from compare_connector.matching.language.usage import usage
from compare_connector.matching.parsing.names import is_proper
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import notice

_FAINT_LIKENESS = 55  # per cent


def brand_finding(wanted: Wanted, offer: Aligned, *, same_model: bool) -> Finding | None:
    product = offer.product
    missing = [at for at in wanted.brand if not offer.says(at) and wanted.terms[at].key not in product.makers]
    listed = [at for at in missing if wanted.terms[at].role == "brand"]
    if not (listed or (missing and missing == wanted.brand)):
        return None
    index = (listed or missing)[0]
    name = wanted.terms[index].key if listed else " ".join(wanted.terms[at].text for at in missing)
    has_other = product.makers - wanted.makers or (product.brand and not any(offer.brand_hits) and not wanted.is_add_on)
    if has_other and (listed or not same_model):  # an unlisted name in a brand field may be just the seller's
        return _other_brand(name)
    is_implied = wanted.code is not None and not wanted.is_made_by_many(product) if listed else not has_other
    weight = GRAVE if not same_model else SLIGHT if is_implied else DOUBT
    return unknown("brand", unstated(name), weight, "other")._replace(term=index)


def stranger_finding(wanted: Wanted, offer: Aligned, findings: list[Finding]) -> Finding | None:
    """A product that has another name, or shares no word with the query."""
    if not wanted.is_title and _has_other_name(wanted, offer):
        return _other_brand(wanted.terms[wanted.names[0]].text)
    words = [index for index, term in enumerate(wanted.terms) if term.role not in ("number", "tier")]
    if not words or wanted.is_add_on or any(map(offer.says, words)) or all(f.weight < DOUBT for f in findings):
        return None
    is_related = not wanted.makers.isdisjoint(offer.product.makers) or (not wanted.makers and wanted.kind)
    return None if is_related else different("brand", notice("match.stranger", "another product"), 0.5, "other")


def _has_other_name(wanted: Wanted, offer: Aligned) -> bool:
    """It has none of the query's names, and one of its own that could not be a spelling of them."""
    names = [wanted.terms[index] for index in wanted.names]
    if wanted.makers or wanted.is_add_on or any(map(offer.says, (*wanted.names, *wanted.numbers))):
        return False
    if not any(name.text.isascii() or usage(name.key).is_name for name in names):  # a rare word may be no name
        return False
    own = [token.text for token in (*offer.left_over, *offer.product.brand) if is_proper(token) and len(token.text) > 2]
    return bool(own) and all(ratio(spoken(word), spoken(name.text)) < _FAINT_LIKENESS for word in own for name in names)


def _other_brand(name: str) -> Finding:
    return different("brand", notice("match.other_brand", "not {brand}", brand=name), 0.6, "other")
