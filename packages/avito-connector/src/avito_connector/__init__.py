"""Avito."""

from avito_connector import card, search, seller
from avito_connector.site import SOURCE
from mcp_core import serve

__all__ = ["SOURCE", "card", "main", "search", "seller"]


def main() -> None:
    serve(SOURCE)
