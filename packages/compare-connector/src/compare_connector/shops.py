"""Choosing marketplaces by name or by link."""

from collections.abc import Sequence
from typing import cast

from mcp_core import Call, Card, RynokError, Source, bad_request
from mcp_core.runtime import Runtime


def chosen_shops(runtime: Runtime, names: Sequence[str] | None) -> list[Source]:
    shops = {name: runtime.sources[name] for name in runtime.shops}
    if not names:
        usual = [source for source in shops.values() if source.shop and not source.shop.only_when_named]
        if not shops:
            raise RynokError("bad_request", "sources: no marketplace is installed", next_step="Install a connector.")
        return usual or list(shops.values())
    wanted = dict.fromkeys(name for listed in names for name in listed.lower().replace(",", " ").split())
    if not wanted or any(name not in shops for name in wanted):
        raise bad_request("sources", f"choose among {', '.join(shops)}")
    return [shops[name] for name in wanted]


def shop_of_link(shops, text, argument):
    return (shops.link_in(text, argument) or [None])[0]


async def read_card(call: Call, shop: Source, product: str, argument: str) -> Card:
    try:
        return cast(Card, await call.invoke(call.runtime.operation(f"{shop.name}_card"), product=product))
    except RynokError as error:
        if error.code == "bad_request":
            raise bad_request(argument, getattr(error, "problem", error.message)) from None
        raise
