"""Whether a title offers the kind of thing asked for, something for it, or something else."""

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.findings import (
    DOUBT,
    GRAVE,
    SLIGHT,
    Finding,
    different,
    in_quotes,
    instead,
    unknown,
    unlikely,
)
from compare_connector.matching.language.morphology import are_cognate
from compare_connector.matching.language.sound import sound_alike
from compare_connector.matching.language.text import is_russian
from compare_connector.matching.language.usage import are_aliases, share_shelf
from compare_connector.matching.language.vocabulary import Sense
from compare_connector.matching.model import named
from compare_connector.matching.parsing.names import is_proper
from compare_connector.matching.parsing.nouns import ADD_ONS, Noun
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import Notice, notice

_LONGEST_TARGET = 8  # tokens between "для" and the name of the product
_FOR_IT = notice("match.for_it", "for the product, not the product itself")


def kind_finding(wanted: Wanted, offer: Aligned, *, same_model: bool) -> Finding | None:
    asked, head = wanted.kind, head_of(offer)
    if wanted.noun and _is_called_so(wanted, wanted.noun, offer, head):
        return None
    if wanted.noun and head and _may_be_alias(wanted, wanted.noun, offer, head, same_model=same_model):
        is_safe = same_model and head.kind.group not in ADD_ONS and are_aliases(wanted.noun.lemma, head.lemma)
        return unknown("kind", instead(_called(head), _asked(wanted)), 2 * SLIGHT if is_safe else DOUBT, "other")
    if wanted.is_add_on:
        offered = _called(head) if head else named(offer.product.implied.name) if offer.product.implied else None
        return different("kind", instead(offered, _asked(wanted)), 0.8, "other") if offered else _no_noun(wanted, GRAVE)
    if head and (head.kind.group == "add-on" or (asked and head.kind.group == "part")):
        return not_itself(head, is_related=bool(offer.positions) or _is_its_target(wanted, offer))
    if _is_for_it(wanted, offer):
        is_own_code = not (asked or wanted.makers) and head is not None and head.kind.group == "part"
        return unlikely("kind", _FOR_IT, "accessory") if is_own_code else different("kind", _FOR_IT, 0.8, "accessory")
    return _other_noun(wanted, asked, offer, head, same_model=same_model) if asked else None


def head_of(offer: Aligned) -> Noun | None:
    """The title's first noun, passing over an unlisted one that is a word of the query or the offer's brand."""
    for noun in offer.product.nouns:
        is_name = noun.position in offer.positions or any(noun.token.key == each.key for each in offer.product.brand)
        if noun.is_listed or not is_name:
            return noun
    return None


def are_akin(one: Noun, other: Noun) -> bool:
    """Whether two nouns may be names of one thing: "нагреватель" and "обогреватель"."""
    return one.kind == other.kind or are_aliases(one.lemma, other.lemma) or share_shelf(one.lemma, other.lemma)


def not_itself(head: Noun, *, is_related: bool = True) -> Finding:
    reason = notice("match.not_itself", "{thing}, not the product itself", thing=_called(head))
    return different("kind", reason, 0.8, "accessory" if is_related else "other")


def _is_called_so(wanted: Wanted, asked: Noun, offer: Aligned, head: Noun | None) -> bool:
    """Things go by several nouns ("Соус, кетчуп"), but a candle in the shape of a ball is no ball."""
    mention = _mention(wanted, asked, offer)
    first = next((token for token in offer.product.tokens if token.word.is_noun), None)
    if first and not asked.is_listed and first.key == asked.token.key and not first.zone:
        return True
    if mention is None:  # unless the query's noun is a name in Russian letters: "тетра" for Tetra
        latin = (token.text for token in offer.product.senses.get("word", ()) if token.text.isascii())
        return not asked.is_listed and any(sound_alike(word, asked.token.text) for word in latin)
    if head is None or mention.position <= head.position:
        return True
    if head.kind.group in ADD_ONS and mention.kind.group not in ADD_ONS:
        return False
    is_compound = mention.place == "compound" and mention.position == head.position + 1
    if head.is_listed and mention.is_listed and head.kind.group != "goods":
        return is_compound and head.kind.group == mention.kind.group
    is_guess = not head.is_listed and head.place != "opening"  # "Monin Миндаль сироп"
    is_in_name = mention.is_listed and mention.token.text.isascii()  # "Паста Barilla Spaghetti"
    is_alias = are_aliases(mention.lemma, head.lemma) or (bool(wanted.names) and are_akin(mention, head))
    return is_guess or is_in_name or is_alias or is_compound


def _mention(wanted: Wanted, asked: Noun, offer: Aligned) -> Noun | None:
    """The first noun of the title that is the kind asked for."""
    halves = [noun.kind for noun in wanted.query.nouns if noun.place == "compound" and wanted.is_title]
    for noun in offer.product.nouns:
        if _fits(noun.kind, asked.kind) or noun.kind in halves:
            return noun
        are_comparable = not (asked.is_listed and noun.is_listed) and " " not in asked.token.text
        if are_comparable and are_cognate(asked.token.word, noun.token.word):
            return noun
    return None


