"""An ad's own fields, which search rows and cards share."""

import math
from typing import Any, Literal

from cian_connector.contacts import is_person
from cian_connector.site import ad_url
from cian_connector.terms import Period, price_of, rent_terms
from mcp_core import Notice, Offer, Result, notice
from mcp_core.models import Money
from mcp_core.notices import sentences
from mcp_core.parsing import Shape, count, dig, flag, iso_date, joined, money, rows, text

SellerType = Literal["owner", "agent", "agency", "developer"]

MOST_STATIONS = 3
LAYOUTS = {"studio": "Студия", "openPlan": "Свободная планировка"}
PAID_PLACES = ("isTop3", "isPremium", "isAuction")
GONE = notice("cian.gone", "The ad is no longer published. Its price is the last one asked.")
APARTMENTS = notice("cian.apartments", "These are «апартаменты», which are legally not a flat.")
SHARE = notice("cian.share", "Only a share of the property is offered, and the area may be that of the whole.")
NOT_A_FLAT = notice("cian.not_a_flat", "This is not a whole flat: see `category`. Details may be missing.")
UNFINISHED = notice("cian.unfinished", "The building is not finished yet.")
NO_PERIOD = notice("cian.no_period", "The ad does not say what period its price is for.")


class Station(Result):
    name: str
    minutes: int | None
    by: str | None  # walk or transport
    under_construction: bool | None


class Flat(Offer):
    price_per: Period | None = None
    price_per_m2: int | None = None
    category: str | None = None
    rooms: int | None = None  # 0 for a studio
    area: float | None = None
    living_area: float | None = None
    kitchen_area: float | None = None
    share: str | None = None
    floor: int | None = None
    floors: int | None = None
    built: int | None = None
    completion: str | None = None  # of an unfinished building
    development: str | None = None
    address: str | None = None
    metro: list[Station] | None = None
    deposit: Money | None = None
    fee_percent: Money | None = None  # of a month's rent
    prepay_months: Money | None = None
    utilities_included: bool | None = None
    meters_extra: bool | None = None
    lease: str | None = None
    seller_type: SellerType | None = None
    published: str | None = None
    edited: str | None = None


class Ad(Shape):
    id: str
    category: str
    deal_type: str


def fields_of(ad: dict[str, Any], publisher: Any, url: object) -> dict[str, Any]:
    known, area = Ad.read(ad), money(ad.get("totalArea"))
    price = price_of(ad, area)
    # A room or a share is priced for a part of `area`.
    is_flat, share = "flat" in known.category.lower() and "Share" not in known.category, text(ad.get("shareAmount"))
    by_area = is_flat and not share and price.get("price_per") in ("total", "month")
    published = ad.get("status", "published") == "published" and not dig(ad, "flags.isArchived")
    unfinished = dig(ad, "building.deadline.isComplete", "newbuilding.house.isFinished") is False
    notes: list[tuple[object, Notice]] = [
        (not published, GONE),
        (not is_flat, NOT_A_FLAT),
        (share, SHARE),
        (ad.get("isApartments"), APARTMENTS),
        (unfinished, UNFINISHED),
        (price.get("price") and not price["price_per"], NO_PERIOD),
    ]
    return {
        "source": "cian",
        "id": known.id,
        "title": text(ad.get("formattedFullInfo")) or _title(ad, area, is_flat),
        "url": ad_url(known.id, url),
        **price,
        "price_per_m2": round(price["price"] / area) if by_area and area and price["price"] else None,
        **(rent_terms(ad.get("bargainTerms") or {}) if known.deal_type == "rent" else {}),
        "in_stock": published,
        "note": sentences(note for applies, note in notes if applies),
        "category": text(known.category),
        "rooms": 0 if ad.get("flatType") == "studio" else count(ad.get("roomsCount")) or None,
        "area": area,
        "living_area": money(ad.get("livingArea")),
        "kitchen_area": money(ad.get("kitchenArea")),
        "share": share,
        **_building(ad, unfinished),
        "address": joined(*(p.get("fullName") for p in rows(ad, "geo.address") if p.get("type") != "metro"), by=", "),
        "metro": _stations(ad) or None,
        **_seller(ad, publisher),
        "sponsored": any(dig(ad, place, f"valueAddedServices.{place}") is True for place in PAID_PLACES) or None,
        "published": iso_date(ad.get("creationDate")),
        "edited": iso_date(dig(ad, "editDate", "addedTimestamp")),
    }


def _title(ad: dict[str, Any], area: float | None, is_flat: bool) -> str | None:
    """As the site words a search row. The ad's own `title` is its seller's slogan."""
    rooms, floor = count(ad.get("roomsCount")), ad.get("floorNumber")
    layout = LAYOUTS.get(str(ad.get("flatType")), f"{rooms}-комн.кв." if rooms else "Квартира")
    storey = floor and f"{joined(floor, dig(ad, 'building.floorsCount'), by='/')} этаж"
    return joined(layout if is_flat else ad["category"], area and f"{area} м²".replace(".", ","), storey, by=" · ")


def _building(ad: dict[str, Any], unfinished: bool) -> dict[str, Any]:
    due = iso_date(dig(ad, "building.deadline.quarterEnd"))
    year = text(dig(ad, "building.deadline.year", "newbuilding.house.finishDate.year"))
    floor = ad.get("floorNumber")
    return {
        "floor": floor if type(floor) is int else None,  # a basement's is negative
        "floors": count(dig(ad, "building.floorsCount")) or None,
        "built": None if unfinished else count(dig(ad, "building.buildYear")) or None,
        "completion": (due or year) if unfinished else None,
        "development": text(dig(ad, "newbuilding.name")) if dig(ad, "newbuilding.id") != 0 else None,
    }


def _stations(ad: dict[str, Any]) -> list[Station]:
    """Those within a walk come first, since a ride of four minutes is further than a walk of seven."""
    stations = [
        Station(
            name=name,
            minutes=count(dig(station, "time", "travelTime")),
            by=text(dig(station, "transportType", "travelType")),
            under_construction=flag(station.get("underConstruction")) or None,
        )
        for station in rows(ad, "geo.undergrounds")
        if (name := text(station.get("name")))
    ]
    stations.sort(key=lambda each: (bool(each.under_construction), each.by != "walk", each.minutes or math.inf))
    return stations[:MOST_STATIONS]


def _seller(ad: dict[str, Any], publisher: Any) -> dict[str, Any]:
    """Only an agency is named. Other accounts keep a person's name in the same keys, and so does a sole trader."""
    account, name = dig(publisher, "accountType"), text(dig(publisher, "agencyName", "companyName"))
    kinds = {
        "developer": ad.get("fromDeveloper") or dig(publisher, "userType") == "developer",
        "owner": ad.get("isByHomeowner"),
        "agency": account == "agency",
        "agent": account == "specialist",
    }
    return {
        "seller": name if name and account == "agency" and not is_person(name) else None,
        "seller_type": next((kind for kind, applies in kinds.items() if applies), None),
    }
