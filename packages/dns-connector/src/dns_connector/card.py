"""One product: its page, and the two JSON calls that add to it."""

import re
from typing import Any

from dns_connector.cities import in_city, region_of
from dns_connector.prices import States, priced, sale_fields, stock_in
from dns_connector.site import GUID, PRODUCT_PATH, SITE, SOURCE, URL_ID, ajax_headers, is_catalogue, product_key, url_id
from mcp_core import FIRST_HIT, Card, Fetch, Notice, Offer, Probe, Response, drift, not_found, notice
from mcp_core.arguments import City, Product
from mcp_core.markup import schema_stock
from mcp_core.parsing import (
    attribute_at,
    count,
    description,
    dig,
    list_at,
    rating,
    rows,
    spec_table,
    text,
    text_at,
)

TOP, TITLE = ".product-card-top", "h1.product-card-top__title"
NO_SUMMARY = notice("dns.no_summary", "Could not read the stock, brand and description.")
NO_SPECS = notice("dns.no_specs", "Could not read the full specs.")


class DnsCard(Card):
    code: str | None = None
    warranty_months: int | None = None


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, (".product-card-top__title", "states[].data.price.current")))
async def card(fetch: Fetch, product: Product, city: City = None) -> DnsCard:
    """One DNS product, by link, id or the shop's code: price, stock, specs and warranty. `conditional_price` is
    for paying online. Discontinued goods have no price. `rating` may pool several models."""
    key, warnings = product_key(product), list[Notice]()
    async with fetch.action():
        page = await in_city(fetch, await open_product(fetch, key), city, warnings)
        [offer] = await priced(fetch, page, offers_on_card, warnings)
        region = await region_of(fetch, page, warnings)
        summary, details = await _extras(fetch, page, warnings)
    added = {
        "brand": text(dig(summary, "brand.name")),
        "in_stock": schema_stock(summary) if offer.in_stock is None else offer.in_stock,
        "review_count": offer.review_count or count(dig(summary, "aggregateRating.reviewCount")),
        "gallery": list_at(summary, "image"),
    }
    return DnsCard(
        **dict(offer) | added,
        region=region,
        warnings=warnings,
        description=description(dig(summary, "description")),
        specs=_key_specs(page) | _full_specs(details) or None,
        code=_code(page),
        warranty_months=count(dig(details, "monthWarranty")) or None,
    )


async def open_product(fetch: Fetch, key: str) -> Response:
    """A code is searched for, which redirects to its card; a list instead means that there is no such code."""
    absent, by_code = notice("dns.no_product", "DNS has no product {id}.", id=key), not re.fullmatch(URL_ID, key)
    url = f"{SITE}/search/?q={key}" if by_code else f"{SITE}/product/{key}/"
    page = await fetch.get(url, follow=is_catalogue, missing=absent)
    is_list = page.html.css_first(".empty-search-results, .catalog-product") is not None
    if page.title.startswith("Страница не найдена") or (by_code and is_list and not text_at(page.html, TITLE)):
        raise not_found(absent)
    [offer] = offers_on_card(page, {})
    if key not in (offer.id, _code(page)):
        raise not_found(absent.then(notice("dns.replaced", "It offers another product instead.")))
    return page


def product_guid(page: Response) -> str | None:
    guid = attribute_at(page.html, "[data-product-card]", "data-product-card")
    return guid if guid and re.fullmatch(GUID, guid) else None


def offers_on_card(page: Response, states: States) -> list[Offer]:
    html, guid, address = page.html, product_guid(page), re.match(PRODUCT_PATH, page.path)
    title = text_at(html, TITLE)
    if not title or not address:
        raise drift(notice("dns.not_a_card", "The page is not a product's card."), [".product-card-top__title"])
    number = url_id(guid) if guid else address[1]
    offer = Offer(
        source="dns",
        id=number,
        title=title,
        url=f"{SITE}/product/{number}/",
        **sale_fields(html.css_first(_own(".product-buy")), states, stock_in(text_at(html, _own(".order-avail-wrap")))),
        rating=rating(text_at(html, f"{TOP}__rating span")),
        review_count=count(text_at(html, f"{TOP}__rating", deep=False)),
        seller=text_at(html, f"{TOP}__seller-name"),
    )
    return [offer]


def _own(selector: str) -> str:
    """Only in the top block or beside the title: the sliders further down use the same classes."""
    return f"{TOP} {selector}, {TITLE} ~ {selector}"


def _code(page: Response) -> str | None:
    in_title = re.search(r"\| (\d+)\.?$", page.title)
    return text_at(page.html, f"{TOP}__code", deep=False) or (in_title[1] if in_title else None)


async def _extras(fetch: Fetch, page: Response, warnings: list[Notice]) -> tuple[Any, Any]:
    async def read(path: str) -> Any:
        return dig((await fetch.get(SITE + path, headers=ajax_headers(page), follow_up=True)).json(), "data")

    if (guid := product_guid(page)) is None:
        warnings.append(NO_SUMMARY.then(NO_SPECS))
        return None, None
    summary = await fetch.optional(read(f"/product/microdata/{guid}/"), NO_SUMMARY, warnings)
    return summary, await fetch.details(read(f"/pwa/pwa/get-product/?id={guid}"), NO_SPECS, warnings)


def _key_specs(page: Response) -> dict[str, str]:
    item = f"{TOP}__specs-item"
    return spec_table((text_at(row, f"{item}-title"), text_at(row, f"{item}-content")) for row in page.html.css(item))


def _full_specs(details: Any) -> dict[str, str]:
    groups = dig(details, "characteristics")
    specs = [row for group in groups.values() for row in rows(group)] if isinstance(groups, dict) else []
    return spec_table((row.get("title"), row.get("value")) for row in specs)
