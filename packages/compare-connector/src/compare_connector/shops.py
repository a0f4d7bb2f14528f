"""Choosing shops and perks by name, and reading a link's card."""

from collections.abc import Sequence

from mcp_core import Call, Card, Shop, bad_request, notice
from mcp_core.errors import BadArgument
from mcp_core.runtime import Runtime
from mcp_core.runtime.registry import installed_shop


def chosen_shops(runtime: Runtime, names: Sequence[str] | None) -> list[Shop]:
    shops = runtime.shops
    if names:
        apart = (word for name in names for word in ([name] if shops.find(name) else name.split()))
        chosen = list(dict.fromkeys(shops.named(name, "sources") for name in apart))
        if unable := next((shop for shop in chosen if not shop.search), None):
            raise unable.lacks("sources")
        return chosen
    if not (able := [shop for shop in shops.values() if shop.search]):
        raise bad_request("sources", notice("no_shops", "No marketplace that can be searched is installed."))
    return [shop for shop in able if not shop.only_when_named] or able


def mounted_perks(runtime: Runtime) -> list[str]:
    return [perk for shop in runtime.shops.values() for perk in shop.perks]


def is_installed_perk(perk: str) -> bool:
    """One setting serves all of a user's servers, so it may name the perk of a shop that this one has not mounted."""
    shop = installed_shop(perk.partition("_")[0])
    return shop is not None and perk in shop.perks


async def read_card(call: Call, shop: Shop, product: str, argument: str) -> Card:
    if shop.card is None:
        raise shop.lacks(argument)
    try:
        return await call.invoke(shop.card, product=product)
    except BadArgument as error:
        raise bad_request(argument, error.problem) from None
