"""Model numbers: "14" is not "14S", "A14" or the 14 of "14 кг"."""

from collections.abc import Iterator

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.findings import (
    DOUBT,
    GRAVE,
    SLIGHT,
    Finding,
    different,
    unknown,
    unlikely,
)
from compare_connector.matching.language.text import is_russian
from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.parsing.measures import UP_TO
from compare_connector.matching.parsing.tokens import Token
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import notice

_SPACED_SUFFIXES = frozenset("stefk")  # "Note 12 S"; other single letters are colours and clothes' sizes
_NEAR = 4  # tokens between a short number and the name that it belongs to


def number_findings(wanted: Wanted, offer: Aligned) -> Iterator[Finding]:
    reported = set()
    for index in wanted.numbers:
        asked = _code(wanted.terms, index)
        if asked not in reported and (finding := _number_finding(wanted, offer, index, asked)):
            reported.add(asked)
            yield finding


def _number_finding(wanted: Wanted, offer: Aligned, index: int, asked: str) -> Finding | None:
    hits, counted = offer.hits[index], _count_of_same(wanted, offer, index)
    if "." in asked and any(_code(offer.product.tokens, at) == f"V{asked}" for at in hits):  # a version: "v2.0"
        return None
    rival = _rival(wanted, offer, index) if counted is None else counted
    if any(_is_exact(wanted, offer, index, position) for position in hits):
        if rival is None:
            return None
    elif counted is None and _is_measured(wanted, offer, index, rival):
        return None
    if rival is None and not hits and offer.detail_hits[index]:
        return None
    is_needed = not wanted.is_title or index in wanted.model or counted is not None
    if rival is None and is_needed and hits:
        rival = min(hits)
    elif rival is None:
        rival = _look_alike(wanted, offer, index)
    if rival is None or (seen := _code(offer.product.tokens, rival)) == asked:
        return _silence(wanted, offer, index, asked, is_needed=is_needed)
    reason = notice("match.model", "model {seen}, asked for {asked}", seen=seen, asked=asked)
    if not is_needed:
        return unknown("model", reason, DOUBT)
    is_shortened = rival in hits and (seen.startswith(asked) or asked.startswith(seen))
    return unlikely("model", reason) if is_shortened else different("model", reason, 0.4)


def _silence(wanted: Wanted, offer: Aligned, index: int, asked: str, *, is_needed: bool) -> Finding:
    reason, product = notice("match.no_model", "does not say model {asked}", asked=asked), offer.product
    if not is_needed:
        return unknown("model", reason, SLIGHT if len(wanted.model) > 1 else 4 * SLIGHT)
    if index - 1 in wanted.numbers and not offer.says(index - 1):  # one silence: "140х180"
        return unknown("model", reason, SLIGHT)
    has_own = any(product.tokens[at].role == "number" and at not in offer.positions for at in product.model)
    return unlikely("model", reason) if has_own else unknown("model", reason, GRAVE)


def _count_of_same(wanted: Wanted, offer: Aligned, index: int) -> int | None:
    """The position of another number before the noun that this one counts: "3 поста" for "2 поста"."""
    tokens, noun = offer.product.tokens, index + 1
    if noun == len(wanted.terms) or not wanted.terms[noun].word.is_noun or wanted.terms[noun].after_break:
        return None
    counts = {at - 1 for at in offer.hits[noun] if tokens[at - 1].role == "number" and not tokens[at].after_break}
    is_count = len(wanted.terms[index].key) <= 2 and not wanted.terms[index].attached
    return min(counts) if is_count and counts and counts.isdisjoint(offer.hits[index]) else None


def _look_alike(wanted: Wanted, offer: Aligned, index: int) -> int | None:
    """The position of a number of the same shape that the query does not have: another code, article or side."""
    term, tokens = wanted.terms[index], offer.product.tokens
    own = [at for at, token in enumerate(tokens) if token.role == "number" and at not in offer.positions]
    if index and term.gap in ("/", "-"):  # the same place in a code: "245/70"
        slot = (at for at in own if at - 1 in offer.hits[index - 1] and tokens[at].gap == term.gap)
        if (position := next(slot, None)) is not None:
            return position
    asked = _shape(wanted.query.tokens, wanted.query.tokens.index(term)) if term in wanted.query.tokens else ""
    if not asked or (asked == "short code" and wanted.is_title and index not in wanted.model):
        return None
    return next((at for at in own if _shape(tokens, at) == asked), None)


def _shape(tokens: list[Token], at: int) -> str:
    before, number, after = tokens[at - 1], tokens[at], tokens[at + 1]
    if "times" in (before.role, after.role) or "*" in number.gap + after.gap:
        return "side"
    if (number.attached and before.role == "word") or (not after.gap and after.role == "word"):
        return "code" if len(number.key) > 1 else "short code"
    return f"{min(len(number.key), 5)} digits" if len(number.key) > 2 else ""


def _is_exact(wanted: Wanted, offer: Aligned, index: int, position: int) -> bool:
    return _same_prefix(wanted, offer, index, position) and _same_suffix(wanted, offer, index, position)


