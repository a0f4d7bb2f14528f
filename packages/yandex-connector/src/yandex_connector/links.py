"""From whatever a user pastes to the product id, the `oskuId`."""

import re

from mcp_core import Fetch, RynokError, bad_request, notice
from mcp_core.links import find_id, parse_link
from mcp_core.parsing import text
from yandex_connector.page_data import ACCEPT, open_page
from yandex_connector.search import snippets
from yandex_connector.site import DOMAINS, SITE, in_catalogue

ID = r"[1-9]\d{0,14}"
CARD_PATH = rf"/card/[^/]+/({ID})(?:/[a-z-]+)?/?$"
OLD_PATH = rf"(?i)/product(?:--([\w-]{{1,300}}))?/({ID})(?:/[a-z-]+)?/?"
SHARE_PATH = r"/(?:cc|CC)/([A-Za-z0-9_-]{1,40})/?"
NEW_LINK = notice("yandex.new_link", "Open the product on Yandex Market and give its /card/ link, or search by name.")


async def product_of(fetch: Fetch, product: str) -> tuple[str, str | None]:
    """The product's id, and that of one seller's offer if the link names one."""
    offer_id = None
    if not product.isdecimal():
        link = parse_link(product, DOMAINS)
        if shared := re.fullmatch(SHARE_PATH, link.path):
            product = await fetch.remember(("share", shared[1]), lambda: _target_of(fetch, shared[1]))
            link = parse_link(product, DOMAINS)
        offer_id = link.query.get("do-waremd5")
        if old := re.fullmatch(OLD_PATH, link.path):
            return await _find_by_slug(fetch, old[1], old[2], link.query.get("sku")), offer_id
    return find_id(product, DOMAINS, bare=ID, path=CARD_PATH), offer_id


async def _target_of(fetch: Fetch, code: str) -> str:
    url, missing = f"{SITE}/cc/{code}", notice("yandex.no_share_link", "Yandex Market does not know this share link.")
    answer = await fetch.get(url, headers=ACCEPT, follow=in_catalogue, allow=range(301, 309), missing=missing)
    return answer.location or answer.url


async def _find_by_slug(fetch: Fetch, slug: str | None, model: str, sku: str | None) -> str:
    """Old links no longer open, and their number is that of a family of products."""
    if not slug:
        raise bad_request("product", notice("yandex.old_link", "Links of this old form no longer open."), NEW_LINK)
    page = await open_page(fetch, f"{SITE}/search", {"text": slug.lower().replace("-", " ")})
    family = [row for row in snippets(page) if text(row.get("modelId")) == model]
    found = {str(row["oskuId"]) for row in family if sku in (None, text(row.get("marketSku")))}
    if len(found) != 1:
        message = notice("yandex.old_link_lost", "This old link does not lead to one product any more.")
        raise RynokError("not_found", message, next_step=NEW_LINK)
    return found.pop()
