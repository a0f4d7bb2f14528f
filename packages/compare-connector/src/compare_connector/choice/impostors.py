"""Offers that have the right words for a need, but are copies, toys or parts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from statistics import median

from compare_connector.choice.grouping import Member, query_of
from compare_connector.comparison.entries import Entry
from compare_connector.comparison.ranking import candidate_of
from compare_connector.matching import Judgement, judge
from compare_connector.matching.language.vocabulary import vocabulary
from mcp_core import Shop, notice

TOO_CHEAP = 0.15  # of the usual price
FEWEST_TO_JUDGE = 4
SAYS_COPY = Judgement("replica", notice("models.copy", "says that it is a copy"), (), 0)
ODD_PRICE = Judgement("other", notice("models.too_cheap", "far too cheap for such a thing"), (), 0)


class Impostors:
    def __init__(self, shops: Mapping[str, Shop]) -> None:
        self._shops, self._judge = shops, cache(judge)  # the same offers come again after each card

    def among(self, models: Sequence[Sequence[Member]]) -> dict[tuple[str, str], Entry]:
        """By key, each with its new verdict."""
        members = [member for model in models for member in model]
        found = [
            *((member, ODD_PRICE) for member in _too_cheap(members)),
            *(c for m in models for c in self._copies(m)),
        ]
        return {member.entry.key: replace(member.entry, judgement=said) for member, said in found}

    def _copies(self, model: Sequence[Member]) -> Iterator[tuple[Member, Judgement]]:
        """Most copies show only beside their own model's name and prices."""
        for member in model:
            if any(sign.key == "copy" for sign in member.product.stated("replica")):
                yield member, SAYS_COPY
        if model[0].name.maker in vocabulary().brands or (model[0].name.is_known and len(model) > 1):
            candidates = tuple(candidate_of(member.entry, self._shops.get(member.offer.source)) for member in model)
            for member, said in zip(model, self._judge(query_of(model), candidates, allow_used=True), strict=True):
                if said.verdict == "replica":
                    yield member, replace(said, question=None)


def may_be_copy(model: Sequence[Member]) -> bool:
    """With no genuine offer to compare with, a copy's price does not give it away."""
    maker, kind = vocabulary().brands.get(model[0].name.maker or ""), model[0].product.kind
    if not maker or maker.group != "copied" or (kind and kind.name in vocabulary().rules["never_copied"]):
        return False
    offers = [member.offer for member in model]
    is_vouched = len({offer.source for offer in offers}) > 1 or any(offer.original for offer in offers)
    return not is_vouched and any(offer.seller for offer in offers)  # a chain that sells its own stock names no seller


def _too_cheap(members: Sequence[Member]) -> list[Member]:
    """Those that name no model and no pack. A small budget asks for cheap things, so only offers within it count."""
    on_sale = [member for member in members if member.entry.can_be_bought]
    if len(on_sale) < FEWEST_TO_JUDGE:
        return []
    least = TOO_CHEAP * median(member.entry.score for member in on_sale)
    nameless = (each for each in on_sale if not (each.name.is_known and each.name.numbers))
    return [member for member in nameless if member.entry.score < least and not member.entry.units]
