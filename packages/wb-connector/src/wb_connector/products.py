"""The product object, which is the same in search and in cards."""

import math
from typing import Any

from pydantic import StrictInt

from mcp_core import Fetch, Notice, Offer, Variant, not_found, notice
from mcp_core.models import Identity
from mcp_core.parsing import Shape, count, joined, money, rating, rows, text
from wb_connector.extras import Extras
from wb_connector.file_hosts import folder_of
from wb_connector.site import SITE, internal, no_article

ITEM_TTL = 3600
BY_SIZE = notice("wb.price_by_size", "The price depends on the size.")
CHEAPEST_SIZE = notice("wb.cheapest_size", "Each price is that of the cheapest size on sale.")


class Price(Shape):
    product: StrictInt
    basic: Any = None
    logistics: Any = None


class Deliverable(Shape):
    time1: Any = None  # the two add up to the hours until delivery
    time2: Any = None

    @property
    def delivery_days(self) -> int | None:
        first, second = count(self.time1), count(self.time2)
        return None if first is None or second is None else math.ceil((first + second) / 24) or None


class Size(Deliverable):
    price: Price | None = None  # absent when that size is sold out
    name: Any = None
    orig_name: Any = None
    option_id: Any = None
    stocks: Any = None  # only on a card

    @property
    def label(self) -> str | None:
        names = dict.fromkeys(text(name) for name in (self.name, self.orig_name) if name != "0")
        return joined(*names, by=" / ")

    @property
    def sold_out(self) -> bool:
        return self.stocks == [] or not (self.price or self.stocks)

    def as_variant(self) -> Variant:
        price = self.price and money(self.price.product, minor=True)
        return Variant(id=text(self.option_id), title=self.label, price=price, in_stock=not self.sold_out)


class Item(Deliverable):
    id: int
    name: str
    sizes: list[Size]
    root: Any = None
    match_id: Any = None  # shared by other sellers' listings of the same product
    subject_id: Any = None  # the kind of goods
    brand: Any = None
    total_quantity: Any = None
    review_rating: Any = None
    feedbacks: Any = None
    supplier: Any = None
    supplier_id: Any = None
    supplier_rating: Any = None
    colors: Any = None


class Items(Shape):
    products: list[Item]
    total: Any = None


def offer_fields(item: Item, extras: Extras) -> dict[str, Any]:
    """The first size may be unpriced while another sells, so the price is that of the cheapest size on sale."""
    priced = [(size.price, size) for size in item.sizes if size.price and size.price.product > 0]
    lowest, size = min(priced, key=lambda pair: pair[0].product, default=(None, None))
    price = money(lowest.product, minor=True) if lowest else None
    wallet_price = extras.wallet_price(price)
    reviews, folder = count(item.feedbacks), folder_of(item.id, extras.file_hosts)
    return {
        "source": "wb",
        "id": str(item.id),
        "title": text(item.name),
        "url": f"{SITE}/catalog/{item.id}/detail.aspx",
        "brand": text(item.brand),
        "price": price,
        "conditional_price": wallet_price,
        "price_condition": "wallet" if wallet_price else None,
        "old_price": lowest and money(lowest.basic, minor=True),
        "delivery_fee": lowest and money(lowest.logistics, minor=True),
        "in_stock": False if item.total_quantity == 0 else True if price else None,
        "rating": rating(item.review_rating) if reviews else None,
        "review_count": reviews,
        "seller": text(item.supplier),
        "seller_rating": rating(item.supplier_rating),
        # The product's own time may be another size's.
        "delivery_days": size and (size.delivery_days or (None if size.label else item.delivery_days)),
        "note": BY_SIZE if len({each.product for each, _ in priced}) > 1 else None,
        "colour": joined(*(colour.get("name") for colour in rows(item.colors)), by=", ") if item.colors else None,
        "image": folder and f"{folder}/images/big/1.webp",
        "identity": Identity(category=text(item.subject_id), cluster=_group(item.match_id), pool=_group(item.root)),
    }


def _group(number: object) -> str | None:
    """The site writes 0 for none."""
    return text(count(number) or None)


def lacks_size(item: Item, size_id: str | None) -> bool:
    """Goods without sizes lack none, whichever option a link names."""
    listed = {text(size.option_id) for size in item.sizes}
    return bool(size_id) and size_id not in listed and any(size.label for size in item.sizes)


def linked_fields(item: Item, size_id: str | None, extras: Extras, warnings: list[Notice]) -> dict[str, Any]:
    """`offer_fields` for the size that a link names. The site's links give goods without sizes one too."""
    size = next((size for size in item.sizes if size_id and text(size.option_id) == size_id), None)
    if size_id and not size:
        lacking = notice("wb.no_such_size", "Article {article} lacks the size that the link names.", article=item.id)
        warnings.append(lacking.then(CHEAPEST_SIZE))
    if not size or (len(item.sizes) == 1 and not size.label):
        return offer_fields(item, extras)
    alone = item.model_copy(update={"sizes": [size], "total_quantity": 0 if size.sold_out else None})
    fields = offer_fields(alone, extras)
    return fields | {"url": f"{fields['url']}?size={size_id}", "chosen": size.as_variant()}


async def live_items(fetch: Fetch, articles: list[int], region: str) -> dict[int, Item]:
    """Unknown articles are simply absent from the answer, so it is matched by id."""
    params = {"hide_vflags": 4294967296, "mtype": 257, "nm": ";".join(map(str, articles))}
    found = Items.read(await internal(fetch, "u-card/cards/v4/detail", region, params))
    for item in found.products:
        fetch.keep(("item", item.id), item, ITEM_TTL)
    return {item.id: item for item in found.products}


async def live_item(fetch: Fetch, article: int, region: str) -> Item:
    if item := (await live_items(fetch, [article], region)).get(article):
        return item
    raise not_found(no_article(article))


async def known_item(fetch: Fetch, article: int, region: str) -> Item:
    """For its ids, never its price, so the last card's item will do."""
    item: Item | None = fetch.recall(("item", article))
    return item or await live_item(fetch, article, region)


def offer_of(item: Item, extras: Extras) -> Offer:
    return Offer(**offer_fields(item, extras))
