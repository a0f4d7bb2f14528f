"""One ad, from the state that its page carries."""

import re
from datetime import datetime
from typing import Any

from cian_connector.contacts import without_contacts
from cian_connector.flat import Flat, fields_of
from cian_connector.places import locations
from cian_connector.site import CARD_STATE, SOURCE, ad_id, ad_url
from mcp_core import FIRST_HIT, Card, Fetch, Notice, Probe, Render, Response, Result, RynokError, drift, notice
from mcp_core.arguments import Product
from mcp_core.models import Money
from mcp_core.parsing import count, dig, flag, iso_date, joined, json_after, money, rows, text
from mcp_core.transport.fetch import NEXT_ROAD_REASONS
from mcp_core.transport.paging import require_prices

NO_HISTORY = notice("cian.no_history", "The page gives no price history.")
OTHER_BASIS = notice(
    "cian.history_basis", "The history does not end at this price: it may be in another currency or for a unit of area."
)


class PriceChange(Result):
    date: str
    price: Money
    currency: str | None  # only when it is not roubles


class FlatCard(Card, Flat):
    material: str | None = None
    repair: str | None = None
    pets_allowed: bool | None = None
    children_allowed: bool | None = None
    views: int | None = None
    price_history: list[PriceChange] | None = None  # oldest first


PROBE = Probe({"product": FIRST_HIT}, ("offer.bargainTerms.prices.rur", "priceChanges[].priceData"))


@SOURCE.operation(probe=PROBE, image_hosts=("images.cdn-cian.ru",))
async def card(fetch: Fetch, product: Product) -> FlatCard:
    """One Cian ad with its price history. `fee_percent` is of a month's rent. Phones and people's names are removed."""
    number = ad_id(product)
    page = await _open(fetch, number)
    state = next((row for row in rows(json_after(page.text, re.escape(CARD_STATE))) if _is_state(row)), None)
    data = dig(state, "value.offerData")
    if text(dig(data, "offer.id")) != number:
        raise drift(notice("cian.other_ad", "The page does not hold ad {id}.", id=number), ["offerData.offer.id"])
    ad, agent, history = data["offer"], data.get("agent"), _history(data)  # `user` is whoever looks at the page
    fields = fields_of(ad, agent, page.url)
    stations = (station.get("name") for station in rows(ad, "geo.undergrounds"))
    public = joined(fields["address"], fields["development"], fields["seller"], *stations)
    result = FlatCard(
        **fields,
        region=", ".join(locations(ad)) or None,
        description=without_contacts(
            ad.get("description"), public=public, private=text(dig(agent, "name", "companyName"))
        ),
        gallery=[photo.get("fullUrl") for photo in rows(ad, "photos")],
        material=text(dig(ad, "building.materialType")),
        repair=text(ad.get("repairType")),
        pets_allowed=flag(ad.get("petsAllowed")),
        children_allowed=flag(ad.get("childrenAllowed")),
        views=count((text(dig(data, "stats.totalViewsFormattedString")) or "").partition(",")[0]),
        price_history=history or None,
        warnings=_doubts(history, fields.get("price")),
    )
    require_prices([result])
    return result


async def _open(fetch: Fetch, number: str) -> Response:
    """Any kind of ad is reached through the address of a flat for sale, which redirects."""
    url, gone = ad_url(number), notice("cian.no_ad", "Cian has no ad {id}: it was removed or never existed.", id=number)

    def is_its_page(address: str) -> bool:
        return number in address

    try:
        return await fetch.get(url, follow=is_its_page, missing=gone)
    except RynokError as error:
        if error.reason not in NEXT_ROAD_REASONS:
            raise
    return await fetch.render(url, until=Render(lambda page: CARD_STATE in page.text), follow=is_its_page, missing=gone)


def _is_state(entry: dict[str, Any]) -> bool:
    return entry.get("key") == "defaultState"


def _history(data: Any) -> list[PriceChange]:
    changes = []
    for change in reversed(rows(data, "priceChanges")):
        day, price = _moscow_day(change.get("changeTime")), money(dig(change, "priceData.price"))
        currency = (text(dig(change, "priceData.currency")) or "rur").upper()
        if day and price:
            changes.append(PriceChange(date=day, price=price, currency=None if currency == "RUR" else currency))
    return changes


def _moscow_day(moment: object) -> str | None:
    try:
        parsed = datetime.fromisoformat(str(moment))
    except ValueError:
        return None
    return iso_date(parsed.timestamp() if parsed.tzinfo else moment)


def _doubts(history: list[PriceChange], price: Money | None) -> list[Notice]:
    if not history:
        return [NO_HISTORY]
    return [OTHER_BASIS] if price and history[-1].price != price else []
