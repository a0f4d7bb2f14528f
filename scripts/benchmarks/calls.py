"""What searches and comparisons cost."""

import json
import time
from collections.abc import Iterator
from functools import partial
from itertools import count
from statistics import median
from typing import Any

from benchmarks.harness import SHARED, Server, Twin, answer_searches, milliseconds, ratio, row, wb_page
from mcp_core.parsing import parse_html

EIGHT = ("wb", "ozon", "yandex", "detmir", "dns", "citilink", "lamoda", "megamarket")
USUAL_DELAY = 0.3


def empty_call(twin: Twin) -> float:
    with Server.empty(twin) as server:
        return server.cpu_per_call("nothing", [{}] * 1000)


def distinct(how_many: int, start: int = 0) -> list[dict[str, Any]]:
    return [{"query": f"топор {number}"} for number in range(start, start + how_many)]


def cache_hit(twin: Twin) -> Iterator[str]:
    answer_searches(twin, wb_page(100))
    with Server.of("marketplace-mcp", twin) as server:
        size = len(server.call("wb_search", query="топор")["content"][0]["text"].encode()) / 1000
        hits = [(server.cpu_per_call("wb_search", [{"query": "топор"}] * 1000), empty_call(twin)) for _ in range(3)]
    yield ratio("CPU of a cache hit", median(hit for hit, _ in hits), median(empty for _, empty in hits), "ms", 2)
    yield row("Default search result, text part", "20 rows", "", size, 8, " KB")


def parsing(twin: Twin) -> Iterator[str]:
    empty, body = empty_call(twin), wb_page(100)
    answer_searches(twin, body)
    with Server.of("marketplace-mcp", twin) as server:
        cost = server.cpu_per_call("wb_search", distinct(300))
    bare = milliseconds(lambda: json.loads(body), time.process_time, 50)
    yield ratio("CPU of a 100-row Wildberries search", cost, empty + bare, "ms", 4)

    page = SHARED / "captures/yandex/card_lamp_whole_2025.html"
    twin.sites.serve = {"card": page}
    with Server.of("marketplace-mcp", twin, YANDEX_CACHE_TTL="0") as server:
        cost = server.cpu_per_call("yandex_card", [{"product": "3819128222"}] * 100)
    bare = milliseconds(partial(parse_html, page.read_bytes()), time.process_time, 50)
    yield ratio("CPU of a 2 MB Yandex page", cost, empty + bare, "ms", 4)


def memory_growth(twin: Twin) -> Iterator[str]:
    answer_searches(twin, wb_page(100))
    with Server.of("marketplace-mcp", twin) as server:
        idle = server.mib()
        for arguments in distinct(2000):
            server.call("wb_search", **arguments)
        after = server.mib()
    yield row("Memory growth over 2,000 searches", f"{after:.0f} MiB", f"{idle:.0f} MiB", after - idle, 30, " MiB")


def identical_calls(twin: Twin) -> Iterator[str]:
    answer_searches(twin, wb_page(100), USUAL_DELAY)
    numbers = count()
    with Server.of("marketplace-mcp", twin) as server:
        server.call("wb_search", query="warm-up")
        one = milliseconds(lambda: server.calls("wb_search", distinct(1, next(numbers))), runs=5)
        twin.sites.log.clear()
        fifty = milliseconds(lambda: server.calls("wb_search", distinct(1, next(numbers)) * 50), runs=5)
    requests = sum(role == "search" for role, _, _ in twin.sites.log) / 5
    yield ratio(f"50 identical calls at once ({requests:g} request)", fifty, one, "ms", 1.5)


def comparison(twin: Twin) -> Iterator[str]:
    def delayed(reply: Any, request: Any) -> Any:
        time.sleep(1)
        return reply

    def compare(*sources: str) -> None:
        if not server.call("compare_prices", query="rtx 5070", sources=sources)["structuredContent"]["complete"]:
            raise SystemExit("A source failed in the comparison.")

    with Server.of("marketplace-mcp", twin, **{f"{name.upper()}_CACHE_TTL": "0" for name in EIGHT}) as server:
        compare(*EIGHT)
        twin.sites.spoil = {"search": delayed}
        slowest = max(milliseconds(partial(compare, name)) for name in EIGHT)
        together = milliseconds(partial(compare, *EIGHT), runs=3)
    yield ratio("Comparison over eight sources", together, slowest, "ms", 1.2)


ALL = (cache_hit, parsing, memory_growth, identical_calls, comparison)