def _may_be_alias(wanted: Wanted, asked: Noun, offer: Aligned, head: Noun, *, same_model: bool) -> bool:
    """Whether the title's noun, though not the one asked for, might be another name of that thing."""
    groups, mention = {asked.kind.group, head.kind.group}, _mention(wanted, asked, offer)
    if _is_its_target(wanted, offer) or not (mention or head.is_listed or head.place == "opening"):
        return False
    if any(noun.kind == head.kind for noun in wanted.query.nouns):  # "Игрушка Taf Toys руль"
        return "device" not in groups or not (asked.is_listed and head.is_listed)
    if head.kind.group in ADD_ONS and asked.kind.group not in (*ADD_ONS, ""):
        return False
    is_near = mention is not None and (mention.place == "clause" or mention.position == head.position + 1)
    if asked.is_listed and head.is_listed:
        if groups == {"goods"}:
            return is_near or (same_model and wanted.is_title)
        return len(groups) == 1 and (is_near or (groups == {"part"} and are_aliases(asked.lemma, head.lemma)))
    if (
        is_near
        or (mention and wanted.names)
        or are_akin(asked, head)
        or (_has_root(asked, offer) and not head.kind.group)
    ):
        return True
    return same_model and groups.isdisjoint(("device", *ADD_ONS))


def _other_noun(wanted: Wanted, asked: Sense, offer: Aligned, head: Noun | None, *, same_model: bool) -> Finding | None:
    """The title does not have the query's noun, or the query has only a product line, such as "iPhone"."""
    implied = offer.product.implied
    if head and not head.is_listed and head.place == "opening":
        is_for_it = _is_its_target(wanted, offer) or (bool(offer.positions) and asked.group == "device")
        return not_itself(head, is_related=is_for_it)
    if head and not head.is_listed and not implied:
        if same_model and wanted.is_title:
            return _no_noun(wanted, 2 * SLIGHT)
        is_akin = wanted.noun is not None and are_akin(wanted.noun, head)
        return _no_noun(wanted, DOUBT) if is_akin else _no_noun(wanted, GRAVE)._replace(is_last_resort=True)
    offered = head.kind if head and head.is_listed else implied
    if offered is None:
        has_root = wanted.noun and asked.group != "device" and _has_root(wanted.noun, offer)  # "чайный" is no kettle
        is_implied = same_model or _names_line(wanted) or has_root
        return None if is_implied else _no_noun(wanted, DOUBT if wanted.names else GRAVE)
    is_wider = offered.name in asked.parents
    if _fits(offered, asked) or (is_wider and asked.group == "device" and wanted.numbers):
        return None
    reason = instead(named(offered.name), _asked(wanted))
    is_kin = is_wider or not set(asked.parents).isdisjoint(offered.parents)
    return different("kind", reason, 0.4) if is_kin else different("kind", reason, 0.8, "other")


def _names_line(wanted: Wanted) -> bool:
    """A brand makes many things, but a line needs no noun: "Аквафор Престиж" is a jug whether or not it says so."""
    words = sum(not term.zone and not term.word.is_adjective for term in wanted.terms)
    is_narrow = words > 1 or any(term.role == "line" or term.zone == "for" for term in wanted.terms)
    return bool(wanted.names or wanted.numbers) and (is_narrow or bool(wanted.query.measures))


def _called(noun: Noun) -> Notice:
    return named(noun.kind.name) if noun.is_listed else in_quotes(noun.token.text)


def _asked(wanted: Wanted) -> Notice:
    return _called(wanted.noun) if wanted.noun else named(wanted.kind.name if wanted.kind else "")


def _no_noun(wanted: Wanted, weight: float) -> Finding:
    return unknown(
        "kind", notice("match.no_kind", "does not say that it is {asked}", asked=_asked(wanted)), weight, "other"
    )


def _fits(offered: Sense, asked: Sense) -> bool:
    return offered == asked or asked.name in offered.parents


def _has_root(asked: Noun, offer: Aligned) -> bool:
    """A "средство для удаления" is an "удалитель"."""
    others = (token for token in offer.product.senses.get("word", ()) if token.key != asked.token.key)
    return any(are_cognate(asked.token.word, token.word) for token in others)


def _is_its_target(wanted: Wanted, offer: Aligned) -> bool:
    """The kind asked for comes up only as the object of "для"."""
    key = wanted.noun.token.key if wanted.noun else wanted.kind.name if wanted.kind else None
    is_named = any(noun.token.key == key for noun in offer.product.nouns)
    return not is_named and any(token.key == key and token.zone == "for" for token in offer.product.tokens)


def _is_for_it(wanted: Wanted, offer: Aligned) -> bool:
    """The product comes up only as the object of "для": "для пылесоса Dyson", but not "для кошек Whiskas"."""
    tokens, head = offer.product.tokens, head_of(offer)
    if wanted.kind and offer.product.kind is None and _is_its_target(wanted, offer):
        return True
    if wanted.kind and head and _fits(head.kind, wanted.kind):
        return False
    own = [index for index, term in enumerate(wanted.terms) if term.zone != "for" and offer.hits[index]]
    names = [index for index in own if wanted.terms[index].role != "brand"] or own
    first = min((min(offer.hits[index]) for index in names), default=0)
    if tokens[first].zone != "for" or (tokens[first].role == "word" and not is_proper(tokens[first])):
        return False
    has_device = False
    for token in reversed(tokens[max(0, first - _LONGEST_TARGET) : first]):
        if token.role == "link" and token.key == "for":
            return True
        has_device = has_device or (token.role == "kind" and token.sense.group in ("device", "ware"))
        if is_russian(token.text) and not (has_device or token.role in ("brand", "line", "noise")):
            return False
    return False
