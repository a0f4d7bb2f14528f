"""Choosing marketplaces by name or by link."""

import re
from collections.abc import Sequence
from typing import cast

from mcp_core import Call, Card, RynokError, Source, bad_request
from mcp_core.links import link_host, on_domain
from mcp_core.runtime import Runtime


def chosen_shops(runtime: Runtime, names: Sequence[str] | None) -> list[Source]:
    shops = runtime.shops
    if not names:
        usual = [source for source in shops.values() if source.shop and not source.shop.only_when_named]
        if not shops:
            raise RynokError("bad_request", "sources: no marketplace is installed", next_step="Install a connector.")
        return usual or list(shops.values())
    wanted = dict.fromkeys(name for listed in names for name in listed.lower().replace(",", " ").split())
    if not wanted or any(name not in shops for name in wanted):
        raise bad_request("sources", f"choose among {', '.join(shops)}")
    return [shops[name] for name in wanted]


def shop_of_link(runtime: Runtime, text: str, argument: str) -> Source | None:
    """None for words. A name such as "node.js" is words; a link to a site that we cannot read is refused."""
    host = link_host(text)
    for source in runtime.shops.values():
        if host and source.shop and on_domain(host, source.shop.domains):
            return source
    if re.search(r"(?i)^www\.|\w://", text) or (host and f"{host}/" in text.lower()):
        raise bad_request(argument, f"give one product link, alone, from one of: {', '.join(runtime.shops)}")
    return None


async def read_card(call: Call, shop: Source, product: str, argument: str) -> Card:
    try:
        return cast(Card, await call.invoke(f"{shop.name}_card", {"product": product}))
    except RynokError as error:
        if error.code == "bad_request":
            raise bad_request(argument, error.message.removeprefix("product: ")) from None
        raise
