"""Has the MCP Inspector and the conformance suite, neither of which shares code with our SDK, check the server."""

import json
import re
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from checking import DEMO_QUERY, ROOT, Failed, Scratch, Tally, checks, expect, expect_a_winner

INSPECTOR = ("@modelcontextprotocol/inspector", "2.19.0", "mcp-inspector")
CONFORMANCE = ("@modelcontextprotocol/conformance", "0.2.0-alpha.12", "conformance")
NODE = str(files("playwright") / "driver" / "node")  # the conformance suite crashes on Node 20; this one is newer
SERVER = str(Path(sys.executable).with_name("marketplace-mcp"))
EVERY_TOOL = {"HH_TOOLSETS": "all"}
TOOL_FAILED, TIME_TO_START = 5, 60

# The suite's other scenarios need tools, prompts or resources with names of its own. The one on parallel streams
# needs a session before 2026-07-28, and this server keeps none.
ANY_ERA = ("tools-list", "resources-list", "prompts-list", "dns-rebinding-protection")
SCENARIOS = {
    "2025-11-25": ("server-initialize", "ping", *ANY_ERA),
    "2026-07-28": (
        *ANY_ERA,
        *("server-sse-multiple-streams", "caching", "http-header-validation", "sep-2164-resource-not-found"),
        "server-stateless",
    ),
}


class Inspector:
    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self._script = scratch.node_script(*INSPECTOR)

    def lists_strictly(self, target: Sequence[str], era: str, wanted: set[str]) -> None:
        listed = self._ask(target, era, "--method", "tools/list", "--strict")
        missing = wanted - {tool["name"] for tool in listed["tools"]}
        expect(not missing, f"no {missing}")

    def calls(self, target: Sequence[str], era: str) -> None:
        call = ("--method", "tools/call", "--tool-name")
        result = self._ask(target, era, *call, "compare_prices", "--tool-arg", f"query={DEMO_QUERY}")
        expect_a_winner(result["structuredContent"])
        expect(json.loads(result["content"][0]["text"]) == result["structuredContent"], "the text part differs")
        protocols_own = [key for key in result.get("_meta", {}) if not key.startswith("rynok/")]
        expect(bool(protocols_own) == (era == "modern"), f"the answer is not of the {era} era")
        refusal = self._ask(target, era, *call, "wb_card", "--tool-arg", "product=nonsense", code=TOOL_FAILED)
        expect(json.loads(refusal["content"][0]["text"])["code"] == "bad_request", refusal)

    def _ask(self, target: Sequence[str], era: str, *options: str, code: int = 0) -> Any:
        arguments = ("--cli", *target, "--protocol-era", era, "--format", "json", *options)
        return json.loads(self._scratch.run("node", self._script, *arguments, code=code))["result"]


@contextmanager
def http_server(scratch: Scratch, *flags: str, env: Mapping[str, str]) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = scratch.folder / f"server-{port}.log"
    with log.open("wb") as stderr:
        settings = scratch.env | dict(env) | {"MCP_PORT": str(port)}
        server = subprocess.Popen([SERVER, "--transport", "http", *flags], env=settings, cwd=log.parent, stderr=stderr)
    try:
        give_up = time.monotonic() + TIME_TO_START
        while b"Serving MCP" not in log.read_bytes():
            if server.poll() is not None or time.monotonic() > give_up:
                raise Failed(f"the server did not start:\n{log.read_text(errors='replace')}")
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/mcp"
    finally:
        server.terminate()
        server.wait(15)


def inspect(scratch: Scratch, tally: Tally) -> None:
    inspector, key = Inspector(scratch), secrets.token_hex(16)
    keys, bearer = {"MCP_API_KEYS": key}, ("--header", f"Authorization: Bearer {key}")
    home = ("-e", f"RYNOK_HOME={scratch.env['RYNOK_HOME']}")
    full = {"compare_prices", "wb_search", "read_page", "hh_vacancy_search", "hh_negotiation_collection"}
    with http_server(scratch, env=keys | EVERY_TOOL) as real, http_server(scratch, "--demo", env=keys) as demo:
        listing = {"stdio": (SERVER, *home, "-e", "HH_TOOLSETS=all"), "HTTP": (real, *bearer)}
        calling = {"stdio": (SERVER, "--demo", "--", *home), "HTTP": (demo, *bearer)}
        for era in ("legacy", "modern"):
            for road in listing:
                tally.check(f"Inspector lists, {road}, {era}", inspector.lists_strictly, listing[road], era, full)
                tally.check(f"Inspector calls, {road}, {era}", inspector.calls, calling[road], era)
    compact = (SERVER, "--compact", "--", *home)
    tally.check("Inspector lists the compact set", inspector.lists_strictly, compact, "legacy", {"marketplace_card"})


def conform(scratch: Scratch, tally: Tally) -> None:
    suite = scratch.node_script(*CONFORMANCE)

    def passes(url: str, scenario: str, version: str) -> None:
        baseline = ROOT / ".ci/protocol_baseline.yml"
        options = ("--url", url, "--scenario", scenario, "--spec-version", version, "--expected-failures", baseline)
        told = scratch.run(NODE, suite, "server", *options)
        expect(re.search(r"Passed: [1-9]", told), f"nothing was checked:\n{told}")  # a skipped scenario exits with 0

    with http_server(scratch, "--demo", env={}) as url:
        for version, scenarios in SCENARIOS.items():
            for scenario in scenarios:
                tally.check(f"conformance {scenario}, {version}", passes, url, scenario, version)


def main() -> None:
    with checks() as (scratch, tally):
        inspect(scratch, tally)
        conform(scratch, tally)


if __name__ == "__main__":
    main()
