"""Citilink."""

from citilink_connector import card, catalogue, feedback
from citilink_connector.site import SOURCE
from mcp_core import serve

__all__ = ["SOURCE", "card", "catalogue", "feedback", "main"]


def main() -> None:
    serve(SOURCE)
