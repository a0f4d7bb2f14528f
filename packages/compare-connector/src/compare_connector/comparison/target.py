"""The product that is asked for, in words or by a link."""

import re
from dataclasses import dataclass

from compare_connector.comparison.filters import WantedCondition
from compare_connector.matching import query_for, without_wear
from compare_connector.shops import read_card
from compare_connector.source import settings_of
from mcp_core import Call, Card, bad_request, drift, notice
from mcp_core.arguments import LONGEST_QUERY
from mcp_core.parsing import joined


@dataclass(frozen=True)
class Target:
    query: str  # the words to search for
    condition: WantedCondition | None = None
    linked: Card | None = None


async def target_of(call: Call, product: str, condition: WantedCondition | None, argument: str = "query") -> Target:
    """A condition that was asked for outranks the one in the words or on the link's card."""
    card = None
    if linked := call.runtime.shops.link_in(product, argument):
        shop, link = linked
        async with call.child().deadline(settings_of(call.runtime).source_timeout, shop.title) as inner:
            card = await read_card(inner, shop, link, argument)
        card = card.model_copy(update={"title": joined(card.title, _unnamed_memory(card))})
        if not (product := query_for(card.title or "", card.brand)[:LONGEST_QUERY]):
            raise drift(notice("link_untitled", "{shop} gave no title to search by for this link.", shop=shop.title))
    elif len(product) > LONGEST_QUERY:
        raise bad_request(argument, notice("long_query", "It is over {most} characters long.", most=LONGEST_QUERY))
    if condition in ("new", "any"):
        product = without_wear(product) or product
    return Target(product, condition or ("any" if card and card.condition == "used" else None), card)


def _unnamed_memory(card: Card) -> str | None:
    """Some titles leave the memory to the specs, and without it a smaller model would pass for this one."""
    amount = r"(?i)(\d+) ?([гт]б|[gt]b)"
    if re.search(amount, card.title or ""):
        return None
    for name, value in (card.specs or {}).items():
        unit = name.rpartition(",")[2]  # as in "Встроенная память, ГБ"
        if re.search(r"(?i)встроенн\w+ памят", name) and (found := re.match(amount, f"{value}{unit}")):
            return f"{found[1]} {found[2]}"
    return None
