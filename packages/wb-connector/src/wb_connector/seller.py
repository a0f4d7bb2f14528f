"""A seller's legal identity and reputation."""

from typing import Annotated, Any

from pydantic import Field

from mcp_core import Fetch, Notice, Result, not_found, notice
from mcp_core.arguments import LONGEST_LINK, Words
from mcp_core.links import find_id
from mcp_core.notices import Warnings
from mcp_core.parsing import Shape, count, dig, iso_date, rating, text
from wb_connector.site import DOMAINS, SOURCE, STATIC

REGISTRATION_NUMBERS = ("inn", "kpp", "ogrn", "ogrnip", "unp", "bin", "unn")
NO_RATING = notice("wb.no_seller_rating", "Could not read the seller's rating.")


class LegalRecord(Shape):
    supplier_name: str


class Seller(Result):
    id: str
    url: str
    name: str | None
    full_name: str | None
    trademark: str | None
    private_person: bool
    legal_address: str | None
    registration: dict[str, str]
    rating: float | None
    review_count: int | None
    items_sold: int | None
    registered: str | None
    warnings: Warnings


@SOURCE.operation()
async def seller(
    fetch: Fetch,
    seller: Annotated[str, Field(description="seller_id from wb_card, or a link", max_length=LONGEST_LINK), Words],
) -> Seller:
    """Who a Wildberries seller legally is (name, INN, OGRN, address), with their rating, sales and start date."""
    number = find_id(seller, DOMAINS, bare=r"\d{1,12}", path=r"/seller/(\d{1,12})/?$", argument="seller")
    answer = await fetch.get(f"{STATIC}/vol0/data/supplier-by-id/{number}.json", allow=(404,))
    record, warnings = answer.json() if answer.status == 200 else None, list[Notice]()
    reading = _standing(fetch, number)  # without a record, only this tells whether the seller exists
    standing = await (fetch.optional(reading, NO_RATING, warnings) if record else reading)
    if not dig(standing, "registrationDate"):  # an unknown id gets zeros
        standing = None
    if record is None and standing is None:
        raise not_found(notice("wb.no_seller", "Wildberries has no record of seller {id}.", id=number))
    if record is None:
        warnings.append(notice("wb.no_legal_record", "The site publishes no legal record of this seller."))
    return Seller(
        id=number,
        url=f"https://www.wildberries.ru/seller/{number}",
        name=record and text(LegalRecord.read(record).supplier_name),
        full_name=text(dig(record, "supplierFullName")),
        trademark=text(dig(record, "trademark")),
        private_person=dig(record, "sellerType") == "C2C",
        legal_address=text(dig(record, "legalAddress")),
        registration={kind: value for kind in REGISTRATION_NUMBERS if (value := text(dig(record, kind)))},
        rating=rating(dig(standing, "valuation")),
        review_count=count(dig(standing, "feedbacksCount")),
        items_sold=count(dig(standing, "saleItemQuantity")),
        registered=iso_date(dig(standing, "registrationDate")),
        warnings=warnings,
    )


async def _standing(fetch: Fetch, number: str) -> Any:
    url = f"https://suppliers-shipment-2.wildberries.ru/api/v1/suppliers/{number}"
    return (await fetch.get(url, {"curr": "RUB"}, headers={"x-client-name": "site"})).json()
