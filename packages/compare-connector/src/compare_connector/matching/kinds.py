"""Whether a title offers the kind of thing asked for, something for it, or something else."""

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.model import Fault, named
from compare_connector.matching.text import is_adjective, is_russian
from compare_connector.matching.titles import ADD_ONS
from compare_connector.matching.vocabulary import Sense
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import Notice, notice

_LONGEST_TARGET = 8  # tokens between "для" and the name of the product


def kind_fault(wanted: Wanted, offer: Aligned, *, devices_on_offer: bool) -> Fault | None:
    """`devices_on_offer` tells "Аккумулятор Dyson V15", a part, from "Аккумулятор Varta E11", the product."""
    asked, offered = wanted.kind, offer.title.kind
    if asked and _is_called(offer, asked):
        return None
    if wanted.is_add_on and asked:
        return Fault("other", _instead(offered, asked), 0.8)
    if offered and offered.group in ADD_ONS and (asked or devices_on_offer or offered.group == "add-on"):
        is_related = bool(offer.positions) or _mentions(offer, asked)
        return Fault("accessory" if is_related else "other", _not_itself(named(offered.name)), 0.8)
    if _is_for_it(wanted, offer):
        return Fault("accessory", notice("match.for_it", "for the product, not the product itself"), 0.8)
    if not offer.title.kinds and (asked or devices_on_offer) and (noun := _unlisted_noun(offer)):
        is_for_device = bool(offer.positions) and (asked is None or asked.group == "device")
        return Fault("accessory" if is_for_device else "other", _not_itself(f'"{noun}"'), 0.7)
    return _other_kind(wanted, asked, offered) if asked else None


def _other_kind(wanted: Wanted, asked: Sense, offered: Sense | None) -> Fault | None:
    if offered is None:
        # A name needs no noun: "Аквафор Престиж" is a jug whether or not it says so.
        if any(not term.zone and not is_adjective(term.text) for term in wanted.terms):
            return None
        return Fault("other", _instead(None, asked), 0.5)
    is_wider = offered.name in asked.parents
    if _fits(offered, asked) or (is_wider and asked.group == "device" and wanted.numbers):
        return None
    is_kin = is_wider or not set(asked.parents).isdisjoint(offered.parents)
    return Fault("variant" if is_kin else "other", _instead(offered, asked), 0.4 if is_kin else 0.8)


def _instead(offered: Sense | None, asked: Sense) -> Notice:
    if offered is None:
        return notice("match.no_kind", "does not say that it is {asked}", asked=named(asked.name))
    return notice("match.other_kind", "{seen}, asked for {asked}", seen=named(offered.name), asked=named(asked.name))


def _not_itself(thing: Notice | str) -> Notice:
    return notice("match.not_itself", "{thing}, not the product itself", thing=thing)


def _unlisted_noun(offer: Aligned) -> str | None:
    """Titles open with what the thing is, so an unknown Russian noun there is some other kind of thing."""
    for position, token in enumerate(offer.title.tokens):
        if position in offer.positions or token.role in ("brand", "line", "link") or token.after_break:
            return None
        if token.role == "word" and is_russian(token.text) and len(token.text) > 3 and not is_adjective(token.text):
            return None if any(token.text == name.text for name in offer.brand) else token.text
    return None


def _fits(offered: Sense, asked: Sense) -> bool:
    return offered is asked or asked.name in offered.parents


def _is_called(offer: Aligned, asked: Sense) -> bool:
    """Goods go by several nouns ("Соус, кетчуп"); a device or an accessory is its first noun alone."""
    kinds = offer.title.kinds
    if kinds and kinds[0].group == asked.group == "goods":
        return any(_fits(kind, asked) for kind in kinds)
    return bool(kinds) and _fits(kinds[0], asked)


def _mentions(offer: Aligned, asked: Sense | None) -> bool:
    return any(token.sense is asked for token in offer.title.senses.get("kind", ()))


def _is_for_it(wanted: Wanted, offer: Aligned) -> bool:
    """The product comes up only as the object of "для": "для пылесоса Dyson", but not "для кошек Whiskas"."""
    tokens = offer.title.tokens
    if wanted.kind and not offer.title.kinds and any(t.sense is wanted.kind and t.zone == "for" for t in tokens):
        return True
    own = [index for index, term in enumerate(wanted.terms) if term.zone != "for" and offer.hits[index]]
    named = [index for index in own if wanted.terms[index].role != "brand"] or own
    first = min((min(offer.hits[index]) for index in named), default=0)
    if tokens[first].zone != "for":
        return False
    has_device = False
    for token in reversed(tokens[max(0, first - _LONGEST_TARGET) : first]):
        if token.role == "link" and token.key == "for":
            return True
        has_device = has_device or (token.role == "kind" and token.sense.group in ("device", "ware"))
        if is_russian(token.text) and not (has_device or token.role in ("brand", "line", "noise")):
            return False
    return False
