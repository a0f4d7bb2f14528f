"""A Shop is what a source declares in order to take part in comparisons."""

import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Protocol

from pydantic import Field

from mcp_core.errors import RynokError, bad_request, not_among
from mcp_core.links import foreign_storefront, link_host, link_in, on_domain, site_of
from mcp_core.models import Card, Currency, Listing, Offers, PriceCondition, PriceSeries, Reviews
from mcp_core.notices import Notice, notice
from mcp_core.operation import Operation

ABILITIES = ("search", "category", "assortment", "card", "cards", "offers", "reviews", "history")


class Cards(Offers):
    """The prices of many products from one request. The operation's argument is `products`, of up to 100."""

    each: list[Card | None] = Field(exclude=True)  # a brief card for each product asked; None if it is gone


class Assortment(Listing):
    """The goods of a seller or a brand. The first page says whose they are."""

    seller_id: str | None = None  # the same for an id and for any link; a brand's is "brand:<id>"
    seller: str | None = None


@dataclass(eq=False)
class Shop:
    domains: tuple[str, ...]  # of the links that users paste, the main one first
    _: KW_ONLY
    abroad: tuple[str, ...] = ()  # those of them that sell the same articles in another country
    any_site: bool = False  # it takes the links that are on no shop's `domains`
    currency: Currency = "RUB"
    russian_title: str | None = None
    aliases: tuple[str, ...] = ()  # what else people call it
    perks: Mapping[str, PriceCondition] = field(default_factory=dict)  # "<source>_<word>" -> the price that it unlocks
    perk_words: Mapping[PriceCondition, Notice] = field(default_factory=dict)  # what stands after such a price
    classifieds: bool = False  # its ads are often second-hand without saying so
    card_has_cheapest_seller: bool = False  # so `offers` can find nothing cheaper
    finds_barcodes: bool = False  # its search takes a barcode as the query
    rows_are_final: bool = False  # its card adds nothing to a search row, so a comparison need not read it
    mixed_variants: bool = False  # the variants of one listing may be different goods
    only_when_named: Notice | None = None  # why a comparison leaves it out by default
    image_hosts: tuple[str, ...] = ()  # where its photos are, for a view's content security policy

    # The source fills these in. It declares an ability by having an operation of that name, and each is optional.
    name: str = field(init=False)
    title: str = field(init=False)
    search: Operation[Listing] | None = field(init=False, default=None)
    category: Operation[Listing] | None = field(init=False, default=None)
    assortment: Operation[Assortment] | None = field(init=False, default=None)
    card: Operation[Card] | None = field(init=False, default=None)
    cards: Operation[Cards] | None = field(init=False, default=None)
    offers: Operation[Offers] | None = field(init=False, default=None)  # the other sellers of a product
    reviews: Operation[Reviews] | None = field(init=False, default=None)
    history: Operation[PriceSeries] | None = field(init=False, default=None)

    def answers_to(self, name: str) -> bool:
        names = (self.name, self.title, self.russian_title or self.title, *self.aliases, *self.domains)
        return _folded(name) in map(_folded, names)

    def lacks(self, argument: str) -> RynokError:
        """The error for asking it what it cannot do."""
        return bad_request(argument, notice("shop_unable", "Rynok cannot read that on {shop}.", shop=self.title))


class Sold(Protocol):
    """An offer in any of its forms."""

    @property
    def source(self) -> str: ...

    @property
    def url(self) -> str | None: ...


class Shops(dict[str, Shop]):
    """By source name."""

    def find(self, name: str) -> Shop | None:
        return self.get(name) or next((shop for shop in self.values() if shop.answers_to(name)), None)

    def named(self, name: str, argument: str = "source") -> Shop:
        if shop := self.find(name):
            return shop
        raise not_among(argument, list(self))

    def own_site(self, offer: Sold) -> str | None:
        """The host, for an offer of a source that reads any site. Each host is a shop apart."""
        shop = self.get(offer.source)
        return site_of(offer.url) if shop and shop.any_site and offer.url else None

    def title_of(self, offer: Sold) -> str:
        """What a person calls the place where it is sold."""
        return self.own_site(offer) or (self[offer.source].title if offer.source in self else offer.source)

    def link_in(self, text: str, argument: str) -> tuple[Shop, str] | None:
        """None for words, such as "node.js". A link to a site that we cannot read is refused."""
        domains = [domain for shop in self.values() for domain in shop.domains]
        link = link_in(text, domains, argument)
        host = link_host(link)
        for shop in self.values():
            if host and on_domain(host, shop.domains):
                return shop, link
        if not (re.search(r"(?i)^www\.|\w://|^[\w.-]+\.рф/", link) or (host and f"{host}/" in link.lower())):
            return None
        abroad = foreign_storefront(host, domains)
        if not abroad and (any_shop := next((shop for shop in self.values() if shop.any_site), None)):
            return any_shop, link
        unknown = notice("link.unknown_shop", "Give a product's link from one of: {shops}.", shops=list(self))
        raise bad_request(argument, abroad or unknown)

    def of_product(self, product: str, name: str | None) -> Shop:
        """A bare id is never looked up across shops: the same number is another product in each."""
        if linked := self.link_in(product, "product"):
            return linked[0]
        with_ids = [shop.name for shop in self.values() if not shop.any_site]
        if name or len(with_ids) == 1:
            return self.named(name or with_ids[0])
        problem = notice("id_without_source", "Give a link, or an id with `source`: {shops}.", shops=with_ids)
        raise bad_request("product", problem)


def _folded(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
