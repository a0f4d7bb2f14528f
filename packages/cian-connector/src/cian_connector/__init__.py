"""Cian."""

from cian_connector import card, search
from cian_connector.site import SOURCE
from mcp_core import serve

__all__ = ["SOURCE", "card", "main", "search"]


def main() -> None:
    serve(SOURCE)
