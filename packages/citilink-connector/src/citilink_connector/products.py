"""The product object, which is the same in GraphQL and in a card page's state."""

from typing import Any

from citilink_connector.site import product_url
from mcp_core.models import Identity
from mcp_core.parsing import Shape, count, dig, flag, money, rating, text

FIELDS = """id name slug isAvailable isDiscount multiplicity rating counters { opinions } brand { name }
category { id } searchDescription price { current old club clubPriceViewType }"""


class Price(Shape):
    current: str | None
    old: Any = None
    club: Any = None
    club_price_view_type: Any = None


class Item(Shape):
    id: str
    name: str
    price: Price | None


def offer_fields(product: Any) -> dict[str, Any]:
    item = Item.read(product)
    price = item.price or Price(current=None)
    smallest_order = count(product.get("multiplicity")) or 1
    return {
        **listing_fields(item.id, product.get("slug"), marked_down=flag(product.get("isDiscount"))),
        "title": text(item.name),
        "brand": text(dig(product, "brand.name")),
        "price": money(price.current),
        "old_price": money(price.old),
        "conditional_price": None if price.club_price_view_type in (None, "SKIP") else money(price.club),
        "price_condition": "club",
        "in_stock": flag(product.get("isAvailable")),
        "rating": rating(product.get("rating")),
        "review_count": count(dig(product, "counters.opinions")),
        "min_order": smallest_order if smallest_order > 1 else None,
        "identity": Identity(
            part_number=text(product.get("searchDescription")),
            category=text(dig(product, "category.id")),
            cluster=text(product.get("originalProductId")) or item.id,  # a marked-down unit's is the new one's
        ),
    }


def listing_fields(number: str, slug: object, *, marked_down: bool | None = None) -> dict[str, Any]:
    """A marked-down unit is used or damaged, and its id starts with M."""
    condition = "used" if marked_down or number.startswith("M") else None
    return {"source": "citilink", "id": number, "url": product_url(number, slug), "condition": condition}
