"""Choosing shops and perks by name, and reading a link's card."""

from collections.abc import Sequence

from compare_connector.source import settings_of
from mcp_core import Call, Card, RynokError, Shop, bad_request, not_found, notice
from mcp_core.errors import BadArgument
from mcp_core.runtime import Runtime


def chosen_shops(runtime: Runtime, names: Sequence[str] | None) -> list[Shop]:
    shops = runtime.shops
    if names:
        apart = (word for name in names for word in ([name] if shops.find(name) else name.split()))
        chosen = list(dict.fromkeys(shops.named(name, "sources") for name in apart))
        if unable := next((shop for shop in chosen if not shop.search), None):
            raise unable.lacks("sources")
        return chosen
    if not (usual := usual_shops(runtime)):
        raise bad_request("sources", notice("no_shops", "No marketplace that can be searched is installed."))
    return usual


def usual_shops(runtime: Runtime) -> list[Shop]:
    """COMPARE_SOURCES serves all of a user's servers, so it counts only where one of its shops is mounted."""
    able = [shop for shop in runtime.shops.values() if shop.search]
    listed = [shop for shop in able if shop.name in settings_of(runtime).sources]
    return listed or [shop for shop in able if not shop.only_when_named] or able


def mounted_perks(runtime: Runtime) -> list[str]:
    return [perk for shop in runtime.shops.values() for perk in shop.perks]


async def read_card(call: Call, shop: Shop, product: str, argument: str) -> Card:
    if shop.card is None:
        raise shop.lacks(argument)
    try:
        return await call.invoke(shop.card, product=product)
    except BadArgument as error:
        raise bad_request(argument, error.problem) from None


async def read_cards(call: Call, shop: Shop, products: Sequence[str]) -> list[Card | RynokError]:
    """A brief card or an error for each product, from one request."""
    assert shop.cards
    try:
        found = await call.invoke(shop.cards, products=list(products))
    except RynokError as error:
        return [error] * len(products)
    gone = notice("no_card", "{shop} does not know this product, or has delisted it.", shop=shop.title)
    return [card or not_found(gone) for card in found.each]
