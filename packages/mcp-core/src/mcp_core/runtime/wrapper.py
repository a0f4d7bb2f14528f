"""The one wrapper around every operation, and what a server process keeps between calls."""

import asyncio
import logging
import math
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar, cast

from pydantic import ValidationError

from mcp_core.cities import city_name, other_region
from mcp_core.errors import SEND_REPORT, Reason, RynokError, bad_request
from mcp_core.links import link_host, link_in, on_domain
from mcp_core.logs import log
from mcp_core.models import Card, Regional, Result, offers_in
from mcp_core.notices import Notice, notice, remarks
from mcp_core.operation import Operation, R
from mcp_core.parsing import error_paths
from mcp_core.plugins import entry_points
from mcp_core.runtime.cache import Cache
from mcp_core.runtime.call import AwaitingPerson, Call, Caller
from mcp_core.runtime.errands import Errands
from mcp_core.runtime.jobs import Jobs
from mcp_core.runtime.photos import with_photos
from mcp_core.runtime.shared_calls import SharedCalls
from mcp_core.settings import ChromeSettings, RynokSettings, SourceSettings, load_settings
from mcp_core.shop import Cards, Shop, Shops
from mcp_core.source import Source
from mcp_core.state.shared import SharedState
from mcp_core.transport.channel import Transport
from mcp_core.transport.fetch import Fetch
from mcp_core.transport.network import Network
from mcp_core.transport.pacing import Pacer
from mcp_core.transport.paging import require_prices

T = TypeVar("T")

SAMPLE_DATA = notice("sample_data", "Sample data: these goods, prices and links are fictional.")
PARTIAL_TTL = 20
PAGING_ARGUMENTS = ("limit", "cursor")


class Observer(Protocol):
    """Sees each fresh result that holds offers. Installed as a `rynok.observers` entry point; must not block."""

    def saw(self, result: Result) -> None: ...


