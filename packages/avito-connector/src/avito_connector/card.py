"""One ad, from the state that its page carries."""

from typing import Any, Literal

from pydantic import Field

from avito_connector.free_text import masked, month_of, standing
from avito_connector.prices import card_prices
from avito_connector.site import RESERVED, SITE, SOURCE, ad_id, ad_url
from mcp_core import FIRST_HIT, Card, Fetch, Probe, Result, drift, not_found, notice
from mcp_core.arguments import Product
from mcp_core.free_text.dates import day_of
from mcp_core.models import Condition
from mcp_core.notices import quoted
from mcp_core.parsing import Shape, count, description, dig, flag, https_url, json_after, rows, text

STATE = r"window\.__staticRouterHydrationData\s*=\s*JSON\.parse\("


class Item(Shape):
    id: str
    title: str


class Profile(Result):
    name: str | None = None  # an ad gives it only for a company
    type: Literal["private", "company"] | None = None
    url: str | None = None
    since: str | None = None
    ads: int | None = None
    replies: str | None = None
    badges: list[str] | None = None
    reviews_key: str | None = Field(default=None, exclude=True)


class AvitoCard(Card):
    date: str | None = None
    views: int | None = None
    delivery: bool | None = None
    seller_profile: Profile


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, ("buyerItem.item.title", "item.formattedPrice.string")))
async def card(fetch: Fetch, product: Product) -> AvitoCard:
    """One Avito ad: price, condition, description, attributes and seller. `region` is where the item is and
    `rating` is the seller's. A reserved or closed ad is not in stock."""
    number = ad_id(product)
    ad = await _read_ad(fetch, number)
    item, specs, profile = ad["item"], _specs(ad), _profile(ad)
    return AvitoCard(
        source="avito",
        id=number,
        title=masked(text(item["title"])),
        url=ad_url(number, item.get("url")),
        brand=dig(specs, "Производитель", "Бренд"),
        **card_prices(item),
        **_availability(ad),
        **standing(ad.get("rating")),
        seller=profile.name,
        condition=_condition(specs.get("Состояние")),
        gallery=[dig(sizes, "1280x960", "640x480") for sizes in rows(item, "imageUrls")],
        region=text(dig(item, "location.name")),
        description=description(dig(item, "descriptionHtml", "description"), mask=masked),
        specs=specs or None,
        date=day_of(item.get("sortFormatedDate")),
        views=count(dig(ad, "viewStat.totalViews")),
        delivery=flag(dig(item, "deliveryInfo.isDelivery")),
        seller_profile=profile,
    )


async def _read_ad(fetch: Fetch, number: str) -> Any:
    gone = notice("avito.no_ad", "Avito has no ad {id}: it was removed or never existed.", id=number)
    page = await fetch.get(f"{SITE}/{number}", follow=lambda url: number in url, missing=gone)
    loaded = dig(json_after(page.text, STATE), "loaderData")
    if isinstance(loaded, dict) and any(dig(entry, "type") == "notFound" for entry in loaded.values()):
        raise not_found(gone)
    ad = dig(loaded, "catalog-or-main-or-item.buyerItem")
    if dig(ad, "item") is None or Item.read(ad["item"]).id != number:
        raise drift(notice("avito.other_ad", "The page does not hold ad {id}.", id=number), ["buyerItem.item.id"])
    return ad


def _availability(ad: Any) -> dict[str, Any]:
    """`isActive` stays true while an ad is reserved."""
    if flag(ad.get("closedItem")) or flag(dig(ad, "item.isClosed")):
        closed, status = notice("avito.closed", "Closed: sold or withdrawn."), text(ad.get("closedItemStatus"))
        return {"in_stock": False, "note": closed.then(quoted(status) if status else None)}
    reserved = flag(dig(ad, "item.deliveryInfo.isReserved", "item.isReserved"))
    return {"in_stock": None if reserved is None else not reserved, "note": RESERVED if reserved else None}


def _specs(ad: Any) -> dict[str, str]:
    pairs = ((text(row.get("title")), text(row.get("description"))) for row in rows(ad, "paramsBlock.items"))
    return {name: value for name, value in pairs if name and value and "адрес" not in name.lower()}


def _condition(stated: str | None) -> Condition | None:
    if stated is None:
        return None
    return "new" if stated.lower().startswith("нов") else "used"


def _profile(ad: Any) -> Profile:
    """From `seller`, not `item.seller`, where the tenure's keys are swapped."""
    company = flag(dig(ad, "seller.isCompany"))
    link = https_url(dig(ad, "publicProfile.link"))
    badges = (text(badge.get("title")) for badge in rows(ad, "item.sellerBadgeBar.iconsBadges"))
    return Profile(
        name=text(dig(ad, "seller.name")) if company else None,
        type=None if company is None else "company" if company else "private",
        url=link and link.partition("?")[0],
        since=month_of(dig(ad, "seller.tenureSince")),
        ads=count(dig(ad, "publicProfile.summary")),
        replies=text(dig(ad, "seller.replyTimeText")),
        badges=[badge for badge in badges if badge] or None,
        reviews_key=text(dig(ad, "rating.userKey")),
    )
