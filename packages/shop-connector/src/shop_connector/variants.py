"""A product's offers are its sizes or variants, and a link may name one."""

import re
from urllib.parse import urlsplit

from mcp_core.markup import MarkedOffer, MarkedProduct
from mcp_core.models import Variant
from shop_connector.addresses import choices

MOST_LISTED = 30
NAMES_VARIANT = re.compile(r"(?i)variant|variation|sku|offer|^oid$|size|colou?r|attribute|option|modif|edition")


def chosen_offer(product: MarkedProduct, address: str) -> MarkedOffer | None:
    """The one of several whose own address, or whose code, the link has."""
    asked, path = choices(address), urlsplit(address).path.rstrip("/")
    codes = {value for name, value in asked.items() if NAMES_VARIANT.search(name)}

    def is_named(offer: MarkedOffer) -> bool:
        url = offer.url or ""
        if "[" in url or not url:  # brackets are how an address fails to parse
            return offer.sku in codes
        if own := choices(url):
            return own.items() <= asked.items() or offer.sku in codes
        return offer.sku in codes or urlsplit(url).path.rstrip("/") == path

    named = list(filter(is_named, product.offers))
    return named[0] if len(named) == 1 < len(product.offers) else None


def names_variant(address: str) -> bool:
    return any(map(NAMES_VARIANT.search, choices(address)))


def variant_of(offer: MarkedOffer, currency: str) -> Variant:
    price = offer.price if offer.currency == currency else None
    return Variant(title=offer.name or offer.sku, id=offer.sku or offer.url, price=price, in_stock=offer.in_stock)


def variants_of(product: MarkedProduct, currency: str) -> list[Variant] | None:
    """Only those that can be told apart."""
    named = {(offer.name, offer.sku): offer for offer in product.offers if offer.name or offer.sku}
    return [variant_of(offer, currency) for offer in named.values()][:MOST_LISTED] if len(named) > 1 else None
