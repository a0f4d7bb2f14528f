"""MCP on stdin and stdout."""

import asyncio
import io
import os
import signal
import sys
from contextlib import suppress

from mcp.server.stdio import stdio_server

from mcp_core.serving.offering import Offering
from mcp_core.serving.server import build_server

TIME_TO_TIDY = 3.5


async def serve_stdio(offering: Offering) -> None:
    """Runs until stdin closes or a signal comes; either way our tabs and workers go first."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # else a library's stray print reaches the wire at exit
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    serving = asyncio.create_task(_serve(offering))
    serving.add_done_callback(lambda _: stop.set())
    await stop.wait()
    serving.cancel()
    with suppress(TimeoutError):
        await asyncio.wait_for(offering.runtime.__aexit__(), TIME_TO_TIDY)
    sys.stderr.flush()
    # The SDK reads stdin in a thread that nothing can interrupt, and an ordinary exit would wait for it.
    os._exit(1 if serving.done() and not serving.cancelled() and serving.exception() else 0)


async def _serve(offering: Offering) -> None:
    server = build_server(offering)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
