"""DNS."""

from dns_connector import card, catalogue, feedback
from dns_connector.site import SOURCE
from mcp_core import serve

__all__ = ["SOURCE", "card", "catalogue", "feedback", "main"]


def main() -> None:
    serve(SOURCE)
