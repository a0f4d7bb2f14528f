"""What a page tells search engines about its product: schema.org markup, as JSON-LD or microdata.

Markup can be stale or false, so a caller that has the page's visible text should hold the two against each other.
"""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from mcp_core.models import Money
from mcp_core.parsing import count, dig, https_url, money, rating, text, text_at

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

Item = dict[str, Any]

PRODUCT_TYPES = {"Product", "ProductGroup", "IndividualProduct", "ProductModel"}
STOCK = {"instock": True, "limitedavailability": True, "outofstock": False, "soldout": False, "discontinued": False}
MOST_VARIANTS = 100  # with more offers than this, a "product" is a category
LONGEST_VALUE = 500


class MarkedOffer(NamedTuple):
    """One size, colour or seller. An `AggregateOffer` stands for `offer_count` of them, up to `high_price`."""

    price: Money | None
    high_price: Money | None
    currency: str | None
    in_stock: bool | None
    offer_count: int | None


class MarkedProduct(NamedTuple):
    name: str | None
    brand: str | None
    gtin: str | None
    mpn: str | None
    sku: str | None  # the shop's own code
    image: str | None
    rating: float | None
    review_count: int | None
    offers: tuple[MarkedOffer, ...]

    @property
    def in_stock(self) -> bool | None:
        states = {offer.in_stock for offer in self.offers}
        return True if True in states else False if states == {False} else None

    @property
    def prices(self) -> dict[str | None, list[Money]]:
        """By currency, lowest first. A sold-out variant's price counts only if all are sold out."""
        found: dict[str | None, set[Money]] = {}
        for offer in self.offers:
            if offer.price and (offer.in_stock is not False or self.in_stock is False):
                found.setdefault(offer.currency, set()).update(filter(None, (offer.price, offer.high_price)))
        return {currency: sorted(amounts) for currency, amounts in found.items()}

    @property
    def is_category(self) -> bool:
        return any((offer.offer_count or 0) > MOST_VARIANTS for offer in self.offers)


def page_product(page: "LexborHTMLParser") -> MarkedProduct | None:
    """The product that the page is about. Of several, it is the one that the heading names, or else none."""
    by_name: dict[str, MarkedProduct] = {}
    for product in marked_products(page):
        key = _words(product.name)
        by_name[key] = _merged(by_name[key], product) if key in by_name else product
    if len(by_name) > 1:
        heading = _words(text_at(page, "h1"))
        named = [name for name in by_name if name.strip() and name in heading]
        longest = max(named, key=len, default="")
        return by_name[longest] if named and all(name in longest for name in named) else None
    return next((product for product in by_name.values() if not product.is_category), None)


def marked_products(page: "LexborHTMLParser") -> list[MarkedProduct]:
    """Those of JSON-LD, then those of microdata. Related goods and the rows of a list are left out."""
    return [_product(item) for item in (*_json_ld(page), *_microdata(page)) if _is_product(item)]


def page_category(page: "LexborHTMLParser") -> str | None:
    """The last breadcrumb that is a link."""
    trails = (item for item in _json_ld(page) if item.get("@type") == "BreadcrumbList")
    linked = [crumb for trail in trails for crumb in _items(trail.get("itemListElement")) if crumb.get("item")]
    return _text(linked[-1], "name", "item.name") if linked else None


def schema_stock(product: Any) -> bool | None:
    """Whether a schema.org Product with one offer is in stock."""
    return _stock(dig(product, "offers"))


def _json_ld(page: "LexborHTMLParser") -> Iterator[Item]:
    for script in page.css('script[type*="ld+json" i]'):
        with suppress(ValueError, RecursionError):
            for top in _items(json.loads(script.text(), strict=False)):
                graph = [top, *_items(top.get("@graph"))]
                by_id = {str(item["@id"]): item for item in graph if "@id" in item}
                for item in (each for node in graph for each in (node, *_items(node.get("mainEntity")))):
                    offers = [by_id.get(str(offer.get("@id")), {}) | offer for offer in _items(item.get("offers"))]
                    yield item | {"offers": offers}


