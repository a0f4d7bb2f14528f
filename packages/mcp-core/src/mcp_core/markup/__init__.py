"""What a page tells search engines about its product: schema.org's JSON-LD and microdata, and OpenGraph.

Markup can be stale or false, so a caller that has the page's visible text should hold the two against each other.
"""

from mcp_core.markup.items import json_ld_item, json_ld_scripts
from mcp_core.markup.page import marked_products, open_graph_product, page_category, page_product
from mcp_core.markup.product import MarkedOffer, MarkedProduct, schema_stock

__all__ = [
    "MarkedOffer",
    "MarkedProduct",
    "json_ld_item",
    "json_ld_scripts",
    "marked_products",
    "open_graph_product",
    "page_category",
    "page_product",
    "schema_stock",
]
