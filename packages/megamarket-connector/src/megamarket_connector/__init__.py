"""Megamarket."""

from mcp_core import serve
from megamarket_connector import product, search
from megamarket_connector.site import SOURCE

__all__ = ["SOURCE", "main", "product", "search"]


def main() -> None:
    serve(SOURCE)
