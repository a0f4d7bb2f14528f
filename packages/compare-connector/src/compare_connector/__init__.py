"""Where is this exact product cheapest?"""

from compare_connector import offers, prices
from compare_connector.basket import tools as basket_tools
from compare_connector.memory import tools as memory_tools
from compare_connector.source import SOURCE
from compare_connector.watches import tools as watch_tools
from mcp_core import serve

__all__ = ["SOURCE", "basket_tools", "main", "memory_tools", "offers", "prices", "watch_tools"]


def main() -> None:
    serve(SOURCE, with_shops=True)
