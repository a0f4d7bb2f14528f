"""A product and its sellers. The site's card has no price: that is in the offers."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BeforeValidator

from mcp_core import FIRST_HIT, Card, Fetch, Notice, Offer, Offers, Probe, Reason, RynokError, drift, not_found, notice
from mcp_core.arguments import City, Product
from mcp_core.links import find_id
from mcp_core.models import Money
from mcp_core.parsing import Shape, description, dig, flag, iso_date, list_at, money, rows, spec_table, text
from megamarket_connector.offer_fields import NAMING, Goods, goods_fields, terms_fields
from megamarket_connector.site import DOMAINS, SOURCE, Place, api, place_of

ID = r"\d{9,15}(?:_\d{1,12})?"  # the product's, then perhaps a seller's
NO_TITLE = notice("megamarket.no_title", "Could not read the title and link.")

Fields = dict[str, Any]


class SellerOffer(Offer):
    seller_id: str | None = None
    legal_name: str | None = None
    inn: str | None = None
    ogrn: str | None = None
    earliest_delivery: str | None = None
    bonus: Money | None = None  # points for any way of paying
    bonus_up_to: Money | None = None


class MegamarketCard(Card, SellerOffer):
    offer_count: int


class SellerTerms(Shape):
    merchant_id: str
    final_price: Annotated[Money, BeforeValidator(money)]  # an offer that cannot be read may be the cheapest


class SellerList(Shape):
    offers: list[SellerTerms]


class MainInfo(Shape):
    goods: Goods


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, ("goods.title", "offers[].finalPrice")))
async def card(fetch: Fetch, product: Product, city: City = None) -> MegamarketCard:
    """One Megamarket product at its cheapest seller's price, with specs and description. Bonuses are points paid
    later, not a discount. Experimental: the site often refuses."""
    goods_id, linked_seller = _ids(product)
    async with fetch.action():
        place = await place_of(fetch, city)
        about, goods, sellers = await _product(fetch, goods_id, place)
    cheapest = sellers[0] if sellers else {"in_stock": False}
    specs = ((spec.get("title"), spec.get("value")) for spec in rows(goods, "attributes"))
    return MegamarketCard(
        **about | cheapest | {"id": goods_id},
        offer_count=len(sellers),
        region=place.name,
        description=description(goods.get("description")),
        gallery=list_at(goods, "images"),
        specs=spec_table(specs) or None,
        warnings=_about_linked(linked_seller, sellers),
    )


@SOURCE.operation()
async def offers(fetch: Fetch, product: Product, city: City = None) -> Offers:
    """Every Megamarket seller of one product, cheapest first, with delivery and legal identity. `bonus` is points
    for any payment and `bonus_up_to` the best case; neither lowers the price."""
    (goods_id, _), warnings = _ids(product), list[Notice]()
    async with fetch.action():
        place = await place_of(fetch, city)
        sellers = await _sellers(fetch, goods_id, place)
        reading = _goods(fetch, goods_id, place)
        # With no sellers, only the card tells a sold-out product from an unknown one.
        goods = await (fetch.optional(reading, NO_TITLE, warnings) if sellers else reading)
    if not sellers:
        warnings.append(notice("megamarket.sold_out", "The product is sold out in this region."))
    items: list[Offer] = [SellerOffer(**goods_fields(goods), **seller) for seller in sellers]
    return Offers(items=items, region=place.name, warnings=warnings)


def note_listed(fetch: Fetch, offers: Iterable[Offer]) -> None:
    """A search row names its product, which spares a brief card one of its two requests."""
    for offer in offers:
        fetch.keep(("listed", offer.id), {name: getattr(offer, name) for name in NAMING})


async def _product(fetch: Fetch, goods_id: str, place: Place) -> tuple[Fields, Fields, list[Fields]]:
    """The fields that name it, its main info if that was read, and its sellers."""
    if not (listed := fetch.call.brief and fetch.recall(("listed", goods_id))):
        goods = await _goods(fetch, goods_id, place)
        return goods_fields(goods), goods, await _sellers(fetch, goods_id, place)
    # Without a seller, only the main info tells whether the product is still known.
    try:
        sellers = await _sellers(fetch, goods_id, place)
    except RynokError as error:
        if error.code == "parser_drift" or error.reason is Reason.SERVER_ERROR:
            await _goods(fetch, goods_id, place)
        raise
    return listed, {} if sellers else await _goods(fetch, goods_id, place), sellers


def _about_linked(seller_id: str, sellers: list[dict[str, Any]]) -> list[Notice]:
    """A card is always the cheapest seller's, so a link that names another one gets a warning."""
    if not seller_id or not sellers or sellers[0]["seller_id"] == seller_id:
        return []
    if price := next((seller["price"] for seller in sellers if seller["seller_id"] == seller_id), None):
        linked = notice("megamarket.linked_price", "The seller in the link asks {price} ₽.", price=price)
    else:
        linked = notice("megamarket.linked_gone", "The seller in the link does not offer it now.")
    return [linked.then(notice("megamarket.cheapest_seller", "This is the cheapest seller's price."))]


