"""A product's price and stock as its markup states them, held against what the page shows."""

import re

from mcp_core import Notice, notice
from mcp_core.markup import MarkedProduct
from research_connector.read.content import visible
from research_connector.read.extract.html.blocks import Block
from research_connector.read.extract.html.labels import LONGEST_LABEL, PRICE, STOCK

STOCK_DIFFERS = notice("research.stock_differs", "The markup and the page disagree on whether it is in stock.")
PRICE_DIFFERS = notice("research.price_differs", "The price in the markup is not one that the page shows as current.")


def stated(product: MarkedProduct, own: list[Block]) -> tuple[str, list[Notice]]:
    """One line in schema.org's own words, so that it is not taken for the page's text, and the doubts about it."""
    shown = re.sub(r"~~[^~]*~~", "", visible("\n".join(block.markdown for block in own)))
    top = next((place for place, block in enumerate(own) if block.node.tag == "h1"), 0)
    labels = (block.markdown for block in (*own[top:], *own[:top]) if len(block.letters) <= LONGEST_LABEL)
    facts, doubts, in_stock = [], [], product.in_stock
    label = next(filter(None, map(STOCK.search, labels)), None)  # later ones are those of other goods
    if label and in_stock is not None and in_stock != bool(label["in_stock"]):
        in_stock, doubts = None, [STOCK_DIFFERS]
    numbers = re.sub(r"(?<=\d)[ ,.](?=\d{3}(?!\d))", "", shown) + " " + shown
    is_shown = any(re.search(rf"(?<!\d){int(each[0])}(?!\d)", numbers) for each in product.prices.values())
    if is_shown or in_stock is not False:  # a sold-out page keeps a price that it no longer shows
        for currency, amounts in product.prices.items():
            span = f"{amounts[0]}–{amounts[-1]}" if len(amounts) > 1 else amounts[0]
            facts.append(f"price: {span} {currency or ''}".strip())
    if facts and not is_shown and PRICE.search(shown):
        doubts.append(PRICE_DIFFERS)
    if in_stock is not None:
        facts.append(f"availability: {'InStock' if in_stock else 'OutOfStock'}")
    named = [f"name: {product.name}"] if product.name else []
    return f"schema.org/Product ({'; '.join([*named, *facts])})" if facts else "", doubts
