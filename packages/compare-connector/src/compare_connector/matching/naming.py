"""Whether a title names the same model: brand, words, model numbers and tiers."""

from collections.abc import Iterator

from compare_connector.matching.model import Fault
from compare_connector.matching.numbers import number_faults
from compare_connector.matching.offers import Offer
from compare_connector.matching.text import is_adjective
from compare_connector.matching.tokens import Token
from compare_connector.matching.vocabulary import vocabulary
from compare_connector.matching.wanted import Wanted


def naming_faults(wanted: Wanted, offer: Offer) -> Iterator[Fault]:
    numbers = list(number_faults(wanted, offer))
    yield from numbers
    yield from _tier_faults(wanted, offer)
    code_at = None if numbers else _code_position(wanted)
    for index, term in enumerate(wanted.terms):
        if term.role == "number" or offer.says(index) or _goes_without_saying(wanted, offer, index, code_at):
            continue
        if term.role == "brand":
            yield Fault("other", f"not {term.key}", 0.6)
        elif term.zone == "without":
            yield Fault("variant", f'does not say "без {term.text}"', 0.2)
        else:
            yield Fault("variant", f'does not say "{term.text}"', 0.25 if term.role == "tier" else 0.35)


def _code_position(wanted: Wanted) -> int | None:
    """Where the query has a code or a line's number that identifies the product with no other word."""
    for index in wanted.numbers:
        number, before = wanted.terms[index], wanted.terms[max(index - 1, 0)]
        has_letters = index > 0 and before.key.isascii() and (number.attached or len(before.key) <= 4)
        if len(number.key) >= 5 or (has_letters and len(number.key + before.key) >= 5 and len(number.key) >= 3):
            return index
    return None


def _goes_without_saying(wanted: Wanted, offer: Offer, index: int, code_at: int | None) -> bool:
    """Sellers leave out what the model's name implies: its maker, its series and what all such things are like."""
    term = wanted.terms[index]
    rules = vocabulary().rules
    if term.role in ("brand", "line") and term.key in offer.makers:
        return True
    if term.role == "line" and term.key in rules["optional_lines"]:
        return bool(wanted.numbers)
    if term.role == "kind":
        return term.zone == "for" and len(wanted.terms) > 1 and not wanted.terms[-1].role == "kind"
    has_model = code_at is not None or (bool(wanted.numbers) and bool(wanted.makers))
    if term.role == "word" and is_adjective(term.text) and has_model and not term.zone:
        return index < wanted.numbers[0] and not any(before.role != "word" for before in wanted.terms[:index])
    if code_at is None or term.role == "tier":
        return False
    kind = offer.title.kind or wanted.kind
    if kind and kind.name in rules["made_by_many"]:
        return False
    if term.role == "brand":
        return not offer.makers and not offer.brand
    is_article = len(wanted.terms[code_at].key) >= 5 and kind is not None and kind.name in rules["named_by_article"]
    return is_article or (index < code_at - 1 and term.role == "word" and term.text.isascii() and len(term.text) > 4)


def _tier_faults(wanted: Wanted, offer: Offer) -> Iterator[Fault]:
    """A tier word counts only where it stands in the model's name: "15 Pro", but not "15, без MAX"."""
    if "tier" not in offer.title.senses:
        return
    asked = {term.key for term in wanted.terms if term.role == "tier"}
    kind = wanted.kind or offer.title.kind
    counted = vocabulary().rules["tiers_by_kind"].get(kind.name) if kind else None
    mentions = [{tier for tier in tiers if not counted or tier in counted} for tiers in _mentions(wanted, offer)]
    if wanted.is_add_on and mentions:  # an accessory lists every model that it fits
        if asked in mentions:
            return
        if not mentions[0] - asked:
            yield Fault("variant", "for another model", 0.25)
    if extra := sorted({tier for tiers in mentions for tier in tiers} - asked):
        yield Fault("variant", f"the {' '.join(extra).title()} model", 0.25)


def _mentions(wanted: Wanted, offer: Offer) -> Iterator[set[str]]:
    """The tiers in each unbroken run of the query's words that holds the model's number or last word."""
    names = [index for index, term in enumerate(wanted.terms) if term.role in ("word", "line", "number")]
    if not names:
        return
    found = [index for index in wanted.numbers if offer.hits[index]]
    anchors = {position for index in found[:1] or names for position in offer.hits[index]}
    tiers: set[str] = set()
    started = anchored = False
    for position, token in enumerate(offer.title.tokens):
        is_term = position in offer.positions
        if started and (token.after_break or not (is_term or _continues_name(token))):
            if anchored:
                yield tiers
            tiers, started, anchored = set(), False, False
        started = started or is_term
        anchored = anchored or position in anchors
        if started and token.role == "tier":
            tiers.add(token.key)


def _continues_name(token: Token) -> bool:
    return token.role == "tier" or token.sense.group == "network"
