"""What the tools do: look in the cache, search or read, and write the call down."""

import asyncio
from functools import partial
from math import inf
from time import monotonic
from typing import cast

from mcp_core import Call, RynokError, notice
from mcp_core.runtime.cache import Cache
from mcp_core.runtime.shared_calls import SharedCalls
from mcp_core.runtime.wrapper import PARTIAL_TTL, Runtime
from research_connector.addresses import as_pasted, host_of, page_in
from research_connector.call_log import CallLog, Line
from research_connector.config import Config
from research_connector.failures import attempt
from research_connector.providers import Query
from research_connector.read.chain import THIN, Chain
from research_connector.read.document import Document
from research_connector.read.results import Outcome, Outcomes, Part, Wanted
from research_connector.search.engines import search
from research_connector.search.results import Hits
from research_connector.startup import Instances

CACHE_BYTES = 64 * 2**20  # holds the largest PDF that READ_MAX_MB allows
RENEWAL = 0.01  # of the time to live; the cache weighs the whole text each time, so not every part renews it
BATCH_CHARS, FEWEST_CHARS = 8000, 400  # shared among the pages of a batch, unless the caller names a length
READ_AGAIN = notice("research.read_anew", "The page was read anew, so this part may not join the one before.")
NO_PAGES = notice("research.no_pages", "Only a PDF has pages, so the text is given from its start.")


class Service:
    def __init__(self, config: Config, instances: Instances, runtime: Runtime) -> None:
        self._config, self._instances, self._ttl = config, instances, config.research.cache_ttl
        self._cache, self._shared_calls = Cache(CACHE_BYTES), SharedCalls()
        self._log = CallLog(config.log, None if runtime.demo else runtime.settings.state_folder)

    async def web_search(self, call: Call, query: Query) -> Hits:
        with self._log.line("web_search", query=query.words) as line:
            hits: Hits | None = self._cache.get(query)
            if hits is None:
                ask = partial(search, self._config, self._instances.search, self._instances.rerank, query)
                hits = cast(Hits, await self._shared_calls.join(query, call, ask))
                self._cache.put(query, hits, min(self._ttl, PARTIAL_TTL) if hits.failed else self._ttl)
                line.ran = [*hits.answered, *(failure.provider for failure in hits.failed)]
            line.winners, line.count = [hit.provider for hit in hits.items[:1]], len(hits.items)
            return hits

    async def read_page(self, call: Call, url: str, wanted: Wanted) -> Part:
        with self._log.line("read_page", urls=[url]) as line:
            part = await self._part(call, as_pasted(url), wanted, line)
            line.count = len(part.content or part.passages or "")
            return part

    async def read_pages(
        self, call: Call, urls: list[str], max_chars: int | None, find: str | None, whole: bool
    ) -> Outcomes:
        wanted = Wanted(max_chars or max(FEWEST_CHARS, BATCH_CHARS // len(urls)), 0, find, whole)
        with self._log.line("read_pages", urls=urls) as line:
            items = await asyncio.gather(*(self._outcome(call, url, wanted, line) for url in urls))
            line.count = sum(item.ok for item in items)
            return Outcomes(items=items)

    async def _outcome(self, call: Call, url: str, wanted: Wanted, line: Line) -> Outcome:
        try:
            part = await self._part(call, as_pasted(url), wanted, line)
        except RynokError as error:
            line.add_failed(error)
            return Outcome(url=url, ok=False, error=error)
        # The caller matches outcomes to what it asked for, and the cache knows the page by that address too.
        return Outcome(ok=True, **dict(part) | {"url": url})

    async def _part(self, call: Call, url: str, wanted: Wanted, line: Line) -> Part:
        cached, page = self._kept(url), None if wanted.offset else page_in(url)
        async with attempt(call, inf, host_of(url)) as own:
            document = cached or cast(Document, await self._shared_calls.join(url, own, partial(self._read, url)))
            line.ran += [] if cached else document.tried
            while chars := document.lacks(page or 1, inf if wanted.find else wanted.offset + wanted.max_chars):
                document = await document.extended(own, chars)
                self._keep(url, document)
            is_ageing = monotonic() - document.kept_at > self._ttl * RENEWAL
            if not cached or (wanted.offset and is_ageing):  # paging keeps a text alive; reading it afresh does not
                self._keep(url, document)
            line.winners.append(document.reader)
            document = document.entire() if wanted.whole else document
            offset = document.start_of(page) if page else wanted.offset
            if wanted.find:
                part = await document.passages(own, wanted.find, offset, wanted.max_chars)
            else:
                part = document.part(offset, wanted.max_chars)
        doubt = READ_AGAIN if wanted.offset and not cached else NO_PAGES if page and not document.pages else None
        return part.model_copy(update={"warnings": [*part.warnings, doubt]}) if doubt else part

    async def _read(self, url: str, call: Call) -> Document:
        return await Chain(self._config, call, url).read(self._instances.read)

    def _kept(self, url: str) -> Document | None:
        return cast(Document | None, self._cache.get(_file(url)) or self._cache.get(url))

    def _keep(self, url: str, document: Document) -> None:
        ttl = min(self._ttl, PARTIAL_TTL) if THIN in document.notes else self._ttl
        document = document.model_copy(update={"kept_at": monotonic()})
        self._cache.put(_file(url) if document.pages else url, document, ttl)


def _file(url: str) -> tuple[str, str]:
    """A PDF is the same file whatever follows the #, but a page's scripts may read that part."""
    return "pdf", url.partition("#")[0]
