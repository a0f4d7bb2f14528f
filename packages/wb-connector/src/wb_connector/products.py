"""The product object, which is the same in search and in cards."""

import asyncio
import math
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Any

from pydantic import StrictInt

from mcp_core import Fetch, Offer, RynokError
from mcp_core.models import Money
from mcp_core.parsing import Shape, count, dig, joined, money, rating, rows, text
from wb_connector.basket import Baskets, baskets, folder_of
from wb_connector.site import SITE, STATIC

TRIMMINGS_TTL, WALLET_TTL = 30, 3600
TRIMMINGS_WAIT = 3


class Price(Shape):
    product: StrictInt
    basic: Any = None
    logistics: Any = None


class Size(Shape):
    price: Price | None = None  # absent when that size is sold out
    name: Any = None
    orig_name: Any = None

    @property
    def label(self) -> str | None:
        names = dict.fromkeys(text(name) for name in (self.name, self.orig_name) if name != "0")
        return joined(*names, by=" / ")


class Item(Shape):
    id: int
    name: str
    sizes: list[Size]
    root: Any = None
    brand: Any = None
    total_quantity: Any = None
    review_rating: Any = None
    feedbacks: Any = None
    supplier: Any = None
    supplier_id: Any = None
    supplier_rating: Any = None
    colors: Any = None


class Items(Shape):
    products: list[Item]
    total: Any = None


@dataclass(frozen=True)
class Trimmings:
    """Photos and the wallet price come from separate files, and an offer is whole without them."""

    baskets: Baskets
    wallet_percent: Money | None
    wallet_up_to: Money | None

    def wallet_price(self, price: Money | None) -> int | None:
        if price and self.wallet_percent and self.wallet_up_to and price <= self.wallet_up_to:
            return math.floor(price * (100 - self.wallet_percent) / 100)
        return None


async def trimmings(fetch: Fetch) -> Trimmings:
    """A file that was read is kept for long, and the lack of one only briefly."""

    async def quietly(work: Awaitable[Any]) -> Any:
        try:
            return await asyncio.wait_for(work, TRIMMINGS_WAIT)
        except (RynokError, TimeoutError):
            return None

    async def read() -> Trimmings:
        wallet = fetch.remember("wallet", lambda: _wallet_terms(fetch), WALLET_TTL)
        known, terms = await asyncio.gather(quietly(baskets(fetch)), quietly(wallet))
        return Trimmings(known or [], *(terms or (None, None)))

    return await fetch.remember("trimmings", read, TRIMMINGS_TTL)


async def _wallet_terms(fetch: Fetch) -> tuple[Money | None, Money | None]:
    """The discount in percent, and the price above which the site does not show it."""
    payment = (await fetch.get(f"{STATIC}/vol1/global-payment/default-payment.json")).json()
    front = (await fetch.get(f"{STATIC}/vol0/data/settings-front.json")).json()
    wallets = rows(payment, "data") if dig(payment, "state") == 0 else []
    wallet = next((w for w in wallets if w.get("wc_type") == "Незалогиненный кошелёк" and w.get("is_active")), None)
    percent = money(dig(wallet, "discount_value"))
    return percent if percent and percent < 50 else None, money(dig(front, "variables.wlt1DiscountDisplayMaxPrice"))


def offer_fields(item: Item, extras: Trimmings) -> dict[str, Any]:
    """The first size may be unpriced while another sells, so the price is that of the cheapest size on sale."""
    prices = [size.price for size in item.sizes if size.price and size.price.product > 0]
    lowest = min(prices, key=lambda price: price.product, default=None)
    price = money(lowest.product, minor=True) if lowest else None
    wallet_price = extras.wallet_price(price)
    reviews, folder = count(item.feedbacks), folder_of(item.id, extras.baskets)
    return {
        "source": "wb",
        "id": str(item.id),
        "title": text(item.name),
        "url": f"{SITE}/catalog/{item.id}/detail.aspx",
        "brand": text(item.brand),
        "price": price,
        "conditional_price": wallet_price,
        "price_condition": "wallet" if wallet_price else None,
        "old_price": lowest and money(lowest.basic, minor=True),
        "delivery_fee": lowest and money(lowest.logistics, minor=True),
        "in_stock": False if item.total_quantity == 0 else True if price else None,
        "rating": rating(item.review_rating) if reviews else None,
        "review_count": reviews,
        "seller": text(item.supplier),
        "note": "The price depends on the size." if len({p.product for p in prices}) > 1 else None,
        "colour": joined(*(colour.get("name") for colour in rows(item.colors)), by=", ") if item.colors else None,
        "image": folder and f"{folder}/images/big/1.webp",
    }


def offer_of(item: Item, extras: Trimmings) -> Offer:
    return Offer(**offer_fields(item, extras))
