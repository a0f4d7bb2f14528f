"""The brand and the other words of the query: which the title leaves out, and how much each of those matters."""

from collections.abc import Iterator

from rapidfuzz.fuzz import ratio

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.findings import (
    DOUBT,
    GRAVE,
    SLIGHT,
    Finding,
    different,
    in_quotes,
    instead,
    unasked,
    unknown,
    unstated,
)
from compare_connector.matching.language.sound import spoken
from compare_connector.matching.language.usage import are_rivals, usage
from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.parsing.names import is_proper
from compare_connector.matching.parsing.tokens import Token
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import notice

_FAINT_LIKENESS = 55  # per cent


def has_model(wanted: Wanted, offer: Aligned, model_findings: list[Finding]) -> bool:
    """Whether the query names a model, beyond its brand, and the title names that model too."""
    terms = wanted.terms
    if any(found.weight >= DOUBT or found.state == "different" for found in model_findings):
        return False
    if not wanted.is_title:
        return not wanted.is_add_on and (_code_position(wanted) is not None or bool(wanted.numbers and wanted.makers))
    said = [index for index in wanted.model if offer.says(index) and not (wanted.is_add_on and terms[index].zone)]
    # Two words may be only a brand: "Mark Formelle".
    brand = {token.key for token in wanted.query.brand}
    beyond = [index for index in wanted.model if terms[index].role != "brand" and terms[index].key not in brand]
    colours = sum(wanted.query.tokens[at].role == "colour" for at in wanted.query.model)
    is_long = (
        len(wanted.model) + colours > 2 or len(beyond) < len(wanted.model) or not set(said).isdisjoint(wanted.numbers)
    )
    is_named = bool(beyond) and any(terms[index].role != "number" for index in said)
    return len(said) + colours > 1 and said[-1:] == wanted.model[-1:] and is_long and is_named


def word_findings(wanted: Wanted, offer: Aligned, *, same_model: bool) -> Iterator[Finding]:
    reported = set()
    for index, term in enumerate(wanted.terms):
        if term.role == "number" or offer.says(index) or term.key in reported or _is_implied(wanted, offer, index):
            continue
        reported.add(term.key)
        if term.role == "brand" and (index in wanted.model or not wanted.is_title or term in wanted.query.brand):
            yield _brand_finding(wanted, offer, term, same_model=same_model)
        else:
            yield _word_finding(wanted, offer, index, same_model=same_model)._replace(term=index)
    if wanted.is_title:
        yield from _additions(wanted, offer, same_model=same_model)
    if wanted.kind is None and wanted.terms and not wanted.terms[0].zone and _is_ingredient(offer):
        yield unknown(
            "words", notice("match.ingredient", "only comes with {word}", word=in_quotes(wanted.terms[0].text)), DOUBT
        )
    if any(token.key == "assorted" for token in offer.product.senses.get("synonym", ())) and _names_variety(wanted):
        yield unknown("words", notice("match.assorted", "a mix of several sorts"), DOUBT)


def _is_ingredient(offer: Aligned) -> bool:
    """The query's first word comes up only after "с" or "из"."""
    tokens = offer.product.tokens
    return (
        bool(offer.hits[0])
        and not offer.brand_hits[0]
        and all(
            tokens[at].zone == "with" and not tokens[at].word.is_nominative and tokens[at].word.is_noun
            for at in offer.hits[0]
        )
    )


def _names_variety(wanted: Wanted) -> bool:
    if any(term.key == "assorted" for term in wanted.terms):
        return False
    return bool(wanted.query.colours) or any(usage(term.word.lemma).is_variety for term in wanted.terms)


def stranger_finding(wanted: Wanted, offer: Aligned, findings: list[Finding]) -> Finding | None:
    """A product that shares no word with the query."""
    if not wanted.is_title and _has_other_name(wanted, offer):
        return different(
            "brand",
            notice("match.other_name", "not {name}", name=in_quotes(wanted.terms[wanted.names[0]].text)),
            0.5,
            "other",
        )
    words = [index for index, term in enumerate(wanted.terms) if term.role not in ("number", "tier")]
    if not words or wanted.is_add_on or any(map(offer.says, words)) or all(f.weight < DOUBT for f in findings):
        return None
    is_related = not wanted.makers.isdisjoint(offer.product.makers) or (not wanted.makers and wanted.kind)
    return None if is_related else different("brand", notice("match.stranger", "another product"), 0.5, "other")


def _has_other_name(wanted: Wanted, offer: Aligned) -> bool:
    """It has none of the query's names, and one of its own that could not be a spelling of them."""
    if not wanted.names or wanted.makers or wanted.is_add_on or any(map(offer.says, (*wanted.names, *wanted.numbers))):
        return False
    own = [token for token in (*offer.left_over, *offer.product.brand) if is_proper(token) and len(token.text) > 2]
    sounds = [spoken(wanted.terms[index].text) for index in wanted.names]
    is_name = any(
        usage(wanted.terms[index].key).is_name or wanted.terms[index].text.isascii() for index in wanted.names
    )
    is_near = any(ratio(spoken(token.text), sound) >= _FAINT_LIKENESS for token in own for sound in sounds)
    return bool(own) and is_name and not is_near


