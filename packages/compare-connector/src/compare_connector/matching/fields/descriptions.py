"""One shop's title against another's. Shops describe a model in their own words, but keep what sets it apart."""

from collections.abc import Iterator
from itertools import pairwise

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.findings import DOUBT, MILD, SLIGHT, Finding, in_quotes, unasked, unknown
from compare_connector.matching.language.usage import usage
from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.parsing.names import is_proper
from compare_connector.matching.parsing.tokens import Token
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import notice

_SELDOM_SWAPPED = 6  # per cent


def omission_weight(wanted: Wanted, offer: Aligned, index: int, *, same_model: bool) -> float:
    """What it costs that the offer leaves out this word of the query."""
    term, known = wanted.terms[index], usage(wanted.terms[index].word.lemma)
    is_replaced = _is_replaced(wanted, offer, index)
    code = (
        wanted.code if same_model and wanted.code in wanted.model and not wanted.is_made_by_many(offer.product) else 0
    )
    if index in wanted.model:
        is_series = index < (code or 0) - 1
        is_dropped = same_model and not is_replaced and (is_series or _opens_long_name(wanted, offer, index))
        return 2 * SLIGHT if is_dropped or _is_feature(term) else DOUBT
    describes_model = same_model and index < wanted.model[0]
    if (is_replaced and not (describes_model and _is_loose(term))) or _may_be_colour(wanted, offer, term):
        return DOUBT
    if term.text.isascii() and not known.is_variety:
        return SLIGHT if same_model else MILD
    if code and not known.is_variety and (index < code or not _continues_name(wanted, index)):
        return SLIGHT / 2
    if term.gap.endswith((' "', "«")) or _continues_name(wanted, index):
        return DOUBT
    if any(after is term and token.key == "flavour" for token, after in pairwise(wanted.query.tokens)):
        return DOUBT if _own_words(offer) else MILD
    if known.is_variety:
        return MILD if describes_model else DOUBT
    if same_model:
        return 2 * SLIGHT * known.telling
    return DOUBT if is_proper(term) else 2 * SLIGHT + MILD * known.telling


def addition_findings(wanted: Wanted, offer: Aligned, *, same_model: bool) -> Iterator[Finding]:
    """A shop's title leaves nothing open, so a further word in the model's name may make another model."""
    tokens, model = offer.product.tokens, wanted.model
    for position in sorted({position for index in model[1:] or model for position in offer.hits[index]}):
        before, after = tokens[position - 1], tokens[position + 1]
        if is_addition(offer, after) and not after.after_break:
            yield _added(after, DOUBT if len(model) > 1 else MILD)
        if is_addition(offer, before) and not tokens[position].after_break and len(model) > 1:
            yield _added(before, DOUBT if len(model) == 2 else MILD)
    own = _own_words(offer)
    if variety := next((token for token in own if usage(token.word.lemma).is_variety), None):
        yield _added(variety, MILD)
    said = [offer.says(index) for index, term in enumerate(wanted.terms) if not term.text.isascii()]
    if own and (len(said) > 1 and not any(said) if same_model else not all(said)):
        yield unknown("words", notice("match.other_words", "describes it in other words"), MILD)


def is_addition(offer: Aligned, token: Token) -> bool:
    """A Latin word of the title's own, or a letter such as the "E" of an economy line."""
    if token not in offer.left_over or token.role == "kind" or _is_feature(token):
        return False
    is_own_brand = token.role == "brand" and token is offer.product.tokens[offer.product.model[0]]
    return token.key.isascii() and (token.text.isascii() or len(token.text) < 3) and not is_own_brand


def _added(token: Token, weight: float) -> Finding:
    return unknown("words", unasked(in_quotes(token.text)), weight)


def _own_words(offer: Aligned) -> list[Token]:
    return [token for token in offer.left_over if not token.text.isascii()]


def _opens_long_name(wanted: Wanted, offer: Aligned, index: int) -> bool:
    """Shops drop the brand or the series, as long as two words of the name are left."""
    is_first = not any(offer.says(before) for before in wanted.model[1:] if before < index)
    return index == wanted.model[0] or (is_first and index < wanted.model[-2])


def _is_replaced(wanted: Wanted, offer: Aligned, index: int) -> bool:
    """The title has a word of its own, of the same sort, beside the same neighbour."""
    tokens, sort = offer.product.tokens, _sort_of(wanted.terms[index])
    places = [
        at + 1 for at in (offer.hits[index - 1] if index else [noun.position for noun in offer.product.nouns[:1]])
    ]
    places += [at - 1 for hits in offer.hits[index + 1 : index + 2] for at in hits]
    others = (tokens[at + (tokens[at].role in ("link", "measure"))] for at in places)
    return any(other in offer.left_over and _sort_of(other) == sort and not _is_feature(other) for other in others)


def _sort_of(token: Token) -> tuple[bool, bool, bool]:
    return token.text.isascii(), token.word.is_adjective, token.zone == "for" and not token.text.isascii()


def _is_loose(term: Token) -> bool:
    """Shops choose their own epithets, and their own words for what a thing does: "для удаления", "для чистки"."""
    if term.zone == "for":
        return term.word.lemma.endswith(("ние", "тье", "стка", "борка", "ботка"))
    return term.word.is_adjective and usage(term.word.lemma).swapped < _SELDOM_SWAPPED


def _may_be_colour(wanted: Wanted, offer: Aligned, term: Token) -> bool:
    """A title often ends with its colour, by a name that no list has: "Indigo"."""
    is_last = term in wanted.query.tokens[-2:] and (term.text.isascii() or term.word.is_adjective)
    return is_last and bool(wanted.model and offer.product.colours) and not wanted.query.colours


def _continues_name(wanted: Wanted, index: int) -> bool:
    """Russian words straight after the Latin name are the variant's: "Ecomilk Solo Сливочный пломбир"."""
    tokens, term = wanted.query.tokens, wanted.terms[index]
    if not wanted.model or index < wanted.model[-1] or term not in tokens:
        return False
    between = tokens[tokens.index(wanted.terms[wanted.model[-1]]) + 1 : tokens.index(term) + 1]
    return all(token.gap == " " and token.role not in ("link", "measure") for token in between)


def _is_feature(token: Token) -> bool:
    return token.key in vocabulary().rules["not_in_names"]
