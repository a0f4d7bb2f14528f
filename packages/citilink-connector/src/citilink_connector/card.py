"""One product."""

from typing import Any

from citilink_connector.graphql import VIEWER, ask, city_cookie, product_from, region_in
from citilink_connector.pages import API_CHANGED, card_page
from citilink_connector.products import FIELDS, offer_fields
from citilink_connector.site import SOURCE, product_of, product_url
from mcp_core import FIRST_HIT, Card, Fetch, Notice, Probe, RynokError, drift, notice
from mcp_core.arguments import City, Product
from mcp_core.parsing import dig, joined, rows, text
from mcp_core.transport.paging import require_prices

CARD = f"""query($id: String!) {{ {VIEWER} product(filter: {{id: $id}}) {{ {FIELDS} originalProductId
stock {{ countInStores }} propertiesGroup {{ name properties {{ name value measure }} }} }} }}"""
NO_SPECS = notice("citilink.no_specs", "Could not read the specs.")


class CitilinkCard(Card):
    part_number: str | None
    in_stores: str | None  # may be ">50"; with "0" the product can still be ordered
    new_product_id: str | None  # of which a marked-down unit is a copy


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, ("product.name", "product.price.current")))
async def card(fetch: Fetch, product: Product, city: City = None) -> Card:
    """One Citilink product: price, stock and specs. The price is per unit, so mind `min_order`;
    `conditional_price` needs the Citilink club. With `in_stores` "0" it can still be ordered."""
    number, slug = product_of(product)
    warnings: list[Notice] = []
    cookies = await city_cookie(fetch, city, warnings)
    try:
        return _card(await ask(fetch, CARD, {"id": number}, cookies), number, warnings)
    except RynokError as error:
        if error.code != "parser_drift":
            raise
        if (url := product_url(number, slug)) is None:
            error.next_step = notice(
                "citilink.full_link", "Give the product's full link, so that its page can be read."
            )
            raise
    shown = await card_page(fetch, number, url, cookies)
    warnings += [API_CHANGED] if fetch.call.brief else [API_CHANGED, NO_SPECS]
    return shown.model_copy(update={"warnings": [*warnings, *shown.warnings]})


def _card(answer: Any, number: str, warnings: list[Notice]) -> CitilinkCard:
    product = product_from(answer, number)
    found = CitilinkCard(
        **offer_fields(product),
        region=region_in(answer),
        warnings=warnings,
        specs=_specs(product) or None,
        part_number=text(product.get("searchDescription")),
        in_stores=text(dig(product, "stock.countInStores")),
        new_product_id=text(product.get("originalProductId")),
    )
    if found.id != number:
        raise drift(notice("citilink.other_product", "The site answered with another product."), ["product.id"])
    require_prices([found])
    return found


def _specs(product: Any) -> dict[str, str]:
    properties = (row for group in rows(product, "propertiesGroup") for row in rows(group, "properties"))
    pairs = ((text(row.get("name")), text(row.get("value")), row.get("measure")) for row in properties)
    return {name: joined(value, unit) or value for name, value, unit in pairs if name and value}