class Runtime:
    def __init__(
        self,
        sources: Sequence[Source],
        *,
        dropped: Mapping[str, Notice] | None = None,
        transport: Transport | None = None,
        demo: bool = False,
    ) -> None:
        """With `demo`, the answers are sample data: nothing is stored, and no observer sees them."""
        self.sources = {source.name: source for source in sources}
        self.shops = Shops({source.name: source.shop for source in sources if source.shop})
        self.dropped = dict(dropped or {})
        self.demo = demo
        self.settings = load_settings(RynokSettings, "RYNOK")
        self.chrome = load_settings(ChromeSettings, "CHROME")
        self.cache = Cache()
        self.errands = Errands()
        self.jobs = Jobs(self)
        self.transport = transport or Network(self)
        self._operations = {operation.name: operation for source in sources for operation in source.operations}
        self._source_settings = {source.name: load_settings(source.settings, source.name) for source in sources}
        self._services: dict[Callable[..., Any], Any] = {}
        self._shared_calls = SharedCalls()
        self._closing = AsyncExitStack()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        """Services close before the transport, as one may have a request to finish. Jobs can go on without us."""
        try:
            await self.errands.aclose()
            await self._closing.aclose()
        finally:
            await self.transport.aclose()
            await self.jobs.wait()
            self.state.close()

    @cached_property
    def state(self) -> SharedState:
        return SharedState(None if self.demo else self.settings.state_folder)

    @cached_property
    def pacer(self) -> Pacer:
        return Pacer(self.state)

    def settings_of(self, source: Source) -> SourceSettings:
        if source.name not in self._source_settings:
            self._source_settings[source.name] = load_settings(source.settings, source.name)
        return self._source_settings[source.name]

    def service(self, make: Callable[["Runtime"], T]) -> T:
        """A connector's own long-lived object, made on first use. Its `aclose`, if any, is awaited at exit."""
        if make not in self._services:
            service = self._services[make] = make(self)
            if hasattr(service, "aclose"):
                self._closing.push_async_callback(service.aclose)
        return cast(T, self._services[make])

    def has(self, tool: str) -> bool:
        return tool in self._operations

    def operation(self, tool: str) -> Operation[Any]:
        if tool not in self._operations:
            raise no_tool(tool)
        return self._operations[tool]

    def begin(self, caller: Caller | None = None) -> Call:
        """The root of a client's call or of a command. It has no deadline; each operation under it has its own."""
        return Call(self, caller or Caller(), city=self.settings.city and city_name(self.settings.city))

    async def call(self, operation: Operation[R], arguments: Mapping[str, Any], caller: Caller | None = None) -> R:
        """Runs an operation for a client, and logs one line. Arguments are not logged: they can be personal."""
        root, started, outcome = self.begin(caller), time.monotonic(), "cancelled"
        try:
            result = await self.run(operation, arguments, root)
            outcome = "ok"
            return result
        except RynokError as error:
            outcome = f"{error.code}/{error.reason}" if error.reason else error.code
            raise
        finally:
            milliseconds = (time.monotonic() - started) * 1000
            log.info("%s %s %.0f ms, %d requests", operation.name, outcome, milliseconds, root.requests)

    async def run(self, operation: Operation[R], arguments: Mapping[str, Any], parent: Call) -> R:
        """validate -> cache -> one deadline -> run -> check -> error mapping"""
        values = operation.inputs.validate(arguments)
        photos = values.pop("photos") if operation.photo_hosts else None
        if not photos:
            return await self._answer(operation, values, parent)
        source = operation.source
        async with parent.child().deadline(self.settings_of(source).timeout, source.title) as call:
            card = cast(Card, await self._answer(operation, values, call))
            return cast(R, await with_photos(card, photos, operation, call))

    async def _answer(self, operation: Operation[R], values: dict[str, Any], parent: Call) -> R:
        city = values.get("city") or parent.city
        if "city" in values:
            values["city"] = city
        question = [(name, value) for name, value in values.items() if name not in PAGING_ARGUMENTS]
        call = parent.child(city=city, identity=f"{operation.name} {city} {question}")
        if not operation.cache or call.fresh or call.live:
            return await self._execute(operation, values, call)
        key = (call.identity, call.brief, call.most_pages, *(values.get(name) for name in PAGING_ARGUMENTS))
        run = partial(self._execute_and_keep, key, operation, values)
        return cast(R, self.cache.get(key) or await self._shared_calls.join((key, call.lenient), call, run))

    async def _execute_and_keep(
        self, key: tuple[Any, ...], operation: Operation[R], values: dict[str, Any], call: Call
    ) -> R:
        result = await self._execute(operation, values, call)
        ttl = self.settings_of(operation.source).cache_ttl
        self.cache.put(key, result, min(ttl, PARTIAL_TTL) if call.partial else ttl)
        return result

    async def _execute(self, operation: Operation[R], values: dict[str, Any], call: Call) -> R:
        source = operation.source
        context = call if operation.context_type is Call else Fetch(source, call)
        unlimited = call.caller.unhurried and context is call and not source.shop
        try:
            async with call.deadline(math.inf if unlimited else self.settings_of(source).timeout, source.title):
                result = await operation.function(context, **operation.inputs.grouped(values))
        except (RynokError, AwaitingPerson):
            raise
        except Exception as error:
            raise _unexpected(operation, error) from None
        for remark in remarks(getattr(result, "warnings", None) or ()):
            log.info("%s: %s", operation.name, remark)
        return self._checked(result, source.shop, call, values) if source.shop else result

    def _checked(self, result: R, shop: Shop, call: Call, values: dict[str, Any]) -> R:
        if offers := offers_in(result):
            require_prices(offers)
            if not self.demo:
                asyncio.get_running_loop().call_soon(self._tell_observers, result)
        if isinstance(result, Cards):
            asked = zip(values["products"], result.each, strict=True)
            each = [card and self._with_cautions(card, shop, call, [product]) for product, card in asked]
            result = result.model_copy(update={"each": each})
        return self._with_cautions(result, shop, call, values.get("products") or [values.get("product") or ""])

    def _with_cautions(self, result: R, shop: Shop, call: Call, products: list[str]) -> R:
        if not isinstance(result, Regional):
            return result
        added = [SAMPLE_DATA] if self.demo else []
        added += filter(None, [other_region(result.region, call.city), _about_links(shop, products)])
        return result.model_copy(update={"warnings": [*result.warnings, *added]}) if added else result

    def _tell_observers(self, result: Result) -> None:
        for observer in self._observers:
            observer.saw(result)

    @cached_property
    def _observers(self) -> list[Observer]:
        observers = []
        for point in entry_points("rynok.observers"):
            try:
                observers.append(self.service(point.load()))
            except Exception as error:
                log.warning("The observer %s failed to load: %s", point.name, error)
        return observers


def no_tool(name: str) -> RynokError:
    return bad_request("tool", notice("no_tool", "This server has no tool named {name!r}.", name=name[:60]))


def _about_links(shop: Shop, products: list[str]) -> Notice | None:
    if shop.abroad and any(on_domain(link_host(link_in(each, shop.domains)) or "", shop.abroad) for each in products):
        return notice("link_from_abroad", "The link is for another country, but these prices and stock are Russia's.")
    return None


def _unexpected(operation: Operation[Any], error: Exception) -> RynokError:
    """The exception's own message may quote personal data, so it is left out."""
    if log.isEnabledFor(logging.DEBUG):
        log.debug("%s", "".join(traceback.format_tb(error.__traceback__)))
    frame = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
    message = notice(
        "internal", "Rynok has met a bug of its own in {tool} ({where}).", tool=operation.name, where=where
    )
    paths = error_paths(error) if isinstance(error, ValidationError) else None
    return RynokError("parser_drift", message, reason=Reason.INTERNAL, next_step=SEND_REPORT, paths=paths)
