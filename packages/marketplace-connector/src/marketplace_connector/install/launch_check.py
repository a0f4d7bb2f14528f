"""Starts a server as a client would, to prove that its command works."""

import asyncio
import tempfile
from collections.abc import Mapping
from typing import TextIO, cast

from marketplace_connector.install.entries import Launch
from marketplace_connector.install.errors import InstallError
from mcp_core.notices import Notice, counted, notice, quoted
from mcp_core.redaction import redact
from mcp_core.system_errors import system_error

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
        except TimeoutError:
            why = notice("install.silent", "It gave no answer within {seconds} s.", seconds=TIME_TO_START)
        except OSError as error:
            why = system_error(error)
        except Exception:  # the SDK wraps a closed pipe in groups of several types; the log says more
            log.seek(0)
            said = log.read().strip().splitlines()
            why = quoted(said[-1]) if said else notice("install.exited", "It exited without a word.")
    failed = notice("install.no_start", "{command} does not start.", command=launch.command)
    raise InstallError(failed.then(why).cleaned(redact))


def tool_count(count: int) -> Notice:
    return counted("install.tools", "{count} tool", "{count} tools", count=count)
