"""Lamoda."""

from lamoda_connector import card, search
from lamoda_connector.site import SOURCE
from mcp_core import serve

__all__ = ["SOURCE", "card", "main", "search"]


def main() -> None:
    serve(SOURCE)
