"""From spawn to the list of tools."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from benchmarks.harness import Server, Twin, ratio

RUNS = 9


def start_up(twin: Twin) -> Iterator[str]:
    cpu, memory = defaultdict[str, list[float]](list), defaultdict[str, list[float]](list)
    for name in ("empty", "marketplace-mcp", "wb-mcp") * RUNS:
        with Server.empty(twin) if name == "empty" else Server.of(name, twin) as server:
            cpu[name].append(server.cpu())
            memory[name].append(server.mib())
    yield ratio("CPU to `tools/list`, unified", median(cpu["marketplace-mcp"]), median(cpu["empty"]), "ms", 1.15)
    yield ratio("CPU to `tools/list`, `wb-mcp`", median(cpu["wb-mcp"]), median(cpu["empty"]), "ms", 1.15)
    yield ratio("Memory when idle, unified", median(memory["marketplace-mcp"]), median(memory["empty"]), "MiB", 1.25)


ALL = (start_up,)
