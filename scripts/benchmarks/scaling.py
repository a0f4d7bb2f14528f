"""Ten times the usual input must cost no more than ten times the time and memory."""

import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from io import BytesIO
from itertools import count, cycle
from pathlib import Path

import psutil
from pypdf import PdfWriter

from benchmarks.harness import SHARED, Server, Twin, answer_searches, milliseconds, ratio, wb_page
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


def page_bytes(twin: Twin, scale: int) -> tuple[AbstractContextManager[Server], Work]:
    paragraphs = "".join(f"<p>Абзац {n}: {'чай заваривают кипятком, ' * 10}</p>" for n in range(400 * scale))
    page = f"<html><body><article>{paragraphs}</article></body></html>".encode()
    return reader(twin, {"file": (page, "text/html; charset=utf-8")}), _read_whole(twin)


def pdf_pages(twin: Twin, scale: int) -> tuple[AbstractContextManager[Server], Work]:
    book, writer, file = (
        max((SHARED / "reading/pdf").glob("*.pdf"), key=lambda path: path.stat().st_size),
        PdfWriter(),
        BytesIO(),
    )
    for _ in range(scale):
        writer.append(book, pages=(10, 20), import_outline=False)
    writer.write(file)
    return reader(twin, {"file": (file.getvalue(), "application/pdf")}), _read_whole(twin)


def tenfold(twin: Twin) -> Iterator[str]:
    cases: dict[str, Case] = {
        "1,000 rows against 100": rows,
        "3,000 offers against 300": offers,
        "a 1.9 MB page against 190 KB": page_bytes,
        "100 PDF pages against 10": pdf_pages,
    }
    for name, case in cases.items():
        (time, memory), (usual_time, usual_memory) = _cost(twin, case, 10), _cost(twin, case, 1)
        yield ratio(f"Time: {name}", time, usual_time, "ms", 10)
        yield ratio(f"Peak memory growth: {name}", memory, usual_memory, "MiB", 10)


def _cost(twin: Twin, case: Case, scale: int) -> tuple[float, float]:
    """Memory counts the workers too, and what the first call loads."""
    running, work = case(twin, scale)
    runs = count()
    with running as server:
        idle = server.mib()
        work(server, next(runs))
        time = milliseconds(lambda: work(server, next(runs)), runs=5)
        process = psutil.Process(server.process.pid)
        return time, max(NOISE_MIB, sum(map(_peak_mib, [process, *process.children()])) - idle)


def _peak_mib(process: psutil.Process) -> float:
    return int(Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def _read_whole(twin: Twin) -> Work:
    def read(server: Server, run: int) -> None:
        offset = 0
        while offset is not None:
            part = server.call("read_page", url=f"{twin.proxy.url}/file?n={run}", offset=offset, max_chars=200_000)
            offset = part["structuredContent"].get("next_offset")

    return read


ALL = (tenfold,)
