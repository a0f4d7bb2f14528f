"""Who sells a product: the seller on its card, and the others."""

import re
from datetime import date
from typing import Any

from pydantic import Field

from mcp_core import Fetch, Offer, Offers, notice
from mcp_core.arguments import Product
from mcp_core.delivery import days_promised
from mcp_core.parsing import Shape, count, dig, https_url, rating, rows, text
from ozon_connector.site import ORIGINAL, SOURCE, roubles, sku_of, url_of
from ozon_connector.widgets import WidgetPage, open_page, rich_text


class Seller(Shape):
    sku: str = Field(pattern=r"^\d+$")
    id: Any = None
    name: Any = None
    credentials: Any = None
    price: Any = None
    rating: Any = None  # the product's, not the seller's
    advantages: Any = None
    cover_image: Any = None


class Sellers(Shape):
    sellers: list[Seller]


class SellerOffer(Offer):
    seller_id: str | None = None
    seller_legal_name: str | None = None
    delivery: str | None = None


@SOURCE.operation()
async def offers(fetch: Fetch, product: Product) -> Offers:
    """Other Ozon sellers of a product, cheapest first, at Ozon-card prices. Rows have no titles and Ozon groups
    them loosely: read a row's ozon_card for its ordinary price, customs duty and to see that it is the same thing."""
    sku = await sku_of(fetch, product)
    params = {"product_id": sku, "sort": "price"}
    missing = notice("ozon.no_sellers", "Ozon lists no other sellers of {sku}.", sku=sku)
    page = await open_page(fetch, "/modal/otherOffersFromSellers", params, missing=missing)
    states = list(page.states("webSellerList").values())
    if not states:
        raise page.unreadable("sellers")
    sellers = [seller for state in states if state != {} for seller in Sellers.read(state).sellers]
    return Offers(items=[_offer(seller, page.today) for seller in sellers], region=page.region)


def seller_fields(page: WidgetPage) -> dict[str, Any]:
    seller = page.widget("webCurrentSeller")
    facts = {text(dig(fact, "title.text")): fact for fact in rows(seller, "trustFactors")}
    about = [line for row in rows(facts.get("О магазине"), "tooltip.subtitle") if (line := text(row.get("content")))]
    numbers = (re.fullmatch(r"(?:ОГРН(?:ИП)? - )?(\d{13}|\d{15})", line) for line in about)
    short_name = dig(seller, "sellerCell.centerBlock.title.text")  # cut near 20 characters
    return {
        "seller": text(dig(page.widget("webStickyProducts"), "seller.name") or short_name),
        "seller_id": text(dig(seller, "header.badge.subscribed.common.action.params.sellerId")),
        "seller_rating": rating(dig(seller, "rating.title.text")),
        "seller_orders": text(dig(facts.get("Заказы"), "badge.text")),
        "seller_legal_name": about[0] if about and not about[0].startswith(("ОГРН", "Адрес", "Режим")) else None,
        "seller_ogrn": next((found[1] for found in numbers if found), None),
    }


def is_original(page: WidgetPage) -> bool | None:
    """The badge as the card shows it. The widget's `params` have the word too, but they are only settings."""
    caption = rich_text(page.widget("webBrand"), "content.description.content.text") or ""
    return True if ORIGINAL in caption.split() else None


def _offer(seller: Seller, today: date) -> SellerOffer:
    terms = next((row for row in rows(seller.advantages) if row.get("key") == "delivery"), None)
    delivery = rich_text(terms, "contentRs.headRs")
    return SellerOffer(
        source="ozon",
        id=seller.sku,
        title=None,
        url=url_of(seller.sku),
        conditional_price=roubles(dig(seller.price, "cardPrice.price")),
        price_condition="card",
        rating=rating(dig(seller.rating, "totalScore")),
        review_count=count(dig(seller.rating, "reviewsCount")),
        seller=text(seller.name),
        seller_id=text(seller.id),
        seller_legal_name=text(dig(seller.credentials, "0")),
        delivery=delivery,
        delivery_days=days_promised(delivery, today),
        image=https_url(seller.cover_image),
    )
