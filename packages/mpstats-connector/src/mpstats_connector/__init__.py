"""MPStats sales and stock estimates."""

from mcp_core import serve
from mpstats_connector import allowance, sales, stock
from mpstats_connector.api import SOURCE

__all__ = ["SOURCE", "allowance", "main", "sales", "stock"]


def main() -> None:
    serve(SOURCE)
