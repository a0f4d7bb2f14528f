"""The words of the query that a title leaves out: what it has in their place, and how much each matters."""

from collections.abc import Iterator

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.fields.descriptions import addition_findings, is_addition, omission_weight
from compare_connector.matching.findings import (
    DOUBT,
    GRAVE,
    SLIGHT,
    Finding,
    different,
    in_quotes,
    instead,
    unknown,
    unstated,
)
from compare_connector.matching.language.usage import are_rivals, usage
from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.parsing.tokens import Token
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import notice


def word_findings(wanted: Wanted, offer: Aligned, *, same_model: bool) -> Iterator[Finding]:
    reported = set()
    for index, term in enumerate(wanted.terms):
        if term.role == "number" or index in wanted.brand or offer.says(index) or term.key in reported:
            continue
        if not _is_implied(wanted, offer, index):
            reported.add(term.key)
            yield _omission(wanted, offer, index, same_model=same_model)._replace(term=index)
    if wanted.is_title:
        yield from addition_findings(wanted, offer, same_model=same_model)
    if _is_ingredient(wanted, offer):
        word = in_quotes(wanted.terms[0].text)
        yield unknown("words", notice("match.ingredient", "only comes with {word}", word=word), DOUBT)
    if _is_mix(wanted, offer):
        yield unknown("words", notice("match.assorted", "a mix of several sorts"), DOUBT)


def _is_implied(wanted: Wanted, offer: Aligned, index: int) -> bool:
    """An iPhone is Apple's, and an Apple phone is an iPhone, whether or not the title says so."""
    term, product = wanted.terms[index], offer.product
    if term.role == "kind":  # "мешки для пылесоса Karcher" and "мешки для Karcher"
        return term.zone == "for" and any(later.role != "kind" for later in wanted.terms[index:])
    if term.key == "plus":
        return product.has_loose_plus
    if term.role in ("brand", "line") and term.key in product.makers:
        return True
    if term.role != "line" or not wanted.numbers:
        return False
    has_no_line = "line" not in product.senses and product.kind is not None and product.kind.name == term.sense.kind
    is_optional = term.key in vocabulary().rules["optional_lines"]
    return is_optional or (has_no_line and not product.makers.isdisjoint(term.sense.parents))


def _omission(wanted: Wanted, offer: Aligned, index: int, *, same_model: bool) -> Finding:
    term = wanted.terms[index]
    asked = in_quotes(f"без {term.text}" if term.zone == "without" else term.text)
    is_needed = index in wanted.model or not wanted.is_title
    rest_of_name = wanted.numbers[:1] or [at for at in wanted.model if at < index][-1:]
    if term.role == "tier" and is_needed and all(map(offer.says, rest_of_name)):  # nobody leaves out only "Pro"
        return different("model", unstated(asked), 0.25)
    if any(token.key == term.key for token in offer.product.tokens):  # "без сахара" and "с сахаром"
        return different("words", unstated(asked), 0.35) if is_needed else unknown("words", unstated(asked), DOUBT)
    if rival := _rival(wanted, offer, index):
        reason = instead(in_quotes(rival.text), asked)
        is_sure = not wanted.is_title or term.role == "line"
        return different("words", reason, 0.35) if is_sure else unknown("words", reason, GRAVE)
    weigh = omission_weight if wanted.is_title else _weight_of_typed
    return unknown("words", unstated(asked), weigh(wanted, offer, index, same_model=same_model))


def _rival(wanted: Wanted, offer: Aligned, index: int) -> Token | None:
    """A word that the title has in the place of this one: another flavour, or another name after the same brand."""
    term, tokens = wanted.terms[index], offer.product.tokens
    if term.sense.kind:
        rivals = (token for token in offer.left_over if token.role == "line" and token.key not in term.sense.parents)
    else:
        others = offer.left_over if usage(term.word.lemma).swapped else ()
        rivals = (token for token in others if are_rivals(term.word.lemma, token.word.lemma))
    follows_name = index in wanted.model and index - 1 in wanted.model and term.text.isascii()
    after = (tokens[position + 1] for position in sorted(offer.hits[index - 1]) if follows_name)
    return next(rivals, None) or next(
        (each for each in after if is_addition(offer, each) and not each.after_break), None
    )


def _weight_of_typed(wanted: Wanted, offer: Aligned, index: int, *, same_model: bool) -> float:
    """A shopper means each word, but a model's code implies its series and what all such things are like."""
    term, code, kind = wanted.terms[index], wanted.code, offer.product.kind or wanted.kind
    if not same_model or wanted.is_made_by_many(offer.product):
        return GRAVE if index in wanted.names else DOUBT
    if code is not None:
        is_article = len(wanted.terms[code].key) >= 5 and kind and kind.name in vocabulary().rules["named_by_article"]
        is_series = index < code - 1 and term.role == "word" and term.text.isascii() and len(term.text) > 4
        if is_article or is_series:
            return 0
    is_epithet = term.word.is_adjective and not term.zone and not usage(term.word.lemma).is_variety
    return SLIGHT if is_epithet and index < wanted.numbers[0] else DOUBT


def _is_ingredient(wanted: Wanted, offer: Aligned) -> bool:
    """A query with no noun opens with what it asks for, and the title has that only after "с" or "из"."""
    if wanted.kind or not wanted.terms or wanted.terms[0].zone or offer.brand_hits[0]:
        return False
    said = [offer.product.tokens[position] for position in offer.hits[0]]
    return bool(said) and all(
        each.zone == "with" and each.word.is_noun and not each.word.is_nominative for each in said
    )


def _is_mix(wanted: Wanted, offer: Aligned) -> bool:
    """The query names one flavour or colour, and the title says "ассорти"."""
    if not any(
        token.key == "assorted" and token in offer.left_over for token in offer.product.senses.get("synonym", ())
    ):
        return False
    return bool(wanted.query.colours) or any(usage(term.word.lemma).is_variety for term in wanted.terms)
