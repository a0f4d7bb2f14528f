"""Yandex Market."""

from mcp_core import serve
from yandex_connector import card, reviews, search
from yandex_connector.site import SOURCE

__all__ = ["SOURCE", "card", "main", "reviews", "search"]


def main() -> None:
    serve(SOURCE)
