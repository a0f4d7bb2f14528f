"""What a search row and a seller's offer have in common: the goods, and the terms of one seller."""

from typing import Any

from pydantic import Field

from mcp_core import notice
from mcp_core.delivery import days_promised, days_until
from mcp_core.models import Identity
from mcp_core.notices import sentences
from mcp_core.parsing import Shape, dig, flag, https_url, money, rating, rows, text

PLACEHOLDER_FEE = 1  # stands in search rows for deliveries whose offers name no fee
NAMING = ("source", "title", "url", "brand", "image", "identity")  # what `goods_fields` gives
MAKERS_NUMBER = "Артикул производителя"
SHOP_ONLY = notice("megamarket.shop_only", "Collect in a shop only.")
SHOWCASE = notice("megamarket.showcase", "Marked as a showcase offer.")


class Goods(Shape):
    goods_id: str = Field(pattern=r"^\d+(_\d+)?$")  # in search, with the seller's id after it
    title: str

    @property
    def id(self) -> str:
        return self.goods_id.partition("_")[0]


def goods_fields(goods: Any) -> dict[str, Any]:
    numbers = (text(spec.get("value")) for spec in rows(goods, "attributes") if spec.get("title") == MAKERS_NUMBER)
    return {
        "source": "megamarket",
        "title": text(dig(goods, "title")),
        "url": https_url(dig(goods, "webUrl")),
        "brand": text(dig(goods, "brand")),
        "image": https_url(dig(goods, "titleImage", "images.0")),
        "identity": Identity(part_number=next(numbers, None), category=text(dig(goods, "categoryId"))),
    }


def terms_fields(offer: Any) -> dict[str, Any]:
    """Bonuses are points paid later, so they never touch the price."""
    ways = rows(offer, "deliveryPossibilities")
    delivered = [way for way in ways if way.get("code") != "CNC"]
    fee = min((money(way.get("amount")) or 0 for way in delivered), default=0)
    shop_only = ways and not delivered
    return {
        "price": money(dig(offer, "finalPrice")),
        "old_price": money(dig(offer, "oldPrice")),
        "seller": text(dig(offer, "merchantName")),
        "delivery_days": _days(offer, delivered),
        "seller_rating": rating(dig(offer, "merchantSummaryRating")),
        "delivery_fee": fee if fee > PLACEHOLDER_FEE else None,
        "note": sentences([SHOP_ONLY if shop_only else None, SHOWCASE if flag(dig(offer, "isShowcase")) else None]),
    }


def _days(offer: Any, delivered: list[dict[str, Any]]) -> int | None:
    """A search row has one date in words, which may be that of collecting it in a shop."""
    dated = [days for way in delivered if (days := days_until(way.get("date"))) is not None]
    is_delivery = len(delivered) == len(rows(offer, "deliveryPossibilities"))
    return min(dated, default=days_promised(dig(offer, "calculatedDeliveryDate")) if is_delivery else None)
