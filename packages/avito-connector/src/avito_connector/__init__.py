"""Avito."""

from avito_connector import card, catalogue, seller
from avito_connector.site import SOURCE
from mcp_core import serve

__all__ = ["SOURCE", "card", "catalogue", "main", "seller"]


def main() -> None:
    serve(SOURCE)
