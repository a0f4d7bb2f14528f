"""Where is this exact product cheapest?"""

from compare_connector.comparison import tools as comparison_tools  # isort: skip (first, to lead the tool list)
from compare_connector.basket import tools as basket_tools
from compare_connector.choice import tools as choice_tools
from compare_connector.history import tools as history_tools
from compare_connector.source import SOURCE
from compare_connector.watches import tools as watch_tools
from mcp_core import serve

__all__ = ["SOURCE", "basket_tools", "choice_tools", "comparison_tools", "history_tools", "main", "watch_tools"]


def main() -> None:
    serve(SOURCE, with_shops=True)
