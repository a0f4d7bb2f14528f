"""Web search and page reading."""

from mcp_core import Source, serve
from research_connector.guard import Resolver, resolve
from research_connector.setup import load_setup
from research_connector.tools import build_source

__all__ = ["SOURCE", "connector", "main"]


def connector(resolver: Resolver = resolve) -> Source:
    """The source as the environment configures it."""
    return build_source(load_setup(resolver))


SOURCE = connector


def main() -> None:
    serve(SOURCE)
