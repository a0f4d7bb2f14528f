"""Ozon."""

from mcp_core import serve
from ozon_connector import assortment, card, reviews, search, sellers
from ozon_connector.site import SOURCE

__all__ = ["SOURCE", "assortment", "card", "main", "reviews", "search", "sellers"]


def main() -> None:
    serve(SOURCE)
