"""Ozon."""

from mcp_core import serve
from ozon_connector import card, reviews, search, sellers
from ozon_connector.site import SOURCE

__all__ = ["SOURCE", "card", "main", "reviews", "search", "sellers"]


def main() -> None:
    serve(SOURCE)
