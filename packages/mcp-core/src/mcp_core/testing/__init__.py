"""For a connector's tests: a real MCP client, and the kinds of the sentences that it receives."""

from mcp_core.testing.client import Tools, connect, connect_to

__all__ = ["Tools", "connect", "connect_to"]
