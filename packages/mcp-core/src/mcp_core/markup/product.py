"""A schema.org Product and its offers, as typed values."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

from mcp_core.markup.items import Item, first, items, term, text_of
from mcp_core.models import Condition, Money
from mcp_core.parsing import count, dig, https_url, money, rating

STOCK = {"instock": True, "limitedavailability": True, "outofstock": False, "soldout": False, "discontinued": False}
WORN = ("usedcondition", "refurbishedcondition", "damagedcondition")
ROUBLES = ("RUR", "₽")
MOST_VARIANTS = 100  # with more offers than this, a "product" is a category
GTIN = ("gtin", "gtin13", "gtin14", "gtin12", "gtin8")
# What marks a member's price, an instalment or a price for each kilogram.
CONDITIONS = ("validForMemberTier", "billingDuration", "referenceQuantity")


class MarkedOffer(NamedTuple):
    """One size, colour or seller. An `AggregateOffer` stands for `offer_count` of them, up to `high_price`."""

    price: Money | None
    high_price: Money | None
    currency: str | None
    in_stock: bool | None
    offer_count: int | None
    is_lowest: bool  # `price` is only where its prices begin
    condition: Condition | None
    name: str | None
    sku: str | None
    url: str | None  # as written: it may be relative, or a category's
    gtin: str | None


class MarkedProduct(NamedTuple):
    name: str | None
    brand: str | None
    gtin: str | None
    mpn: str | None
    sku: str | None  # the shop's own code
    image: str | None
    rating: float | None
    review_count: int | None
    offers: tuple[MarkedOffer, ...]

    @classmethod
    def of(cls, item: Item) -> Self:
        marks = next(iter(items(item.get("aggregateRating"))), {})
        variants = items(item.get("hasVariant"))
        own = items(item.get("offers")) or ([item] if first(item, "price") else [])  # shops skip the Offer
        offers = [_offer(each, item) for offer in own for each in _parts(offer) if not _is_wholesale(each)]
        of_variants = [_offer(each | offer, item) for each in variants for offer in items(each.get("offers"))]
        return cls(
            name=text_of(item, "name"),
            brand=text_of(item, "brand") or next((text_of(brand, "name") for brand in items(item.get("brand"))), None),
            gtin=text_of(item, *GTIN),
            mpn=text_of(item, "mpn"),
            sku=text_of(item, "sku"),
            image=https_url(dig(item, "image.0.url", "image.url", "image.0", "image")),
            rating=rating(first(marks, "ratingValue"), out_of=count(first(marks, "bestRating")) or 5),
            review_count=count(first(marks, "reviewCount")),
            offers=_without_seconds(of_variants or offers),
        )

    @property
    def in_stock(self) -> bool | None:
        states = {offer.in_stock for offer in self.offers}
        return True if True in states else False if states == {False} else None

    @property
    def prices(self) -> dict[str | None, list[Money]]:
        """By currency, lowest first. A sold-out variant's price counts only if all are sold out."""
        found: dict[str | None, set[Money]] = {}
        all_gone = self.in_stock is False
        for offer in self.offers:
            if offer.price and (offer.in_stock is not False or all_gone):
                found.setdefault(offer.currency, set()).update(filter(None, (offer.price, offer.high_price)))
        return {currency: sorted(amounts) for currency, amounts in found.items()}

    @property
    def is_category(self) -> bool:
        return any((offer.offer_count or 0) > MOST_VARIANTS for offer in self.offers)

    def is_named_in(self, titles: str) -> bool:
        """Whether a page with these titles is about it. An article may carry the markup of an advert."""
        named, titled = (set(re.findall(r"\w\w+", words.lower())) for words in (self.name or "", titles))
        return len(named & titled) >= len(named) / 3

    def filled_from(self, other: "MarkedProduct") -> "MarkedProduct":
        """One product given twice: the other fills the gaps. With codes of their own, the two are variants."""
        filled = MarkedProduct._make(ours or theirs for ours, theirs in zip(self, other, strict=True))
        if self.sku and other.sku and self.sku != other.sku:
            offers = (offer._replace(sku=offer.sku or each.sku) for each in (self, other) for offer in each.offers)
            return filled._replace(offers=tuple(offers), gtin=None, mpn=self.mpn if self.mpn == other.mpn else None)
        return filled if self.prices or not other.prices else filled._replace(offers=other.offers)


def schema_stock(product: Any) -> bool | None:
    """Whether a schema.org Product with one offer is in stock."""
    return _stock(dig(product, "offers"))


def _parts(offer: Item) -> list[Item]:
    """An `AggregateOffer` may list its offers, which then share its currency."""
    inner = items(offer.get("offers"))
    if not inner or (count(first(offer, "offerCount")) or 0) > len(inner):
        return [offer]
    return [{"priceCurrency": offer.get("priceCurrency")} | each for each in inner]


def _is_wholesale(offer: Item) -> bool:
    return (count(dig(first(offer, "eligibleQuantity"), "minValue")) or 0) > 1


def _without_seconds(offers: list[MarkedOffer]) -> tuple[MarkedOffer, ...]:
    """A page that sells a thing new is not about its damaged or used units."""
    return tuple([offer for offer in offers if offer.condition != "used"] or offers)


def _ordinary_prices(offer: Item) -> Iterator[Item]:
    """A sale price comes first, since the one with no type is then the price before the sale."""
    stated = (each for each in items(offer.get("priceSpecification")) if not any(map(each.get, CONDITIONS)))
    by_type = {term(text_of(each, "priceType")): each for each in reversed(list(stated)) if not _is_wholesale(each)}
    return (by_type[kind] for kind in ("saleprice", "") if kind in by_type)


def _offer(offer: Item, product: Item) -> MarkedOffer:
    priced = offer if first(offer, "price", "lowPrice") else next(_ordinary_prices(offer), offer)
    currency = (text_of(priced, "priceCurrency") or text_of(offer, "priceCurrency") or "").upper()
    wear = term(text_of(offer, "itemCondition") or text_of(product, "itemCondition"))
    low, high = _amount(first(offer, "lowPrice")), _amount(first(offer, "highPrice"))
    return MarkedOffer(
        price=low or _amount(first(priced, "price")),
        high_price=high,
        currency="RUB" if currency in ROUBLES else currency if re.fullmatch("[A-Z]{3}", currency) else None,
        in_stock=_stock(offer),
        offer_count=count(first(offer, "offerCount")),
        is_lowest=bool(low) and low != high,
        condition="used" if wear in WORN else "new" if wear == "newcondition" else None,
        name=text_of(offer, "name"),
        sku=text_of(offer, "sku"),
        url=text_of(offer, "url"),
        gtin=text_of(offer, *GTIN),
    )


def _amount(value: object) -> Money | None:
    """Also with thousands set apart as in 1,299.00 or 1.299,00. A lone 1,299 could be either, and is not read."""
    if isinstance(value, str) and (found := re.fullmatch(r"\d{1,3}([.,])(?:\d{3}\1)*\d{3}(?!\1)[.,]\d\d", value)):
        value = value.replace(found[1], "")
    return money(value)


def _stock(offer: Any) -> bool | None:
    return STOCK.get(term(text_of(offer, "availability")).replace(" ", ""))
