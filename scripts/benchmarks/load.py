"""Fifty HTTP clients for a minute, on loopback."""

import asyncio
import json
import random
import socket
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

import httpx
import psutil

from benchmarks.harness import Twin, answer_searches, row, script_path, wb_page

CLIENTS, SECONDS, SETTLING = 50, 60, 15
KEY = "a-key-for-the-benchmark"
HEADERS = {"Authorization": f"Bearer {KEY}", "Accept": "application/json, text/event-stream"}
NEW_QUERIES = 0.05  # the share of calls that go to the site; the rest repeat ten queries


def http_load(twin: Twin) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    answer_searches(twin, wb_page(100))
    environment = twin.environment() | {"MCP_PORT": str(port), "MCP_API_KEYS": KEY}
    command = [script_path("marketplace-mcp"), "--transport", "http"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            _wait_for(port)
            outcomes, settled, final = asyncio.run(_load(port, psutil.Process(server.pid)))
        finally:
            server.terminate()
    rate = f"{outcomes.total() / SECONDS:.0f} calls a second"
    yield row(f"Errors of {CLIENTS} HTTP clients in {SECONDS} s", rate, "", outcomes[False], 0, "")
    yield row(
        f"Memory growth after their first {SETTLING} s",
        f"{final:.0f} MiB",
        f"{settled:.0f} MiB",
        final - settled,
        5,
        " MiB",
    )


def _wait_for(port: int) -> None:
    for _ in range(300):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.1)
    raise SystemExit("The HTTP server did not start.")


async def _load(port: int, server: psutil.Process) -> tuple[Counter[bool], float, float]:
    outcomes, rng = Counter[bool](), random.Random(1)

    async def client() -> None:
        async with httpx.AsyncClient(headers=HEADERS, trust_env=False, verify=trust, timeout=60) as http:
            while time.monotonic() < end:
                query = f"топор {rng.random() if rng.random() < NEW_QUERIES else rng.randrange(10)}"
                params = {"name": "wb_search", "arguments": {"query": query}}
                message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
                outcomes[_is_whole(await http.post(f"http://127.0.0.1:{port}/mcp", json=message))] += 1

    trust, end = httpx.create_ssl_context(), time.monotonic() + SECONDS
    clients = asyncio.gather(*(client() for _ in range(CLIENTS)))
    await asyncio.sleep(SETTLING)
    settled = server.memory_info().rss / 2**20
    await clients
    return outcomes, settled, server.memory_info().rss / 2**20


def _is_whole(answer: httpx.Response) -> bool:
    events = [line.removeprefix("data:") for line in answer.text.splitlines() if line.startswith("data:")]
    result = json.loads(events[-1]).get("result", {}) if answer.is_success and events else {}
    return len(result.get("structuredContent", {}).get("items", ())) == 20


ALL = (http_load,)
