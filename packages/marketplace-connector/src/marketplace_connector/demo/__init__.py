"""A fictional catalogue, served at the transport boundary so that the real parsers and ranking run on it."""

from marketplace_connector.demo import pages
from mcp_core.transport.scripted import ScriptedSites

DEMO_SOURCES = ("wb", "ozon", "yandex", "detmir")


def demo_sites() -> ScriptedSites:
    sites = ScriptedSites()
    sites.on(r"wildberries\.ru/__internal/u-search/", pages.wb_search)
    sites.on(r"wildberries\.ru/__internal/u-card/", pages.wb_cards)
    sites.on(r"wbbasket\.ru/api/v3/upstreams", pages.WB_BASKETS)
    sites.on(r"wbbasket\.ru/.*/card\.json", {})
    sites.on(r"wbbasket\.ru/.*/price-history\.json", pages.wb_history)
    sites.on(r"ozon\.ru/api/.*url=/search/", pages.ozon_search)
    sites.on(r"ozon\.ru/api/.*url=/product/\d+/ ", pages.ozon_card)
    sites.on(r"market\.yandex\.ru/search", pages.yandex_search)
    sites.on(r"market\.yandex\.ru/card/x/\d+ ", pages.yandex_card)
    sites.on(r"detmir\.ru/search/", pages.detmir_search)
    sites.on(r"detmir\.ru/v2/products/", pages.detmir_card)
    return sites
