"""Sellers' reports as spreadsheets. See docs/reports.md."""

from mcp_core import serve
from report_connector import tools
from report_connector.source import SOURCE

__all__ = ["SOURCE", "main", "tools"]


def main() -> None:
    serve(SOURCE, with_shops=True)
