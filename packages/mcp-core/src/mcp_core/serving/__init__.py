"""Serving operations over MCP. The SDK is imported only once a server really starts."""

from mcp_core.serving.offering import Offering, Prompt
from mcp_core.serving.start import add_transport_options, run_server, serve

__all__ = ["Offering", "Prompt", "add_transport_options", "run_server", "serve"]
