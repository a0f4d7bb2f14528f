"""Measures report_assortment on 1,000 rows and on 10,000. Fails past 100 MiB added, or past ten times the CPU.

uv run python scripts/bench_reports.py

Each figure is the median of five new processes, in which the real Wildberries parser reads scripted pages. Both a
process's first report and a repeated one are judged. The repeats of either size come to the same number of rows, since
Python's full garbage collections are so rare that one small report would seldom pay its share.
"""

import asyncio
import os
import sys
import tempfile
import time
from multiprocessing import get_context
from statistics import mean, median
from typing import Any, NamedTuple

import psutil
from benchmarks.harness import peak_mib

import report_connector
import wb_connector
from mcp_core import Request
from mcp_core.runtime import Runtime
from mcp_core.runtime.call import Caller
from mcp_core.transport.scripted import ScriptedSites

SIZES, ROUNDS = (1000, 10_000), 5
REPEATED_ROWS = 20_000
MOST_MIB, MOST_TIMES = 100, 10


class Cost(NamedTuple):
    first: float  # seconds of CPU for a process's first report, which loads the libraries
    repeat: float  # and the mean for its later ones, in which every price has changed
    mib: float  # added at the peak of all


def product(article: int, markup: int) -> dict[str, Any]:
    price = (500 + article % 3000 + markup) * 100
    return {
        "id": 10**8 + article,
        "name": f"Термокружка автомобильная с трубочкой и ситечком, модель {article}",
        "brand": f"Бренд {article % 40}",
        "supplier": "Большой магазин",
        "sizes": [{"price": {"product": price, "basic": price * 2}}],
        "totalQuantity": 20,
        "reviewRating": 4.7,
        "feedbacks": article % 900,
        "time1": 4,
        "time2": 40,
    }


async def reports(rows: int) -> Cost:
    sites, seconds = ScriptedSites(), list[float]()

    def page(request: Request) -> dict[str, Any]:
        start = (int(request.params["page"]) - 1) * 100
        return {"products": [product(n, len(seconds)) for n in range(start, start + 100)], "total": rows}

    sites.on("u-catalog", page)
    tool, arguments = report_connector.SOURCE["report_assortment"], {"seller": "1", "source": "wb"}
    async with Runtime([wb_connector.SOURCE], transport=sites) as runtime:
        before = psutil.Process().memory_info().rss
        for _ in range(1 + REPEATED_ROWS // rows):
            started = time.process_time()
            report = await runtime.call(tool, arguments, Caller(unhurried=True))
            seconds.append(time.process_time() - started)
    assert report.summary.figures["repriced"] == rows
    return Cost(seconds[0], mean(seconds[1:]), peak_mib(psutil.Process()) - before / 2**20)


def measure(rows: int) -> Cost:
    with tempfile.TemporaryDirectory() as home:
        os.environ["RYNOK_HOME"] = home
        return asyncio.run(reports(rows))


def main() -> int:
    if sys.platform != "linux":
        raise SystemExit("The benchmarks need Linux.")
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        costs = pool.map(measure, SIZES * ROUNDS, chunksize=1)
    small, large = medians = [Cost(*map(median, zip(*costs[place::2], strict=True))) for place in range(2)]
    for rows, cost in zip(SIZES, medians, strict=True):
        print(f"{rows:>6,} rows: first {cost.first:.2f} s of CPU, repeat {cost.repeat:.2f} s, {cost.mib:.0f} MiB added")
    first, repeat = large.first / small.first, large.repeat / small.repeat
    print(f"times the CPU: first {first:.2f}, repeat {repeat:.2f} (limit {MOST_TIMES})")
    return int(large.mib >= MOST_MIB or max(first, repeat) > MOST_TIMES)


if __name__ == "__main__":
    sys.exit(main())