def _same_prefix(wanted: Wanted, offer: Aligned, index: int, position: int) -> bool:
    term, number = wanted.terms[index], offer.product.tokens[position]
    if index and _is_letters(wanted.terms[index - 1]) and not term.after_break and not _is_suffix(wanted, index - 1):
        return position - 1 in offer.hits[index - 1]
    if position - 1 in offer.positions or len(term.key) > 3:
        return True
    if index and not wanted.is_add_on and _belongs_to_another_name(wanted.terms[index - 1], offer, position):
        return False
    if not number.gap and offer.product.tokens[position - 1].role == "word":
        return False
    if len(term.key) > 1 or len(wanted.terms) == 1:
        return True
    return any(position + step in offer.positions for step in range(-_NEAR, 2) if step)


def _belongs_to_another_name(name: Token, offer: Aligned, position: int) -> bool:
    """Neither "Xiaomi Redmi 14" is "xiaomi 14", nor "iPhone XS iOS 16" "iphone 16"."""
    tokens = offer.product.tokens
    if name.role == "brand":
        return any(token.key in vocabulary().rules["sub_brands"] for token in tokens[max(0, position - 2) : position])
    before = tokens[position - 1]
    is_gadget = bool(name.sense.kind) or name.key in vocabulary().rules["sub_brands"]
    return is_gadget and before.role in ("word", "synonym") and not is_russian(before.text)


def _same_suffix(wanted: Wanted, offer: Aligned, index: int, position: int) -> bool:
    tokens, terms = offer.product.tokens, wanted.terms
    index, position = index + 1, position + 1
    while index < len(terms) and _is_tail(terms[index]) and terms[index].role != "tier":
        if position not in offer.hits[index]:
            return False
        index, position = index + 1, position + 1
    after = tokens[position]
    if position in offer.positions or after.role not in ("word", "number"):
        return True
    if after.gap:
        return not (after.gap == " " and after.key in _SPACED_SUFFIXES and tokens[position + 1].gap not in ("", "-"))
    # A long tail on a long code is a market or a colour: "UE43AU7100UXRU".
    is_long = len(tokens[position - 1].text) > 2 or not (tokens[position - 1].gap or tokens[position - 2].gap)
    return after.role == "word" and len(after.text) > (2 if is_long else 3)


def _rival(wanted: Wanted, offer: Aligned, index: int) -> int | None:
    """The position of another number that the title puts after the name, where the query has this one."""
    name = index - 1
    while name >= 0 and wanted.terms[name].role == "tier":
        name -= 1
    if name < 0 or wanted.terms[name].role == "number" or _is_suffix(wanted, name):
        return None
    tokens = offer.product.tokens
    rivals: list[int] = []
    for position in sorted(offer.hits[name]):
        position += 1
        while tokens[position].role == "tier" and position not in offer.hits[name]:
            position += 1
        if position in offer.hits[index]:
            if wanted.is_add_on or not rivals or len(tokens[rivals[0]].key) != len(tokens[position].key):
                return None
        elif _competes(tokens[position], wanted.terms[index]) and position not in offer.positions:
            rivals.append(position)
    is_listed = wanted.is_add_on and any("/" in tokens[at].gap or "," in tokens[at].gap for at in offer.hits[index])
    return rivals[0] if rivals and not is_listed else None


def _competes(number: Token, asked: Token) -> bool:
    """A year or an article number after the name says nothing against a short model number."""
    return number.role == "number" and not number.after_break and abs(len(number.key) - len(asked.key)) <= 1


def _is_measured(wanted: Wanted, offer: Aligned, index: int, rival: int | None) -> bool:
    """A bare number in a query may be a size, a diagonal or a weight: "pampers 4", "macbook air 13"."""
    term = wanted.terms[index]
    if not term.gap or term.key.count(".") > 1 or len(term.key) > 5:
        return False
    value = float(term.key)
    if rival is not None:
        return offer.product.tokens[rival].key.startswith(f"{term.key}.") and 10 <= value <= 18  # a laptop's 13.6
    is_model = index == wanted.numbers[0] and index > 0 and bool(wanted.terms[index - 1].sense.kind)
    may_be_amount = not is_model and (value >= 20 or value % 1 or index != wanted.numbers[0])
    for measure in offer.product.measures:
        if measure.dimension == "size" and measure.value == value:
            return True
        if measure.dimension == "in" and int(measure.value) == int(value) and value in (measure.value, int(value)):
            return True
        if may_be_amount and measure.value in (value, 1000 * value) and measure.dimension != UP_TO:
            return True
        if may_be_amount and value == measure.written and measure.dimension != UP_TO:
            return True
    return 10 <= value <= 18 and any(t.key.startswith(f"{term.key}.") for t in offer.product.senses.get("number", ()))


def _is_tail(token: Token) -> bool:
    """Written against what comes before, and not a whole word that has lost its space."""
    return not token.gap and not (token.word.is_known and len(token.text) > 4)


def _is_letters(token: Token) -> bool:
    return token.role == "word" and len(token.text) <= 2


def _is_suffix(wanted: Wanted, index: int) -> bool:
    """The "S" of "12S 256" ends one code; the "W" of "5W40" also opens the next."""
    terms = wanted.terms
    return index > 0 and not terms[index].gap and terms[index - 1].role == "number" and not terms[index + 1].attached


def _code(tokens: list[Token], position: int) -> str:
    """The number with the letters written against it."""
    text = tokens[position].text
    if position and tokens[position].attached and tokens[position - 1].role == "word":
        text = tokens[position - 1].text + tokens[position].gap + text
    for token in tokens[position + 1 : position + 4]:
        if not _is_tail(token):
            break
        text += token.text
    return text.upper()
