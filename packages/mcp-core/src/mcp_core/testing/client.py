"""Calls tools through a real MCP client, for a connector's tests."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from mcp import Client, types

from mcp_core.runtime import Runtime
from mcp_core.runtime.registry import Connector, load
from mcp_core.runtime.selfcheck import selfcheck_operation
from mcp_core.serving.offering import Offering
from mcp_core.serving.server import build_server
from mcp_core.transport.channel import Transport


class Tools:
    def __init__(self, client: Client, runtime: Runtime) -> None:
        self.client = client
        self.runtime = runtime

    async def call(self, tool: str, /, **arguments: Any) -> Any:
        """The result of a call that must succeed."""
        result, body = await self._call(tool, arguments)
        assert not result.is_error, body
        assert result.structured_content == body
        return body

    async def error(self, tool: str, /, **arguments: Any) -> Any:
        """The error of a call that must fail."""
        result, body = await self._call(tool, arguments)
        assert result.is_error, body
        return body

    async def _call(self, tool: str, arguments: dict[str, Any]) -> tuple[types.CallToolResult, Any]:
        result = await self.client.call_tool(tool, arguments)
        assert isinstance(result.content[0], types.TextContent)
        return result, json.loads(result.content[0].text)


@asynccontextmanager
async def connect(*connectors: Connector, transport: Transport | None = None, **client: Any) -> AsyncIterator[Tools]:
    """Settings are read here, so set them first. `client` goes to `mcp.Client`: mode="legacy" is the older era."""
    sources = [load(connector) for connector in connectors]
    tools = [tool for source in sources for tool in (*source.operations, selfcheck_operation(source))]
    async with connect_to(Offering("test", Runtime(sources, transport=transport), tools), **client) as connected:
        yield connected


@asynccontextmanager
async def connect_to(offering: Offering, **client: Any) -> AsyncIterator[Tools]:
    async with offering.runtime as runtime, Client(build_server(offering), **client) as connected:
        yield Tools(connected, runtime)
