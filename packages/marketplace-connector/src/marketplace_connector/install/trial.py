"""Starts a server as a client would, to prove that its command works."""

import asyncio
import tempfile
from collections.abc import Mapping
from typing import TextIO, cast

from marketplace_connector.install.entries import Launch
from marketplace_connector.install.errors import InstallError
from mcp_core.redaction import redact

TIME_TO_START = 90  # a first start on Windows waits for the virus scanner


async def count_tools(launch: Launch, env: Mapping[str, str] | None = None) -> int:
    """The server gets `env` and the few variables that clients pass on, not this shell's settings."""
    from mcp import Client, StdioServerParameters
    from mcp.client.stdio import stdio_client

    server = StdioServerParameters(command=launch.command, args=list(launch.args), env=dict(env or {}))
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        pipes = stdio_client(server, cast(TextIO, log))
        try:
            async with asyncio.timeout(TIME_TO_START), Client(pipes, mode="legacy") as client:
                return len((await client.list_tools()).tools)
        except OSError as error:
            why = error.strerror or f"no answer within {TIME_TO_START} s"
        except Exception:  # the SDK wraps a closed pipe in groups of several types; the log says more
            log.seek(0)
            why = (log.read().strip().splitlines() or ["it exited without a word"])[-1]
    raise InstallError(redact(f"{launch.command} does not start: {why}"))
