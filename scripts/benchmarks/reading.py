"""Reading many pages at once."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count

from benchmarks.harness import SHARED, Server, Twin, milliseconds, ratio
from research_connector.read.extract.html.page import page_text

ENOUGH = 400


@contextmanager
def reader(twin: Twin, files: Mapping[str, tuple[bytes, str]]) -> Iterator[Server]:
    """A server that may read `files`, name -> (body, type), under the twin's own address."""
    from proxy import Reply

    def answer(request: Twin) -> Reply:
        body, kind = files.get(request.target[1:].partition("?")[0], (b"", ""))
        return Reply(body, 200 if body else 404, kind)

    twin.proxy.answer = answer
    try:
        with Server.of("marketplace-mcp", twin, READ_ALLOW_HOSTS="127.0.0.1") as server:
            yield server
    finally:
        twin.proxy.answer = twin.sites


def read_pages(twin: Twin) -> Iterator[str]:
    folder = SHARED / "reading"
    index = [p for p in json.loads((folder / "index.json").read_bytes()) if not {"pdf", "js-shell"} & set(p["tags"])]
    files = {page["file"]: ((folder / page["file"]).read_bytes(), page["content_type"]) for page in index[::3]}
    turns = count()

    def bare() -> None:
        for name, (body, _) in files.items():
            page_text(body, f"{twin.proxy.url}/{name}", ENOUGH)

    def served() -> None:
        turn = next(turns)  # a new address each time, past the cache
        server.call("read_pages", urls=[f"{twin.proxy.url}/{name}?n={turn}" for name in files])

    with reader(twin, files) as server:
        bare()
        served()
        yield ratio(
            f"`read_pages` of {len(files)} pages", milliseconds(served, runs=5), milliseconds(bare, runs=5), "ms", 0.8
        )


ALL = (read_pages,)
