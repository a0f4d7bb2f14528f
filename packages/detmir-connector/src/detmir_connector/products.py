"""The product object, which is the same in search, categories and cards."""

from typing import Any

from pydantic import Field

from detmir_connector.site import SITE
from mcp_core import Notice, Offer, notice
from mcp_core.models import Identity, Money
from mcp_core.notices import sentences
from mcp_core.parsing import Shape, count, dig, flag, https_url, money, rating, rows, text


class Named(Shape):
    id: str = Field(pattern=r"^[0-9]+$")
    title: str


class Meta(Shape):
    length: int
    offset: Any = None
    limit: Any = None
    category: Any = None


class Products(Shape):
    items: list[dict[str, Any]]
    meta: Meta


class DetmirOffer(Offer):
    available_online: bool | None = None
    available_offline: bool | None = None  # in the region's shops


def offer_fields(item: Any) -> dict[str, Any]:
    """`availability` and `available.online` look the same for goods that cannot be ordered, so flags decide."""
    named = Named.read(item)
    online, offline = flag(item.get("isAvailableOnline")), flag(item.get("isAvailableOffline"))
    sold_out = item.get("isOutOfStock") is True or (online is False and offline is False)
    reviews, minimum = count(item.get("review_count")), count(item.get("min_order_quantity"))
    voucher = item.get("priceWithBestVoucher")
    in_shops = notice("detmir.only_in_shops", "Sold only in shops.") if offline and online is False else None
    return {
        "source": "detmir",
        "id": named.id,
        "title": text(named.title),
        "url": f"{SITE}/product/index/id/{named.id}/",
        "brand": text(dig(item, "brands.0.title")),
        "price": _roubles(item.get("price")),
        "old_price": _roubles(item.get("old_price")),
        "conditional_price": money(dig(voucher, "sale")),
        "price_condition": "promo_code",
        "in_stock": False if sold_out else online or offline or None,
        "available_online": online,
        "available_offline": offline,
        "rating": rating(item.get("rating")),
        "review_count": reviews,
        "seller": "Детский мир" if item.get("is_from_marketplace") is False else text(dig(item, "vendor.title")),
        "min_order": minimum if minimum and minimum > 1 else None,
        "note": sentences([_promo_code(voucher), in_shops]),
        "image": https_url(dig(item, "pictures.0.web")),
        "identity": _identity(item),
    }


def offer_of(item: Any) -> Offer:
    return DetmirOffer(**offer_fields(item))


def _identity(item: Any) -> Identity:
    codes, kinds = item.get("bar_codes"), rows(item, "categories_for_data_layer")
    return Identity(
        part_number=text(item.get("article")),
        barcodes=tuple(filter(None, map(text, codes))) if isinstance(codes, list) else (),
        category=text(kinds[-1].get("name")) if kinds else None,  # the narrowest
    )


def _promo_code(voucher: Any) -> Notice | None:
    if dig(voucher, "personalPromoCode"):
        return notice("detmir.personal_code", "The promo code is a personal one.")
    code = text(dig(voucher, "promoCodeText"))
    return notice("detmir.promo_code", "Promo code: {code}.", code=code) if code else None


def _roubles(amount: Any) -> Money | None:
    return money(dig(amount, "price")) if dig(amount, "currency") in ("RUB", None) else None
