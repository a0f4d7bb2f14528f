"""For a connector's tests: a real MCP client, and the kinds of the sentences that it receives."""

from mcp_core.testing.client import Tools, connect, connect_to
from mcp_core.testing.sentences import kind, kinds, kinds_in, listening, notice_of

__all__ = ["Tools", "connect", "connect_to", "kind", "kinds", "kinds_in", "listening", "notice_of"]
