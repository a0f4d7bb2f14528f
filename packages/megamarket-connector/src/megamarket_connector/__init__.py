"""Megamarket."""

from mcp_core import serve
from megamarket_connector import card, search
from megamarket_connector.site import SOURCE

__all__ = ["SOURCE", "card", "main", "search"]


def main() -> None:
    serve(SOURCE)