def _brand_finding(wanted: Wanted, offer: Aligned, term: Token, *, same_model: bool) -> Finding:
    product = offer.product
    if product.makers - wanted.makers or (product.brand and not any(offer.brand_hits) and not wanted.is_add_on):
        return different("brand", notice("match.other_brand", "not {brand}", brand=term.key), 0.6, "other")
    kind = product.kind or wanted.kind
    is_named_by_code = _code_position(wanted) is not None and not (
        kind and kind.name in vocabulary().rules["made_by_many"]
    )
    weight = SLIGHT if same_model and is_named_by_code else DOUBT if same_model else GRAVE
    return unknown("brand", unstated(term.key), weight, "other")._replace(term=wanted.terms.index(term))


def _word_finding(wanted: Wanted, offer: Aligned, index: int, *, same_model: bool) -> Finding:
    term = wanted.terms[index]
    asked = in_quotes(f"без {term.text}" if term.zone == "without" else term.text)
    is_needed = index in wanted.model or not wanted.is_title
    if term.role == "tier" and is_needed and all(map(offer.says, wanted.numbers[:1])):  # nobody leaves out "Pro"
        return different("model", unstated(asked), 0.25)
    if any(token.key == term.key for token in offer.product.tokens):  # "без сахара" and "с сахаром"
        return different("words", unstated(asked), 0.35) if is_needed else unknown("words", unstated(asked), DOUBT)
    if rival := _rival(wanted, offer, index):
        if not wanted.is_title or term.role == "line":
            return different("words", instead(in_quotes(rival.text), asked), 0.35)
        return unknown("words", instead(in_quotes(rival.text), asked), GRAVE)
    weigh = _weight_in_title if wanted.is_title else _weight_typed
    return unknown("words", unstated(asked), weigh(wanted, offer, index, same_model=same_model))


def _rival(wanted: Wanted, offer: Aligned, index: int) -> Token | None:
    """A word that the title has in the place of this one: another flavour, or another name after the same brand."""
    term, tokens = wanted.terms[index], offer.product.tokens
    has_rivals = term.role == "line" or usage(term.word.lemma).swapped
    for token in offer.left_over if has_rivals else ():
        if are_rivals(term.word.lemma, token.word.lemma) or (
            term.role == token.role == "line" and _is_of_a_kind(term, token)
        ):
            return token
    if index in wanted.model and index - 1 in wanted.model and term.text.isascii():
        for position in sorted(offer.hits[index - 1]):
            after = tokens[position + 1]
            if _is_addition(offer, after) and not after.after_break:
                return after
    return None


def _is_of_a_kind(line: Token, other: Token) -> bool:
    return bool(line.sense.kind) and other.key not in line.sense.parents


def _weight_typed(wanted: Wanted, offer: Aligned, index: int, *, same_model: bool) -> float:
    """A shopper means each word, but a model's code implies its series and what all such things are like."""
    term, code_at, kind = wanted.terms[index], _code_position(wanted), offer.product.kind or wanted.kind
    rules = vocabulary().rules
    if not same_model or (kind and kind.name in rules["made_by_many"]):
        return GRAVE if index in wanted.names else DOUBT
    if code_at is not None:
        is_article = len(wanted.terms[code_at].key) >= 5 and kind is not None and kind.name in rules["named_by_article"]
        if is_article or (index < code_at - 1 and term.role == "word" and term.text.isascii() and len(term.text) > 4):
            return 0
    is_epithet = term.word.is_adjective and not term.zone and not usage(term.word.lemma).is_variety
    return SLIGHT if is_epithet and index < wanted.numbers[0] else DOUBT


def _weight_in_title(wanted: Wanted, offer: Aligned, index: int, *, same_model: bool) -> float:
    """Shops drop the first words of a long name and describe one model in many ways, but keep what sets it apart."""
    term, known = wanted.terms[index], usage(wanted.terms[index].word.lemma)
    is_replaced = _is_replaced(wanted, offer, index)
    if index in wanted.model:
        is_leading = not is_replaced and not any(offer.says(before) for before in wanted.model[1:] if before < index)
        return 2 * SLIGHT if (same_model and is_leading) or _is_feature(term) else DOUBT
    if is_replaced and not (same_model and _is_action(term)):
        return DOUBT
    if wanted.model and index > wanted.model[-1] and _may_be_colour(wanted, offer, term):
        return DOUBT
    if term.text.isascii() and not known.is_variety:
        return SLIGHT if same_model else 3 * SLIGHT
    if term.gap.endswith((' "', "«")) or _continues_name(wanted, index):
        return DOUBT
    if known.is_variety:
        return 3 * SLIGHT if same_model and index < wanted.model[0] else DOUBT
    if same_model:
        return known.telling * 2 * SLIGHT
    return DOUBT if is_proper(term) else (2 + 3 * known.telling) * SLIGHT


