"""Any shop's product page, read by its link."""

from dataclasses import replace

from mcp_core import serve
from shop_connector import card
from shop_connector.selfcheck import SELFCHECK
from shop_connector.source import SOURCE

__all__ = ["SOURCE", "card", "main"]


def main() -> None:
    serve(replace(SOURCE, operations=[*SOURCE.operations, SELFCHECK]))
