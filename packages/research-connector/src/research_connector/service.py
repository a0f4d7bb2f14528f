"""What the tools do: look in the cache, search or read, and write the call down."""

import asyncio
from functools import partial
from math import inf
from typing import cast

from mcp_core import Call, RynokError, notice
from mcp_core.runtime.cache import Cache
from mcp_core.runtime.shared_calls import SharedCalls
from mcp_core.runtime.wrapper import PARTIAL_TTL, Runtime
from research_connector.addresses import as_pasted, host_of
from research_connector.call_log import CallLog, Line
from research_connector.config import Config
from research_connector.failures import attempt
from research_connector.providers import Query
from research_connector.read.chain import Chain
from research_connector.read.document import Document
from research_connector.read.results import Outcome, Outcomes, Part
from research_connector.search.engines import search
from research_connector.search.results import Hits
from research_connector.startup import Instances

CACHE_BYTES = 64 * 2**20  # holds the largest PDF that READ_MAX_MB allows
BATCH_CHARS, FEWEST_CHARS = 8000, 400  # shared among the pages of a batch, unless the caller names a length
READ_AGAIN = notice("research.read_anew", "The page was read anew, so this part may not join the one before.")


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

    async def read_page(self, call: Call, url: str, max_chars: int, offset: int) -> Part:
        with self._log.line("read_page", urls=[url]) as line:
            part = await self._part(call, as_pasted(url), max_chars, offset, line)
            line.count = len(part.content or "")
            return part

    async def read_pages(self, call: Call, urls: list[str], max_chars: int | None) -> Outcomes:
        share = max_chars or max(FEWEST_CHARS, BATCH_CHARS // len(urls))
        with self._log.line("read_pages", urls=urls) as line:
            items = await asyncio.gather(*(self._outcome(call, url, share, line) for url in urls))
            line.count = sum(item.ok for item in items)
            return Outcomes(items=items)

    async def _outcome(self, call: Call, url: str, max_chars: int, line: Line) -> Outcome:
        try:
            part = await self._part(call, as_pasted(url), max_chars, 0, line)
        except RynokError as error:
            line.add_failed(error)
            return Outcome(url=url, ok=False, error=error)
        # The caller matches outcomes to what it asked for, and the cache knows the page by that address too.
        return Outcome(ok=True, **dict(part) | {"url": url})

    async def _part(self, call: Call, url: str, max_chars: int, offset: int, line: Line) -> Part:
        cached: Document | None = self._cache.get(url)
        async with attempt(call, inf, host_of(url)) as own:
            document = cached or cast(Document, await self._shared_calls.join(url, own, partial(self._read, url)))
            line.ran += [] if cached else document.tried
            while not document.reaches(offset + max_chars):
                document = await document.extended(own, offset + max_chars)
                self._keep(url, document)
        if offset or not cached:  # paging keeps a text alive; asking for its start again does not
            self._keep(url, document)
        line.winners.append(document.reader)
        return document.part(offset, max_chars, *([READ_AGAIN] if offset and not cached else []))

    async def _read(self, url: str, call: Call) -> Document:
        return await Chain(self._config, call, url).read(self._instances.read)

    def _keep(self, url: str, document: Document) -> None:
        self._cache.put(url, document, min(self._ttl, PARTIAL_TTL) if document.notes else self._ttl)
