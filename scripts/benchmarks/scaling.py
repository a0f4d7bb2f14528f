"""Ten times the usual input must cost no more than ten times the time and memory."""

import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from io import BytesIO
from itertools import count, cycle
from pathlib import Path

import psutil
from pypdfium2 import PdfDocument  # type: ignore[import-untyped]

from benchmarks.harness import SHARED, Server, Twin, answer_searches, milliseconds, peak_mib, ratio, wb_page
from benchmarks.reading import reader

NOISE_MIB = 2  # the allocator takes memory in steps, so a smaller growth is counted as this

Work = Callable[[Server, int], object]  # the number makes each run's input new
Case = Callable[[Twin, int], tuple[AbstractContextManager[Server], Work]]


def rows(twin: Twin, scale: int) -> tuple[Server, Work]:
    answer_searches(twin, wb_page(100 * scale))
    return Server.of("marketplace-mcp", twin), lambda server, run: server.call("wb_search", query=f"топор {run}")


def offers(twin: Twin, scale: int) -> tuple[Server, Work]:
    lines = (SHARED / "matching/cases.jsonl").read_text(encoding="utf-8").splitlines()
    listings = cycle(listing for line in lines for listing in json.loads(line)["listings"])

    def judge(server: Server, run: int) -> None:
        numbered = zip(range(300 * scale), listings, strict=False)
        given = [
            {"source": "wb", "title": f"{row['title']} арт. {run}{n}", "price": row["price"]} for n, row in numbered
        ]
        server.call("compare_offers", query="iphone 14 pro 256", offers=given)

    return Server.of("marketplace-mcp", twin), judge


def article(twin: Twin, scale: int) -> tuple[AbstractContextManager[Server], Work]:
    paragraphs = "".join(f"<p>Абзац {n}: {'чай заваривают кипятком, ' * 10}</p>" for n in range(60 * scale))
    return _file(twin, f"<html><body><article>{paragraphs}</article></body></html>".encode(), "text/html")


def price_list(twin: Twin, scale: int) -> tuple[AbstractContextManager[Server], Work]:
    lines = (
        f"<tr><td><a href=/{n:05}>{'Болт с гайкой ' * 7}</a><td><s>{n:05}9</s> {n:05} ₽" for n in range(2000 * scale)
    )
    return _file(twin, f"<h1>Прайс</h1><table><tr><th>Товар<th>Цена{''.join(lines)}".encode(), "text/html")


def unclosed_tags(twin: Twin, scale: int) -> tuple[AbstractContextManager[Server], Work]:
    lines = (f"<font size=2>Болт оцинкованный {n:05} стоит {n:05} рублей<br>" for n in range(6000 * scale))
    return _file(twin, f"<h1>Прайс</h1>{''.join(lines)}".encode(), "text/html")


def pdf_pages(twin: Twin, scale: int) -> tuple[AbstractContextManager[Server], Work]:
    book = PdfDocument(max((SHARED / "reading/pdf").glob("*.pdf"), key=lambda path: path.stat().st_size))
    copy, file = PdfDocument.new(), BytesIO()
    copy.import_pages(book, list(range(10, 50)) * scale)
    copy.save(file)
    return _file(twin, file.getvalue(), "application/pdf")


def tenfold(twin: Twin) -> Iterator[str]:
    return _ratios(twin, {"1,000 rows against 100": rows, "3,000 offers against 300": offers})


def tenfold_reading(twin: Twin) -> Iterator[str]:
    cases: dict[str, Case] = {
        "an article of 600 paragraphs against 60": article,
        "a table of 20,000 rows against 2,000": price_list,
        "60,000 unclosed tags against 6,000": unclosed_tags,
        "400 PDF pages against 40": pdf_pages,
    }
    return _ratios(twin, cases)


def _ratios(twin: Twin, cases: dict[str, Case]) -> Iterator[str]:
    for name, case in cases.items():
        (time, memory), (usual_time, usual_memory) = _cost(twin, case, 10), _cost(twin, case, 1)
        yield ratio(f"CPU: {name}", time, usual_time, "ms", 10)
        yield ratio(f"Peak memory growth: {name}", memory, usual_memory, "MiB", 10)


def _cost(twin: Twin, case: Case, scale: int) -> tuple[float, float]:
    """CPU and memory count the workers too, and memory what the first call loads."""
    running, work = case(twin, scale)
    runs = count()
    with running as server:
        idle = server.mib()
        work(server, next(runs))
        process = psutil.Process(server.process.pid)
        family = [process, *process.children()]
        time = milliseconds(lambda: work(server, next(runs)), lambda: sum(map(_cpu_seconds, family)), runs=5)
        return time, max(NOISE_MIB, sum(map(peak_mib, family)) - idle)


def _cpu_seconds(process: psutil.Process) -> float:
    """To the nanosecond, where `cpu_times` counts in steps of 10 ms."""
    threads = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def _file(twin: Twin, body: bytes, kind: str) -> tuple[AbstractContextManager[Server], Work]:
    """The work is to read it to its end."""

    def read(server: Server, run: int) -> None:
        offset = 0
        while offset is not None:
            part = server.call("read_page", url=f"{twin.proxy.url}/file?n={run}", offset=offset, max_chars=200_000)
            offset = part["structuredContent"].get("next_offset")

    return reader(twin, {"file": (body, kind)}), read


ALL = (tenfold, tenfold_reading)
