"""Taobao and Tmall."""

from mcp_core import serve
from taobao_connector import card, search
from taobao_connector.site import SOURCE

__all__ = ["SOURCE", "card", "main", "search"]


def main() -> None:
    serve(SOURCE)
