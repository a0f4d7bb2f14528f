"""AliExpress Russia."""

from aliexpress_connector import card, reviews, search
from aliexpress_connector.site import SOURCE
from mcp_core import serve

__all__ = ["SOURCE", "card", "main", "reviews", "search"]


def main() -> None:
    serve(SOURCE)
