"""A server process whose CPU and memory can be read, and the rows of the table."""

import itertools
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any, Self

import psutil

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
EMPTY_SERVER = """
from mcp.server import MCPServer
server = MCPServer("empty")
@server.tool()
async def nothing() -> str:
    return ""
server.run()
"""

Twin = Any  # the twin's Stage, which is not part of the project


class Server:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        self.process = subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, stderr=nowhere)
        self._ids = itertools.count(1)
        self.requests([("initialize", HELLO)])
        self._send({"method": "notifications/initialized"})
        self.requests([("tools/list", {})])

    @classmethod
    def of(cls, script: str, twin: Twin, **settings: str) -> Self:
        return cls([script_path(script)], twin.environment() | settings)

    @classmethod
    def empty(cls, twin: Twin) -> Self:
        return cls([sys.executable, "-c", EMPTY_SERVER], twin.environment())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def cpu(self) -> float:
        """Milliseconds, on all of its threads. The number is Linux's id for another process's CPU clock."""
        if sys.platform != "linux":
            raise SystemExit("The benchmarks need Linux.")
        return time.clock_gettime((~self.process.pid << 3) | 2) * 1000

    def mib(self) -> float:
        return psutil.Process(self.process.pid).memory_info().rss / 2**20

    def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        return self.calls(tool, [arguments])[0]

    def calls(self, tool: str, all_arguments: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """Sent all at once. A failed call would make a figure meaningless, so it stops the run."""
        results = self.requests([("tools/call", {"name": tool, "arguments": each}) for each in all_arguments])
        if failed := [result for result in results if result.get("isError")]:
            sys.exit(f"{tool} failed: {failed[0]}")
        return results

    def cpu_per_call(self, tool: str, all_arguments: Sequence[Mapping[str, Any]]) -> float:
        """One after another, with the first to warm up."""
        self.call(tool, **all_arguments[0])
        before = self.cpu()
        for arguments in all_arguments[1:]:
            self.call(tool, **arguments)
        return (self.cpu() - before) / (len(all_arguments) - 1)

    def requests(self, requests: Sequence[tuple[str, Mapping[str, Any]]]) -> list[dict[str, Any]]:
        assert self.process.stdout
        for method, params in requests:
            self._send({"id": next(self._ids), "method": method, "params": params})
        return [json.loads(self.process.stdout.readline())["result"] for _ in requests]

    def _send(self, message: Mapping[str, Any]) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()


def peak_mib(process: psutil.Process) -> float:
    return int(Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def script_path(name: str) -> str:
    return str(Path(sys.executable).with_name(name))


def milliseconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter, runs: int = 1) -> float:
    def once() -> float:
        started = clock()
        work()
        return (clock() - started) * 1000

    return median(once() for _ in range(runs))


def answer_searches(twin: Twin, body: bytes, delay: float = 0) -> None:
    def answer(reply: Any, request: Any) -> Any:
        time.sleep(delay)
        return replace(reply, body=body)

    twin.sites.spoil = {"search": answer}


def wb_page(rows: int) -> bytes:
    """The captured rows, repeated under new ids to fill a page."""
    page = json.loads((SHARED / "captures/wb/search_v18_topor_fiskars.json").read_bytes())
    products = [row | {"id": row["id"] + n} for n, row in zip(range(rows), itertools.cycle(page["products"]))]
    return json.dumps(page | {"products": products, "total": rows}, ensure_ascii=False, separators=(",", ":")).encode()


def ratio(name: str, figure: float, baseline: float, unit: str, target: float) -> str:
    return row(name, f"{figure:.4g} {unit}", f"{baseline:.4g} {unit}", figure / baseline, target, "×")


def row(name: str, figure: str, baseline: str, result: float, target: float, unit: str) -> str:
    verdict = "met" if result <= target else "**missed**"
    return f"| {name} | {figure} | {baseline} | {result:.2f}{unit} | {target:g}{unit} | {verdict} |"