def _is_replaced(wanted: Wanted, offer: Aligned, index: int) -> bool:
    """The title has a word of its own, of the same sort, beside the same neighbour."""
    tokens, term = offer.product.tokens, wanted.terms[index]
    places = [noun.position + 1 for noun in offer.product.nouns[:1] if index == 0]
    places += [at + 1 for at in offer.hits[index - 1] if index]
    places += [at - 1 for hits in offer.hits[index + 1 : index + 2] for at in hits]
    others = (tokens[at + (tokens[at].role in ("link", "measure"))] for at in places)
    return any(
        other in offer.left_over and _sort_of(other) == _sort_of(term) and not _is_feature(other) for other in others
    )


def _sort_of(token: Token) -> tuple[bool, bool, bool]:
    return token.text.isascii(), token.word.is_adjective, token.zone == "for" and not token.text.isascii()


def _may_be_colour(wanted: Wanted, offer: Aligned, term: Token) -> bool:
    """A title often ends with its colour, by a name that no list has: "Indigo"."""
    is_last = term is wanted.query.tokens[-2] and (term.text.isascii() or term.word.is_adjective)
    return is_last and bool(offer.product.colours) and not wanted.query.colours


def _is_action(term: Token) -> bool:
    """What a thing does is said in many ways: "для удаления", "для чистки", "для мытья"."""
    return term.zone == "for" and term.word.lemma.endswith(("ние", "тье", "ка"))


def _continues_name(wanted: Wanted, index: int) -> bool:
    """Russian words straight after the Latin name are the variant's: "Ecomilk Solo Сливочный пломбир"."""
    tokens, at = wanted.query.tokens, wanted.model[-1:]
    if not at or index < at[0] or wanted.terms[index] not in tokens:
        return False
    between = tokens[tokens.index(wanted.terms[at[0]]) + 1 : tokens.index(wanted.terms[index]) + 1]
    return all(token.gap == " " and token.role not in ("link", "measure") for token in between)


def _additions(wanted: Wanted, offer: Aligned, *, same_model: bool) -> Iterator[Finding]:
    """A shop's title leaves nothing open, so a further word in the model's name may make another model."""
    tokens, model = offer.product.tokens, wanted.model
    for position in sorted({position for index in model[1:] or model for position in offer.hits[index]}):
        before, after = tokens[position - 1], tokens[position + 1]
        if _is_addition(offer, after) and not after.after_break:
            yield unknown("words", unasked(in_quotes(after.text)), DOUBT if len(model) > 1 else 3 * SLIGHT)
        if _is_addition(offer, before) and not tokens[position].after_break and len(model) > 1:
            yield unknown("words", unasked(in_quotes(before.text)), DOUBT if len(model) == 2 else 3 * SLIGHT)
    own = [token for token in offer.left_over if not token.text.isascii()]
    if variety := next((token for token in own if usage(token.word.lemma).is_variety), None):
        yield unknown("words", unasked(in_quotes(variety.text)), 3 * SLIGHT)
    described = [index for index, term in enumerate(wanted.terms) if not term.text.isascii()]
    said = sum(map(offer.says, described))
    if own and (said == 0 < len(described) - 1 if same_model else said < len(described)):
        yield unknown("words", notice("match.other_words", "describes it in other words"), 3 * SLIGHT)


def _is_addition(offer: Aligned, token: Token) -> bool:
    """A Latin word of the title's own, or a letter such as the "E" of an economy line."""
    is_latin = token.key.isascii() and (token.text.isascii() or len(token.text) < 3)
    is_own_brand = token.role == "brand" and token is offer.product.tokens[offer.product.model[0]]
    return is_latin and token in offer.left_over and not (_is_feature(token) or is_own_brand or token.role == "kind")


def _is_feature(token: Token) -> bool:
    return token.key in vocabulary().rules["not_in_names"]


def _code_position(wanted: Wanted) -> int | None:
    """Where the query has a code or a line's number that identifies the product with no other word."""
    for index in wanted.numbers:
        number, before = wanted.terms[index], wanted.terms[max(index - 1, 0)]
        has_letters = index > 0 and before.key.isascii() and (number.attached or len(before.key) <= 4)
        if len(number.key) >= 5 or (has_letters and len(number.key + before.key) >= 5 and len(number.key) >= 3):
            return index
    return None


def _is_implied(wanted: Wanted, offer: Aligned, index: int) -> bool:
    """An iPhone is Apple's, and an Apple phone is an iPhone, whether or not the title says so."""
    term, product = wanted.terms[index], offer.product
    if term.role == "kind":  # "мешки для пылесоса Karcher" and "мешки для Karcher"
        return term.zone == "for" and any(later.role != "kind" for later in wanted.terms[index:])
    if (term.role in ("brand", "line") and term.key in product.makers) or (
        term.key == "plus" and product.has_loose_plus
    ):
        return True
    if term.role != "line" or not wanted.numbers:
        return False
    has_no_line = "line" not in product.senses and product.kind is not None and product.kind.name == term.sense.kind
    is_optional = term.key in vocabulary().rules["optional_lines"]
    return is_optional or (has_no_line and not product.makers.isdisjoint(term.sense.parents))
