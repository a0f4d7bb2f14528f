"""A seller's legal identity and reputation."""

import re
from typing import Annotated, Any

from pydantic import Field

from mcp_core import Fetch, Notice, Result, bad_request, drift, not_found, notice
from mcp_core.arguments import LONGEST_LINK, Words
from mcp_core.links import find_id, parse_link
from mcp_core.notices import Warnings
from mcp_core.parsing import Shape, count, dig, iso_date, rating, text
from wb_connector.products import known_item
from wb_connector.site import DOMAINS, SOURCE, STATIC, product_of, region_of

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
    seller: Annotated[
        str, Field(description="A seller's id or link, or a product's link", max_length=LONGEST_LINK), Words
    ],
) -> Seller:
    """Who a Wildberries seller legally is (name, INN, OGRN, address), with their rating, sales and start date."""
    number = await seller_id_of(fetch, seller)
    answer = await fetch.get(f"{STATIC}/vol0/data/supplier-by-id/{number}.json", allow=(404,))
    record, warnings = answer.json() if answer.status == 200 else None, list[Notice]()
    reading = standing_of(fetch, number)  # without a record, only this tells whether the seller exists
    standing = await (fetch.optional(reading, NO_RATING, warnings) if record else reading)
    if record is None and standing is None:
        raise not_found(no_seller(number))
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


def path_of(seller: str) -> str:
    """Empty for a bare id."""
    return "" if seller.isdecimal() else parse_link(seller, DOMAINS, "seller").path


async def seller_id_of(fetch: Fetch, seller: str) -> str:
    """A bare number is a seller's id, never an article."""
    path = path_of(seller).lower()
    if re.match(r"/catalog/\d|/product/?$", path):
        article, _ = product_of(seller, "seller")
        if number := count((await known_item(fetch, article, region_of(None))).supplier_id):
            return str(number)
        raise drift(notice("wb.seller_unnamed", "The site did not say who sells it."), ["products[].supplierId"])
    if re.match(r"/seller/[^/]*[^\d/]", path):
        problem = notice("wb.seller_by_name", "This link has the seller's name, and Rynok needs their number.")
        raise bad_request("seller", problem, notice("wb.use_product", "Give a link to any of the seller's products."))
    return find_id(seller, DOMAINS, bare=r"\d{1,12}", path=r"/seller/(\d{1,12})/?$", argument="seller")


async def standing_of(fetch: Fetch, number: str) -> Any:
    """The seller's rating record. An unknown id gets one too, with zeros and no date; that is None."""
    url = f"https://suppliers-shipment-2.wildberries.ru/api/v1/suppliers/{number}"
    standing = (await fetch.get(url, {"curr": "RUB"}, headers={"x-client-name": "site"})).json()
    return standing if dig(standing, "registrationDate") else None


def no_seller(number: str) -> Notice:
    return notice("wb.no_seller", "Wildberries has no record of seller {id}.", id=number)
