"""Whether a title offers the kind of thing asked for, something for it, or something else."""

from compare_connector.matching.model import Fault
from compare_connector.matching.offers import Offer
from compare_connector.matching.reading import ADD_ONS
from compare_connector.matching.text import is_adjective, is_russian
from compare_connector.matching.vocabulary import Sense
from compare_connector.matching.wanted import Wanted

_LONGEST_TARGET = 8  # tokens between "для" and the name of the product


def kind_fault(wanted: Wanted, offer: Offer, *, devices_on_offer: bool) -> Fault | None:
    """`devices_on_offer` tells "Аккумулятор Dyson V15", a part, from "Аккумулятор Varta E11", the product."""
    asked, offered = wanted.kind, offer.title.kind
    if asked and wanted.query.kinds and _is_called(offer, asked):
        return None
    is_for_it = _is_for_it(wanted, offer)
    if asked and offered and _fits(offered, asked) and not (is_for_it and not offer.title.kinds):
        return None
    if wanted.is_add_on and asked:
        return Fault("other", f"{offered.name if offered else 'another thing'}, asked for {asked.name}", 0.8)
    if offered and offered.group in ADD_ONS and (asked or devices_on_offer or offered.group == "add-on"):
        is_related = bool(offer.positions) or _mentions(offer, asked)
        return Fault("accessory" if is_related else "other", f"{offered.name}, not the product itself", 0.8)
    if is_for_it:
        return Fault("accessory", "for the product, not the product itself", 0.8)
    if asked and offered:
        return Fault("other", f"{offered.name}, asked for {asked.name}", 0.8)
    if asked and wanted.query.kinds and not _is_named_closely(wanted):
        return Fault("other", f"does not say that it is {asked.name}", 0.5)
    return None


def _fits(offered: Sense, asked: Sense) -> bool:
    return offered is asked or asked.name in offered.parents


def _is_called(offer: Offer, asked: Sense) -> bool:
    """Goods go by several nouns ("Соус, кетчуп"); a device or an accessory is its first noun alone."""
    kinds = offer.title.kinds
    if kinds and kinds[0].group == asked.group == "goods":
        return any(_fits(kind, asked) for kind in kinds)
    return bool(kinds) and _fits(kinds[0], asked)


def _mentions(offer: Offer, asked: Sense | None) -> bool:
    return any(token.sense is asked for token in offer.title.senses.get("kind", ()))


def _is_named_closely(wanted: Wanted) -> bool:
    """A brand and a model need no noun: "Аквафор Престиж" is a jug whether or not it says so."""
    names = [term for term in wanted.terms if not term.zone and not is_adjective(term.text)]
    return len(names) > 1 or any(term.role == "line" for term in names)


def _is_for_it(wanted: Wanted, offer: Offer) -> bool:
    """The product comes up only as the object of "для": "для пылесоса Dyson", but not "для кошек Whiskas"."""
    tokens = offer.title.tokens
    if wanted.kind and not offer.title.kinds and any(t.sense is wanted.kind and t.zone == "for" for t in tokens):
        return True
    own = [index for index, term in enumerate(wanted.terms) if term.zone != "for" and offer.hits[index]]
    named = [index for index in own if wanted.terms[index].role != "brand"] or own
    first = min((offer.hits[index][0] for index in named), default=0)
    if tokens[first].zone != "for":
        return False
    for token in reversed(tokens[max(0, first - _LONGEST_TARGET) : first]):
        if token.role == "link" and token.key == "for":
            return True
        is_device = token.role == "kind" and token.sense.group in ("device", "ware")
        if is_russian(token.text) and not (is_device or token.role in ("brand", "line") or is_adjective(token.text)):
            return False
    return False
