"""The site behind one address, as the readers on this machine reach it. They share one download."""

from collections.abc import Awaitable, Callable
from enum import StrEnum
from functools import partial

from mcp_core import Call, Fetch, Notice, Reason, Request, Response, RynokError, Source, notice
from mcp_core.transport.fetch import ANY_STATUS
from mcp_core.transport.guard import PageGuard
from mcp_core.version import VERSION
from research_connector.addresses import host_of
from research_connector.config import Config
from research_connector.config.settings import ReadSettings
from research_connector.failures import FinalError, twice

HEADERS = {"User-Agent": f"Mozilla/5.0 (compatible; Rynok/{VERSION})"}
WANTS_A_PAGE = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8", "Accept-Language": "ru,en;q=0.9,*;q=0.5"}
FINAL_FAULTS: dict[StrEnum | None, Notice] = {
    Reason.CERTIFICATE: notice(
        "research.next.ca",
        "If its issuer is to be trusted, name that CA's certificate in READ_CA_FILE. "
        "Many Russian state and bank sites need the Russian Trusted Root CA.",
    ),
    Reason.TOO_LARGE: notice("research.next.size", "Use another source, or raise READ_MAX_MB."),
}


class Site:
    def __init__(self, config: Config, call: Call, url: str) -> None:
        self.call = call  # the chain gives each reader one with its own deadline
        self.url = url
        self.min_chars = config.min_chars
        self.max_bytes = int(config.read.max_mb * 2**20)
        self.guard: PageGuard = PageGuard(config.guard, lambda url: self._fetch(self.guard.admit).proxy(url))
        self._asked = False
        self._response: Response | None = None

    @property
    def is_out_of_reach(self) -> bool:
        return self._asked and self._response is None

    async def download(self) -> Response:
        """The one GET, whatever its status."""
        if self._response is None:
            self._asked = True
            request = Request(self.url, headers=WANTS_A_PAGE, follow=True, allow=ANY_STATUS, retries=0)
            try:
                self._response = await twice(lambda: self._fetch(self.guard.admit).send(request))
            except RynokError as error:
                if not (step := FINAL_FAULTS.get(error.reason)):
                    raise
                final = FinalError(error.code, error.message, reason=error.reason, next_step=step, retryable=False)
                raise final from None
        return self._response

    async def send_for_page(self, request: Request) -> Response:
        return await self._fetch(partial(self.guard.admit_for, (await self.download()).url)).send(request)

    def _fetch(self, admit: Callable[[str], Awaitable[str | None]]) -> Fetch:
        """With ANY_STATUS allowed and no gap, one site's refusal never holds up another."""
        source = Source(
            name="read",
            title=host_of(self.url),
            admit=admit,
            unpaced=("*",),
            max_bytes=self.max_bytes,
            headers=HEADERS,
            settings=ReadSettings,
        )
        return Fetch(source, self.call)