def _ids(product: str) -> tuple[str, str]:
    """The id is the last number of a link's slug; earlier ones are model numbers."""
    found = find_id(product, DOMAINS, bare=ID, path=rf"/catalog/details/(?:[^/]*-)?({ID})(?:/|$)")
    goods_id, _, seller_id = found.partition("_")
    return goods_id, seller_id


async def _goods(fetch: Fetch, goods_id: str, place: Place) -> dict[str, Any]:
    async def read() -> dict[str, Any]:
        body = {"goodsId": goods_id, "merchantId": "0"}
        data = await api(fetch, "catalogService/productCardMainInfo/get", body, place)
        if data.get("success") and not data.get("goods"):
            raise not_found(notice("megamarket.no_product", "Megamarket has no product {id}.", id=goods_id))
        if MainInfo.read(data).goods.id != goods_id:
            raise drift(
                notice("megamarket.other_product", "The site answered with another product."), ["goods.goodsId"]
            )
        return dict(data["goods"])

    return await fetch.remember(("goods", goods_id), read)


async def _sellers(fetch: Fetch, goods_id: str, place: Place) -> list[dict[str, Any]]:
    """The fields of each seller's offer, cheapest first; none if the product is sold out."""
    body = {
        "goodsId": goods_id,
        "merchantId": "0",
        "requestVersion": 11,
        "addressId": place.address_id,
        "collectionId": None,
        "shopInfo": {},
        "listingParams": {"priorDueDate": "UNKNOWN_OFFER_DUE_DATE", "selectedFilters": []},
    }
    data = await api(fetch, "catalogService/productOffers/get", body, place)
    available = flag(data.get("isAvailable"))
    if available is False:
        return []
    if not SellerList.read(data).offers:
        raise drift(
            notice("megamarket.no_sellers", "The product has no seller, yet is not marked sold out."), ["offers"]
        )
    legal = {text(merchant.get("id")): merchant.get("legalInfo") for merchant in rows(data, "merchants")}
    sellers = (_seller(goods_id, offer, legal) | {"in_stock": available} for offer in data["offers"])
    return sorted(sellers, key=lambda seller: seller["price"])


def _seller(goods_id: str, offer: dict[str, Any], legal: dict[str | None, Any]) -> dict[str, Any]:
    """A seller's phone and e-mail are often a private person's, so they are left out."""
    seller_id = text(offer["merchantId"])
    dates = (iso_date(way.get("date")) for way in rows(offer, "deliveryPossibilities"))
    return terms_fields(offer) | {
        "id": f"{goods_id}_{seller_id}",
        "seller_id": seller_id,
        "legal_name": text(dig(legal.get(seller_id), "name")),
        "inn": text(dig(legal.get(seller_id), "inn")),
        "ogrn": text(dig(legal.get(seller_id), "orgn")),  # sic
        "earliest_delivery": min(filter(None, dates), default=None),
        "bonus": money(offer.get("bonusAmount")),
        "bonus_up_to": money(offer.get("bonusAmountFinalPrice")),
    }
