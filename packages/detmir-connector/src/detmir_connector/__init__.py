"""Detsky Mir."""

from detmir_connector import card, catalogue, search
from detmir_connector.site import SOURCE
from mcp_core import serve

__all__ = ["SOURCE", "card", "catalogue", "main", "search"]


def main() -> None:
    serve(SOURCE)
