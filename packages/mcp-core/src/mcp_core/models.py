"""What tools return. A missing value is None and is left out of the JSON; it is never 0."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SerializeAsAny,
    WrapSerializer,
    model_serializer,
    model_validator,
)

from mcp_core.free_text.seller_answers import folded
from mcp_core.notices import Notice, Reader, Warnings, reader_of
from mcp_core.parsing import https_url

Money = int | float
Currency = str  # an ISO 4217 code, such as RUB
PriceCondition = Literal[
    "card", "wallet", "club", "promo_code", "coupon", "order_size", "online_payment", "bonus", "subsidy"
]
Condition = Literal["new", "used"]


class Result(BaseModel):
    """Results are shared through the cache, so change one only with `model_copy`."""

    model_config = ConfigDict(defer_build=True, extra="forbid")

    def as_dict(self, reader: Reader = Reader.ASSISTANT) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True, context=reader)

    def as_json(self) -> str:
        return self.model_dump_json(exclude_none=True)


class Variant(Result):
    title: str | None
    id: str | None = None
    price: Money | None = None
    conditional_price: Money | None = None
    in_stock: bool | None = None
    note: Notice | None = None


@dataclass(frozen=True)
class Identity:
    """What a site states, in fields of their own, about which product an offer is."""

    part_number: str | None = None  # the maker's, never a seller's or the site's own
    barcodes: tuple[str, ...] = ()
    category: str | None = None  # the site's id or name for the kind of goods
    cluster: str | None = None  # shared by the offers that the site takes for one product
    pool: str | None = None  # shared by the listings whose reviews the site keeps together
    condition_unread: bool = False  # the part of the page that says whether it is new was not read


class Offer(Result):
    """One thing for sale. `price` is what anyone pays; nothing else ever stands there."""

    source: str
    id: str
    title: str | None
    url: str | None
    brand: str | None = None
    price: Money | None = None
    conditional_price: Money | None = None
    price_condition: PriceCondition | None = None
    old_price: Money | None = None
    currency: Currency = "RUB"
    in_stock: bool | None = None
    rating: float | None = None
    review_count: int | None = None
    seller: str | None = None
    seller_rating: float | None = None  # 0 to 5
    delivery_days: int | None = None  # whole days, rounded up, to the place that the prices are for; 0 is today
    sponsored: bool | None = None
    original: bool | None = None  # the site's own badge for genuine goods; None says nothing either way
    unpriced: Notice | None = None  # why the site itself names no price: "negotiable", "from 5 500"
    condition: Condition | None = None  # only where the site states it; "used" covers marked-down units
    min_order: int | None = None
    customs_duty: Money | None = None  # on top of the price
    cross_border: bool | None = None
    delivery_fee: Money | None = None
    note: Notice | None = None
    chosen: Variant | None = None  # the size that the link names, to which the price and the stock then belong
    # Only cards and comparisons show these two, which would swell a listing.
    colour: str | None = Field(default=None, exclude=True)
    image: str | None = Field(default=None, exclude=True)
    identity: Identity = Field(default=Identity(), exclude=True)  # for the matcher alone

    @model_validator(mode="after")
    def _drop_what_says_nothing(self) -> Self:
        shown = self.shown_price
        if self.old_price is not None and (shown is None or self.old_price <= shown):
            self.old_price = None
        if self.price and self.conditional_price and self.conditional_price >= self.price:
            self.conditional_price = None
        if self.conditional_price is None and self.price_condition:
            self.price_condition = None
        return self

    @property
    def link_or_id(self) -> str:
        """What to ask a shop for. The link comes first, since it may name a size that the id does not."""
        return self.url or self.id

    @property
    def shown_price(self) -> Money | None:
        """The ordinary price, or the conditional one where the site shows no other."""
        return self.price or self.conditional_price


class Regional(Result):
    """A result whose prices depend on a place. The wrapper warns when it is not the place asked for."""

    region: str | None = None
    warnings: Warnings = Field(default_factory=list)


class Photo(Result):
    """The JSON holds only its address. A server sends the image itself beside the JSON."""

    url: str
    mime_type: str
    data: bytes = Field(repr=False)

    @model_serializer
    def _address(self) -> str:
        return self.url


def _safe_addresses(values: Iterable[object]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(https_url, values))))


class Card(Regional, Offer):
    colour: str | None = None
    image: str | None = None
    seller_id: str | None = None
    description: str | None = None
    specs: dict[str, str] | None = None
    variants: list[Variant] | None = None
    lacks_chosen: bool = Field(default=False, exclude=True)  # the link's size is not listed, so this is of the others
    # The addresses of all its photos, as the site gives them. The first is the `image`.
    gallery: Annotated[list[Any], BeforeValidator(_safe_addresses)] = Field(default_factory=list, exclude=True)
    photos: list[Photo] | None = None  # those that the call asked for; the wrapper adds them

    @model_validator(mode="after")
    def _share_first_photo(self) -> Self:
        self.image = self.image or next(iter(self.gallery), None)
        self.gallery = self.gallery or _safe_addresses([self.image])
        return self


class Offers(Regional):
    items: list[SerializeAsAny[Offer]]


class Listing(Offers):
    total: int | None = None
    next_cursor: str | None = None
    cut_short: bool | None = None  # the list ends here, though the site has more rows


class Review(Result):
    id: str = Field(exclude=True)  # only cursors need it
    rating: float | None = None
    text: str | None = None
    pros: str | None = None
    cons: str | None = None
    date: str | None = None
    variant: str | None = None
    this_variant: bool | None = Field(default=None, exclude=True)  # whether it is about the very product asked for
    answer: str | None = None


# Only their JSON folds the answers that repeat, so code that reads a result sees each one whole.
ReviewItems = Annotated[
    list[SerializeAsAny[Review]],
    WrapSerializer(lambda reviews, dump, info: folded(dump(reviews), reader_of(info)), when_used="json"),
]


class Reviews(Result):
    items: ReviewItems
    total: int | None = None
    read: int | None = None  # how many were looked at to give these
    variant_share: float | None = None  # of those, from 0 to 1, that are about the very product asked for
    rating: float | None = None
    stars: dict[str, int] | None = None
    order: str | None = None  # the site's own name for it, where its default changes from time to time
    next_cursor: str | None = None
    warnings: Warnings = Field(default_factory=list)


class PricePoint(Result):
    date: str
    price: Money


class PriceSeries(Result):
    """A site's own record of a product's prices, oldest first."""

    items: list[PricePoint]
    warnings: Warnings = Field(default_factory=list)


def offers_in(result: Result) -> list[Offer]:
    if isinstance(result, Offer):
        return [result]
    return result.items if isinstance(result, Offers) else []
