"""The unified server and the command line."""

from mcp_core.registry import discover
from mcp_core.runtime import Runtime
from mcp_core.serving import Offering, run_server


def main() -> None:
    def offer() -> Offering:
        found = discover()
        runtime = Runtime(found.sources, dropped=found.dropped)
        return Offering("rynok", runtime, [tool for source in found.sources for tool in source.operations])

    run_server(offer, "stdio")
