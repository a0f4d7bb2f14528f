"""An instance is a configured copy of a provider; an Api is what the provider's functions send requests with."""

import os
from collections.abc import AsyncIterator, Container, Mapping
from contextlib import asynccontextmanager
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from mcp_core import Call, Fetch, Reason, Request, Response, RynokError, Source, notice
from mcp_core.exchange import Road, with_query
from mcp_core.notices import quoted
from mcp_core.parsing import dig, text
from mcp_core.redaction import HIDDEN
from mcp_core.settings import SourceSettings, load_settings
from mcp_core.transport.fetch import ANY_STATUS
from mcp_core.transport.refusals import retry_after
from research_connector.config.providers_file import Entry
from research_connector.config.settings import OutboundSettings
from research_connector.failures import LONGEST_QUOTE, ResearchReason, attempt, bad_key, limited, spent, twice

if TYPE_CHECKING:
    from research_connector.providers import Provider

LANE = "provider"


class Instance:
    def __init__(self, entry: Entry, provider: "Provider", key: str, base: str) -> None:
        self.entry, self.name, self.provider, self.key, self.base = entry, entry.name, provider, key, base
        self.source = Source(
            name=entry.prefix.lower(),
            title=entry.name,
            hosts=dict.fromkeys(provider.hosts, (Road.HTTPS,)),
            admit=_as_configured if base else None,
            unpaced=("*",),  # a call takes one slot in `turn`, and its retry takes none
            settings=SourceSettings if base else OutboundSettings,
        )
        if os.environ.keys() & {f"{entry.prefix}_PROXY", f"{entry.prefix}_MIN_GAP"}:
            load_settings(self.source.settings, entry.prefix)  # so that a bad value stops start-up

    @asynccontextmanager
    async def turn(self, call: Call, seconds: float) -> AsyncIterator["Api"]:
        """Raises at once if the instance is benched or its slot is taken. A failure with `retry_after` benches it."""
        await self._take_slot(call)
        try:
            async with attempt(call, seconds, self.name) as part:
                yield Api(self, part)
        except RynokError as error:
            if error.retry_after:
                await call.runtime.pacer.pause(self._seat, error, LANE)
            raise self._explained(error) from None

    def without_key(self, words: str) -> str:
        return words.replace(self.key, HIDDEN) if self.key else words

    async def _take_slot(self, call: Call) -> None:
        pacer, gap = call.runtime.pacer, call.runtime.settings_of(self.source).min_gap
        try:
            await pacer.check(self._seat, LANE)
            if gap := self.provider.gap if gap is None else gap:
                await pacer.wait_turn(self._seat, LANE, gap, lambda: 0)
        except RynokError as pause:  # a stored pause has no words, only a code and a reason
            if pause.reason is Reason.CREDITS:
                raise spent(pause.retry_after) from None
            if pause.code == "auth_missing":
                raise self._explained(bad_key(pause.retry_after)) from None
            raise

    def _explained(self, error: RynokError) -> RynokError:
        error.message = error.message.cleaned(self.without_key)
        if error.code == "auth_missing" and (variable := self.entry.key):
            error.next_step = notice("research.next.key", "Set a valid {name} and restart the server.", name=variable)
        return error

    @cached_property
    def _seat(self) -> Source:
        """What the pacer knows the instance as. With a new key or address it starts afresh."""
        account = sha256(f"{self.key} {self.base}".encode()).hexdigest()[:8]
        return Source(name=f"research {self.entry.role} {self.name} {account}", title=self.name, queue=False)


async def _as_configured(url: str) -> None:
    """A server of the user's own may be private, and plain HTTP. No redirect is followed from it."""


class Api:
    """Adds the key, retries once, and turns the provider's refusals into errors."""

    def __init__(self, instance: Instance, call: Call) -> None:
        self.base = instance.base
        self._instance, self._call = instance, call

    @property
    def seconds(self) -> int:
        """A time limit to pass on, so that the provider gives up before we do."""
        return max(1, int(self._call.remaining) - 2)

    async def get(self, url: str, params: Mapping[str, Any]) -> Response:
        return await self._send(Request(with_query(url, params), **self._options({})))

    async def post(
        self,
        url: str,
        body: Mapping[str, Any],
        *,
        headers: Mapping[str, str] | None = None,
        allow: Container[int] = (),
        retry: bool = True,
    ) -> Response:
        """Fields that are None are left out. `allow` holds the error statuses that the caller reads itself."""
        fields = {name: value for name, value in body.items() if value is not None}
        request = Request(url, "POST", **self._options(headers or {})).with_body(json=fields)
        return await self._send(request, allow, retry=retry)

    def refusal(self, response: Response, status: int | None = None) -> RynokError:
        """What an error status usually means."""
        status = status or response.status
        if status in (401, 402, 429):
            return {401: bad_key(), 402: spent(), 429: limited(retry_after(response))}[status]
        message = notice("research.status", "It answered with HTTP {status}.", status=status)
        if said := text(dig(json_or_none(response), "error.detail", "detail.error", "message", "error", "detail")):
            # The key goes before the cut, which could leave half of it.
            message = message.then(quoted(self._instance.without_key(said)[:LONGEST_QUOTE]))
        if status in (400, 422) and self._instance.entry.role == "search":
            step = notice("research.next.reword", "Reword the query, or leave out the language.")
            return RynokError("bad_request", message, next_step=step)
        reason = Reason.SERVER_ERROR if status >= 500 else ResearchReason.REFUSED
        return RynokError("transport_down", message, reason=reason)

    def _options(self, headers: Mapping[str, str]) -> dict[str, Any]:
        sent = {"Accept": "application/json", **self._instance.provider.auth(self._instance.key), **headers}
        return {"headers": sent, "allow": ANY_STATUS, "retries": 0}

    async def _send(self, request: Request, allow: Container[int] = (), *, retry: bool = True) -> Response:
        fetch = Fetch(self._instance.source, self._call)
        response = await (twice(lambda: fetch.send(request)) if retry else fetch.send(request))
        if 200 <= response.status < 300 or response.status in allow:
            return response
        raise self._instance.provider.judge(response) or self.refusal(response)


def json_or_none(response: Response) -> Any:
    """Anyone's error may be an HTML page."""
    try:
        return response.json()
    except RynokError:
        return None