def _microdata(page: "LexborHTMLParser") -> list[Item]:
    scopes = page.css("[itemscope]")
    items: dict[int, Item] = {node.mem_id: {"@type": (node.attrs.get("itemtype") or "").split()} for node in scopes}
    owned = set()
    for node in page.css("[itemprop]"):
        owner = node.parent
        while owner is not None and owner.mem_id not in items:
            owner = owner.parent
        for name in (node.attrs.get("itemprop") or "").split() if owner is not None else ():
            assert owner is not None
            items[owner.mem_id].setdefault(name, []).append(items.get(node.mem_id) or _stated(node))
            if name != "mainEntity":
                owned.add(node.mem_id)
    return [item for key, item in items.items() if key not in owned]


def _stated(node: "LexborNode") -> str:
    link = node.attrs.get("href") if node.attrs.get("itemprop") not in ("name", "brand", "price") else None
    return node.attrs.get("content") or link or node.text()[:LONGEST_VALUE]


def _is_product(item: Item) -> bool:
    return any(str(kind).rpartition("/")[2] in PRODUCT_TYPES for kind in _listed(item.get("@type")))


def _product(item: Item) -> MarkedProduct:
    marks = next(iter(_items(item.get("aggregateRating"))), {})
    offers = (offer for each in (item, *_items(item.get("hasVariant"))) for offer in _items(each.get("offers")))
    return MarkedProduct(
        name=_text(item, "name"),
        brand=_text(item, "brand") or next((_text(brand, "name") for brand in _items(item.get("brand"))), None),
        gtin=_text(item, "gtin", "gtin13", "gtin14", "gtin12", "gtin8"),
        mpn=_text(item, "mpn"),
        sku=_text(item, "sku"),
        image=https_url(dig(item, "image.0.url", "image.url", "image.0", "image")),
        rating=rating(_first(marks, "ratingValue"), out_of=count(_first(marks, "bestRating")) or 5),
        review_count=count(_first(marks, "reviewCount")),
        offers=tuple(_offer(each) for offer in offers for each in _parts(offer)),
    )


def _parts(offer: Item) -> list[Item]:
    """An `AggregateOffer` may list its offers, which then share its currency."""
    inner = _items(offer.get("offers"))
    if not inner or (count(_first(offer, "offerCount")) or 0) > len(inner):
        return [offer]
    return [{"priceCurrency": offer.get("priceCurrency")} | each for each in inner]


def _offer(offer: Item) -> MarkedOffer:
    plain = (each for each in _items(offer.get("priceSpecification")) if not _is_conditional(each))
    priced = offer if _first(offer, "price", "lowPrice") else next(plain, offer)
    currency = _text(priced, "priceCurrency") or _text(offer, "priceCurrency")
    return MarkedOffer(
        price=money(_first(priced, "lowPrice", "price")),
        high_price=money(_first(offer, "highPrice")),
        currency=currency and currency.upper().replace("RUR", "RUB"),
        in_stock=_stock(offer),
        offer_count=count(_first(offer, "offerCount")),
    )


def _stock(offer: Any) -> bool | None:
    return STOCK.get((_text(offer, "availability") or "").rpartition("/")[2].lower())


def _is_conditional(specification: Item) -> bool:
    """A struck price, a member's price, an instalment or a price for each kilogram."""
    return any(map(specification.get, ("priceType", "validForMemberTier", "billingDuration", "referenceQuantity")))


def _merged(first: MarkedProduct, second: MarkedProduct) -> MarkedProduct:
    """One product given twice: the second fills the gaps of the first."""
    filled = MarkedProduct._make(ours or theirs for ours, theirs in zip(first, second, strict=True))
    return filled if first.prices or not second.prices else filled._replace(offers=second.offers)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _items(value: Any) -> list[Item]:
    return [each for each in _listed(value) if isinstance(each, dict)]


def _first(item: Item, *names: str) -> Any:
    return next((value for name in names if (value := dig(item, f"{name}.0", name))), None)


def _text(item: Item, *names: str) -> str | None:
    value = _first(item, *names)
    return text(html.unescape(value[:LONGEST_VALUE]) if isinstance(value, str) else value)


def _words(name: str | None) -> str:
    return " ".join(["", *re.findall(r"\w+", (name or "").lower()), ""])
