"""A card from a page's markup, held against what the page shows."""

import re

from mcp_core import Card, Notice, notice
from mcp_core.links import site_of
from mcp_core.markup import MarkedProduct
from mcp_core.models import Identity
from mcp_core.parsing import joined
from shop_connector.addresses import product_id
from shop_connector.page import Page
from shop_connector.price import has_range, price_of
from shop_connector.shown import Shown
from shop_connector.source import SOURCE
from shop_connector.variants import chosen_offer, names_variant, variant_of, variants_of

# With no code of its own, a "product" that has more offers or a wider spread of prices is a category.
MOST_UNCODED_OFFERS, WIDEST_UNCODED_SPREAD = 12, 4

WHICH_VARIANT = notice("shop.which_variant", "The link may name a variant, and this price may be that of another one.")
SOLD_OUT = notice("shop.sold_out", "The page says that it is sold out, although its markup says in stock.")
STOCK_DIFFERS = notice("shop.stock_differs", "The page and its markup disagree on whether it is in stock.")


def is_category(product: MarkedProduct, shown: Shown) -> bool:
    amounts = next(iter(product.prices.values()), [])
    has_code = any((product.sku, product.gtin, product.mpn, *(offer.sku for offer in product.offers)))
    if not has_range(product):
        return shown.sorts_goods and not has_code
    unlisted = sum(offer.offer_count or 0 for offer in product.offers)
    is_wide = bool(amounts) and amounts[-1] > WIDEST_UNCODED_SPREAD * amounts[0]
    is_large = unlisted > MOST_UNCODED_OFFERS
    is_anonymous = not product.brand and any(offer.is_lowest for offer in product.offers)
    return shown.sorts_goods or (is_large and is_wide) or (not has_code and (is_large or is_wide or is_anonymous))


def card_of(page: Page, whole: MarkedProduct, address: str) -> Card:
    site, chosen = site_of(address), chosen_offer(whole, address)
    product = whole._replace(offers=(chosen,)) if chosen else whole
    in_stock, stock_doubt = (chosen.in_stock, None) if chosen else _stock(product, page.shown)
    price = price_of(product, page.shown, site, sold_out=in_stock is False, is_on_show=chosen is None)
    conditions = {offer.condition for offer in product.offers if offer.price == price.amount}
    codes = {offer.gtin for offer in product.offers}
    barcode = _barcode((codes.pop() if len(codes) == 1 else None) or (None if chosen else product.gtin))
    part_number = product.mpn if product.mpn != product.sku or not str(product.mpn).isdecimal() else None
    currency = price.currency or "RUB"
    is_foreign = currency != "RUB"
    doubts = (
        price.note,
        stock_doubt,
        WHICH_VARIANT if price.amount and not chosen and names_variant(address) else None,
        notice("shop.foreign", "The price is in {currency}, not in roubles.", currency=currency)
        if is_foreign
        else None,
    )
    return Card(
        source=SOURCE.name,
        id=product_id(address) + f"#{currency}" * is_foreign,  # prices in two currencies are two histories
        title=_with_brand(page.title, product.brand),
        url=address,
        brand=product.brand,
        price=price.amount,
        conditional_price=price.conditional,
        price_condition=price.condition,
        currency=currency,
        unpriced=price.unpriced,
        note=price.note,
        in_stock=in_stock,
        condition="used" if "used" in conditions else None,
        rating=product.rating,
        review_count=product.review_count,
        seller=site,
        image=product.image,
        chosen=variant_of(chosen, currency) if chosen else None,
        variants=variants_of(whole, currency) if price.amount or in_stock is False else None,
        specs={name: code for name, code in (("GTIN", barcode), ("MPN", part_number)) if code} or None,
        identity=Identity(part_number=part_number, barcodes=(barcode,) if barcode else ()),
        warnings=list(filter(None, doubts)),
    )


def _stock(product: MarkedProduct, shown: Shown) -> tuple[bool | None, Notice | None]:
    marked, labels = product.in_stock, shown.labels
    if not labels or (marked and any(offer.in_stock is False for offer in product.offers)):  # a label may be a size's
        return marked, None
    if labels[0] == "in_stock":
        return (None, STOCK_DIFFERS) if marked is False else (marked or "sold_out" not in labels or None, None)
    if marked is False:
        return False, None
    if set(labels) == {"sold_out"} and len(product.offers) == 1:
        return False, SOLD_OUT if marked else None
    return None, STOCK_DIFFERS if marked else None


def _barcode(code: str | None) -> str | None:
    """Shops put their own numbers here too, which seldom have the right check digit."""
    if not (code and re.fullmatch(r"[0-9]{8}|[0-9]{12,14}", code) and int(code)):
        return None
    return None if sum(int(digit) * (3 if at % 2 else 1) for at, digit in enumerate(reversed(code))) % 10 else code


def _with_brand(title: str | None, brand: str | None) -> str | None:
    named, branded = (re.sub(r"\W", "", (words or "").casefold()) for words in (title, brand))
    return title if not title or branded in named else joined(title, brand)
