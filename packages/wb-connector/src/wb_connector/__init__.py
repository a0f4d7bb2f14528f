"""Wildberries."""

from mcp_core import serve
from wb_connector import assortment, card, catalogue, feedback, offers, seller
from wb_connector.site import SOURCE

__all__ = ["SOURCE", "assortment", "card", "catalogue", "feedback", "main", "offers", "seller"]


def main() -> None:
    serve(SOURCE)
