"""Where is this exact product cheapest?"""

from compare_connector import offers, prices
from compare_connector.source import SOURCE
from mcp_core import serve

__all__ = ["SOURCE", "main", "offers", "prices"]


def main() -> None:
    serve(SOURCE, with_shops=True)
