"""The only door to the network."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Container, Coroutine, Hashable, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar, Unpack, cast

from mcp_core.errors import Reason, RynokError, drift, not_found
from mcp_core.exchange import (
    ConnectionFault,
    Render,
    Request,
    RequestOptions,
    Response,
    Road,
    redirect_loop,
    with_query,
)
from mcp_core.notices import Notice, as_notice, notice
from mcp_core.settings import SourceSettings
from mcp_core.source import Sign, Source
from mcp_core.transport.channel import Channel
from mcp_core.transport.refusals import WALLS, left_to_person, redirected, refusal, server_trouble, sign_of

if TYPE_CHECKING:
    from mcp_core.runtime.call import Call

T = TypeVar("T")
S = TypeVar("S", bound=SourceSettings)

ANY_STATUS: Container[int] = range(100, 600)
RETRIED_STATUSES = (502, 503, 504)
NEXT_ROAD_REASONS = (Reason.BLOCKED, Reason.CAPTCHA, Reason.LOGIN, Reason.REDIRECT_LOOP, Reason.CONNECTION)
MOST_HOPS = 8
BACKOFF = 0.4
LONGEST_EXTRA = 15
TIME_TO_ANSWER = 0.7  # kept back from optional work, so that what we have still reaches the caller


class Fetch:
    """Allow-list, choice of road, pacing, pauses, retries, redirects and refusals, for one source and one call."""

    def __init__(self, source: Source, call: "Call") -> None:
        self.source = source
        self.call = call
        self._settings = call.runtime.settings_of(source)
        self._action_began: int | None = None  # how many requests the call had sent by then

    def settings(self, kind: type[S]) -> S:
        """The source's settings, typed as the class that it declared."""
        return cast(S, self._settings)

    def proxy(self, url: str) -> str | None:
        """The one through which a request outside the browser would go."""
        return Channel(self.source, self._settings, self.call, Road.HTTPS, Request(url).host).proxy(url)

    async def get(
        self, url: str, params: Mapping[str, Any] | None = None, **options: Unpack[RequestOptions]
    ) -> Response:
        return await self.send(Request(with_query(url, params), **options))

    async def post(
        self,
        url: str,
        *,
        json: Any = None,
        form: Mapping[str, Any] | None = None,
        multipart: Mapping[str, Any] | None = None,
        **options: Unpack[RequestOptions],
    ) -> Response:
        request = Request(url, "POST", **options)
        return await self.send(request.with_body(json=json, form=form, multipart=multipart))

    async def render(
        self, url: str, params: Mapping[str, Any] | None = None, *, until: Render, **options: Unpack[RequestOptions]
    ) -> Response:
        """The page as Chrome shows it once `until` holds, or as it stands when the wait is over."""
        options.setdefault("follow", True)
        return await self.send(Request(with_query(url, params), render=until, **options))

    async def send(self, request: Request) -> Response:
        """A 2xx answer, or one with a status that the request allows. Anything else is an error."""
        *earlier, last = (Road.BROWSER,) if request.render else self._roads(request)
        refused: Notice | None = None  # not the error, which would hold this frame and the page in a cycle
        for road in earlier:
            try:
                return await self._send_by(road, request)
            except RynokError as error:
                if error.reason not in NEXT_ROAD_REASONS:
                    raise
                refused = error.message
        try:
            return await self._send_by(last, request)
        except RynokError as error:
            if refused and error.reason is Reason.NO_BROWSER:
                error.message = refused.then(error.message)
            raise

    @asynccontextmanager
    async def action(self) -> AsyncIterator[None]:
        """Requests that belong together, such as a page and its prices. No other action comes between them."""
        if self._action_began is not None:
            yield
            return
        async with self.call.holding(self.call.runtime.pacer.actions[self.source.name]):
            self._action_began = self.call.requests
            try:
                yield
            finally:
                self._action_began = None

    async def remember(
        self, key: Hashable, make: Callable[[], Awaitable[T]], ttl: float | None = None, *, anew: bool = False
    ) -> T:
        """A parsed value that several calls need, such as a menu. Every caller sees it, so nothing private."""
        if not anew and (value := self.recall(key)) is not None:
            return cast(T, value)
        self.keep(key, made := await make(), ttl)
        return made

    def recall(self, key: Hashable) -> Any:
        return None if self.call.fresh else self.call.runtime.cache.get((self.source.name, key))

    def keep(self, key: Hashable, value: object, ttl: float | None = None) -> None:
        usual = self._settings.cache_ttl
        self.call.runtime.cache.put((self.source.name, key), value, usual and (ttl or usual))

    async def optional(self, work: Awaitable[T], failure: Notice | str, warnings: list[Notice]) -> T | None:
        """An extra whose failure must not cost the answer: it becomes None, and `failure` a warning with the cause."""
        try:
            async with self.call.limit(min(LONGEST_EXTRA, self.call.remaining - TIME_TO_ANSWER)):
                return await work
        except TimeoutError:
            problem = notice("out_of_time", "Time ran out.")
        except RynokError as error:
            problem = error.cause
        warnings.append(as_notice(failure).then(problem))
        self.call.partial = True
        return None

    async def details(self, work: Coroutine[Any, Any, T], failure: Notice | str, warnings: list[Notice]) -> T | None:
        """`optional`, for what has no bearing on the price or the stock. A comparison skips it."""
        if self.call.brief:
            work.close()
            return None
        return await self.optional(work, failure, warnings)

    def _roads(self, request: Request) -> tuple[Road, ...]:
        return self.source.roads(request.host) or (Road.HTTPS,)  # `_admitted` refuses a host that has no road

    async def _admitted(self, request: Request) -> Request:
        if self.source.admit:
            return replace(request, connect_to=await self.source.admit(request.url))
        if not request.is_secure or not self.source.roads(request.host):
            message = notice(
                "foreign_host",
                "{shop} pointed to an address outside its own hosts ({host}).",
                shop=self.source.title,
                host=request.host,
            )
            raise RynokError("transport_down", message, reason=Reason.FOREIGN_HOST, retryable=False)
        return request

    async def _send_by(self, road: Road, request: Request) -> Response:
        channel = Channel(self.source, self._settings, self.call, road, request.host, gaps=request.gaps)
        request = await self._admitted(request)
        await self.call.runtime.pacer.check(self.source, channel.lane)
        had_turn = self._action_began not in (None, self.call.requests)
        first_try = replace(channel, follow_up=True) if request.follow_up and had_turn else channel
        response, sign = await self._answer(request, first_try)
        in_tab = road is Road.BROWSER
        if request.retries and (sign is Sign.PASSING or (sign is Sign.CHECK and in_tab and not request.render)):
            response, sign = await self._answer(replace(request, reload=sign is Sign.CHECK), channel)
        if sign in WALLS and in_tab:
            raise left_to_person(self.source, sign)
        if sign:
            raise await channel.pause(refusal(self.source, sign, response))
        return self._accepted(request, response)

    async def _answer(self, request: Request, channel: Channel) -> tuple[Response, Sign | None]:
        """The answer at the end of the redirects that the request follows."""
        visited = {request.url}
        while True:
            response = await self._attempts(request, channel)
            sign, target = self._sign(request, response), response.location
            if sign or target is None or (response.status in request.allow and not request.follow):
                return response, sign
            if target in visited or len(visited) > MOST_HOPS:
                raise redirect_loop(self.source.title)
            if not request.follows(target):
                return response, None
            visited.add(target)
            request = await self._admitted(request.redirected(target, response.status))
            channel = replace(channel, paced=False)

    async def _attempts(self, request: Request, channel: Channel) -> Response:
        for attempt in range(request.retries):
            try:
                response = await self._once(request, channel)
                if response.status not in RETRIED_STATUSES:
                    return response
            except ConnectionFault:
                pass
            await asyncio.sleep(BACKOFF * 2**attempt)
            channel = replace(channel, follow_up=False)
        return await self._once(request, channel)

    async def _once(self, request: Request, channel: Channel) -> Response:
        self.call.count_request()
        return await self.call.runtime.transport.send(request, channel)

    def _sign(self, request: Request, response: Response) -> Sign | None:
        if request.render and request.render.holds(response):
            return None  # a page with data is no wall, whatever words it has
        return self.source.judge(response) if response.status in request.allow else sign_of(self.source, response)

    def _accepted(self, request: Request, response: Response) -> Response:
        title, status = self.source.title, response.status
        strayed = response.redirected and not (request.follows(response.url) and self.source.roads(response.host))
        if not strayed and (200 <= status < 300 or status in request.allow):
            return response
        if strayed or 300 <= status < 400:
            raise redirected(title)
        if status in (404, 410) and request.missing:
            raise not_found(request.missing)
        if status < 500:
            raise drift(
                notice(
                    "drift.status", "{shop} no longer accepts this request (HTTP {status}).", shop=title, status=status
                )
            )
        raise server_trouble(title, status)
