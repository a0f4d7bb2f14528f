"""Whether a title names the same model: brand, words, model numbers and tiers."""

from collections.abc import Iterator

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.model import Fault
from compare_connector.matching.numbers import number_faults
from compare_connector.matching.text import is_adjective
from compare_connector.matching.tiers import tier_faults
from compare_connector.matching.tokens import Token
from compare_connector.matching.vocabulary import vocabulary
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import notice


def naming_faults(wanted: Wanted, offer: Aligned) -> Iterator[Fault]:
    numbers = list(number_faults(wanted, offer))
    yield from numbers
    yield from tier_faults(wanted, offer)
    code_at = None if numbers else _code_position(wanted)
    for index, term in enumerate(wanted.terms):
        if term.role == "number" or offer.says(index) or _goes_without_saying(wanted, offer, index, code_at):
            continue
        if term.role == "brand":
            yield Fault("other", notice("match.other_brand", "not {brand}", brand=term.key), 0.6)
        else:
            word, weight = (f"без {term.text}", 0.2) if term.zone == "without" else (term.text, 0.35)
            unsaid = notice("match.no_word", 'does not say "{word}"', word=word)
            yield Fault("variant", unsaid, 0.25 if term.role == "tier" else weight)


def _code_position(wanted: Wanted) -> int | None:
    """Where the query has a code or a line's number that identifies the product with no other word."""
    for index in wanted.numbers:
        number, before = wanted.terms[index], wanted.terms[max(index - 1, 0)]
        has_letters = index > 0 and before.key.isascii() and (number.attached or len(before.key) <= 4)
        if len(number.key) >= 5 or (has_letters and len(number.key + before.key) >= 5 and len(number.key) >= 3):
            return index
    return None


def _goes_without_saying(wanted: Wanted, offer: Aligned, index: int, code_at: int | None) -> bool:
    """Sellers leave out what the model's name implies: its maker, its series and what all such things are like."""
    term = wanted.terms[index]
    if term.role in ("brand", "line") and (term.key in offer.makers or _is_implied_line(wanted, offer, term)):
        return True
    if term.role == "kind":  # "мешки для пылесоса Karcher" and "мешки для Karcher"
        return term.zone == "for" and wanted.terms[-1].role != "kind"
    has_model = code_at is not None or (bool(wanted.numbers) and bool(wanted.makers))
    if term.role == "word" and is_adjective(term.text) and has_model and not term.zone:
        return index < wanted.numbers[0] and all(before.role == "word" for before in wanted.terms[:index])
    return code_at is not None and term.role != "tier" and _is_implied_by_code(wanted, offer, index, code_at)


def _is_implied_line(wanted: Wanted, offer: Aligned, term: Token) -> bool:
    """An Apple phone is an iPhone, whether or not the title says so."""
    if term.role != "line" or not wanted.numbers:
        return False
    if term.key in vocabulary().rules["optional_lines"]:
        return True
    kind = offer.title.kind
    has_no_line = "line" not in offer.title.senses and kind is not None and kind.name == term.sense.kind
    return has_no_line and not offer.makers.isdisjoint(term.sense.parents)


def _is_implied_by_code(wanted: Wanted, offer: Aligned, index: int, code_at: int) -> bool:
    term, rules = wanted.terms[index], vocabulary().rules
    kind = offer.title.kind or wanted.kind
    if kind and kind.name in rules["made_by_many"]:
        return False
    if term.role == "brand":
        return not offer.makers and not offer.brand
    is_article = len(wanted.terms[code_at].key) >= 5 and kind is not None and kind.name in rules["named_by_article"]
    return is_article or (index < code_at - 1 and term.role == "word" and term.text.isascii() and len(term.text) > 4)
