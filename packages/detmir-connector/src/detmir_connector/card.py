"""One product, and the shops that have it."""

from typing import Annotated, Any

from pydantic import Field

from detmir_connector.products import DetmirOffer, offer_fields
from detmir_connector.regions import CODES, region_of
from detmir_connector.site import DOMAINS, SOURCE, api
from mcp_core import FIRST_HIT, Card, Fetch, Notice, Probe, Result, Variant, drift, notice
from mcp_core.arguments import City, Product
from mcp_core.links import find_id
from mcp_core.parsing import Shape, description, dig, joined, list_at, rows, spec_table, text

ID = r"[1-9]\d{0,11}"
LEVELS = ("HIGH", "MEDIUM", "LOW", "LAST")
MOST_STORES = 30
NO_STORES = notice("detmir.no_stores", "Could not read the list of shops.")


class Delivery(Shape):
    stores: list[dict[str, Any]]


class Store(Result):
    title: str | None
    address: str | None
    stock: str
    collect_today: bool | None


class DetmirCard(Card, DetmirOffer):
    article: str | None = None
    barcodes: str | None = None
    seller_inn: str | None = None
    store_count: int | None = None
    stores: list[Store] | None = None


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, ("item.title", "item.price.price", "item.isAvailableOnline")))
async def card(
    fetch: Fetch,
    product: Product,
    city: City = None,
    stores: Annotated[bool, Field(description="Also list the shops that have it, with addresses")] = False,
) -> DetmirCard:
    """One Detsky Mir product: price, specs, variants, and stock online and in shops. `store_count` covers the
    city's whole province. `conditional_price` needs the promo code in `note`."""
    number, region = find_id(product, DOMAINS, bare=ID, path=rf"/product/index/id/({ID})(?:/|$)"), region_of(city)
    missing = notice("detmir.no_product", "Detsky Mir has no product {id}.", id=number)
    item = dig(await api(fetch, f"v2/products/{number}", {"withregion": CODES[region]}, {}, missing=missing), "item")
    fields, warnings = offer_fields(item), list[Notice]()
    if fields["id"] != number:
        raise drift(notice("detmir.other_product", "The site answered with another product."), ["item.id"])
    shops = await fetch.optional(_stores(fetch, number, region), NO_STORES, warnings) if stores else None
    if shops and len(shops) > MOST_STORES:
        warnings.append(
            notice("detmir.some_stores", "Shops listed: {shown} of {total}.", shown=MOST_STORES, total=len(shops))
        )
    codes = dig(item, "available.offline.stores")
    return DetmirCard(
        **fields,
        article=fields["identity"].part_number,
        barcodes=joined(*fields["identity"].barcodes, by=", "),
        seller_inn=text(dig(item, "vendor.inn")),
        store_count=len(codes) if isinstance(codes, list) else None,
        stores=shops and shops[:MOST_STORES],
        description=description(item.get("description")),
        gallery=[picture.get("web") for picture in rows(item, "pictures")],
        specs=_specs(item) or None,
        variants=_variants(item) or None,
        region=region,
        warnings=warnings,
    )


async def _stores(fetch: Fetch, number: str, region: str) -> list[Store]:
    """Those in the city itself first, then the best stocked. Pick-up points and empty shops are left out."""
    path, filters = f"v4/products/{number}/delivery", {"region.iso": CODES[region]}
    places = Delivery.read(await api(fetch, path, filters, {}, missing=None)).stores
    stores = [
        Store(
            title=text(dig(place, "store.title")),
            address=text(dig(place, "store.address")),
            stock=level.lower(),
            collect_today={"all_today": True, "all": False}.get(str(place.get("availability"))),
        )
        for level in LEVELS
        for place in places
        if dig(place, "store.type") == "store" and dig(place, "products.0.slvl") == level
    ]
    return sorted(stores, key=lambda store: region not in (store.address or ""))


def _specs(item: Any) -> dict[str, str]:
    pairs = (
        (text(row.get("title")), joined(*(dig(value, "title", "id") for value in rows(row, "values")), by=", "))
        for row in rows(item, "attributes")
    )
    return spec_table(pairs)


def _variants(item: Any) -> list[Variant]:
    choices = [choice for axis in rows(item, "group.matrix") for choice in rows(axis, "values")]

    def label(sibling: Any) -> str | None:
        return joined(*(c.get("label") for c in choices if sibling in list_at(c, "includedProductIds")), by=", ")

    return [Variant(id=text(sibling), title=label(sibling)) for sibling in list_at(item, "group.products")]
