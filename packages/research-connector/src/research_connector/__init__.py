"""Web search and page reading."""

from mcp_core import Source, serve
from mcp_core.transport.guard import Resolver, resolve
from research_connector.config import load_config
from research_connector.startup import usable_instances
from research_connector.tools import build_source

__all__ = ["SOURCE", "connector", "main"]


def connector(resolver: Resolver = resolve) -> Source:
    """The source as the environment configures it."""
    config = load_config(resolver)
    return build_source(config, usable_instances(config))


SOURCE = connector


def main() -> None:
    serve(SOURCE)
