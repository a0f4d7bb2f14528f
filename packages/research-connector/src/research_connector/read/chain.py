"""Tries the readers in turn until one gives enough real content."""

from math import inf

from mcp_core import Call, Notice, RynokError, notice
from mcp_core.parsing import text
from mcp_core.transport.guard import AddressRefused
from research_connector.addresses import host_of, route
from research_connector.config import Config
from research_connector.failures import AllFailed, FinalError, ResearchReason, attempt, blocked, unread
from research_connector.instance import Instance
from research_connector.providers import Text
from research_connector.read.content import encodable, is_placeholder, is_wall, length
from research_connector.read.document import Document
from research_connector.read.site import Site

SHORTEST_TURN = 2  # seconds; with fewer, a remote reader would only spend credits
LONGEST_TITLE = 300
PRIVATE = notice("research.kept.private", "Remote readers were not asked: the address is private.")
ROUTED = notice("research.kept.route", "Remote readers were not asked: the part after # chooses the page.")
NO_TIME = notice("research.kept.late", "No time was left for the other readers.")
THIN = notice("research.thin", "The page gave little text. It may be short, or show the rest only in a browser.")
USE_RENDER = notice("research.next.render", "To run its scripts, Rynok needs the render extra and a browser.")


class Chain:
    """The reading of one address."""

    def __init__(self, config: Config, call: Call, url: str) -> None:
        self._config, self._call, self._url = config, call, url
        self._site = Site(config, call, url)
        self._tried: list[str] = []
        self._remote: set[str] = set()
        self._thin: dict[str, Text] = {}
        self._failures: dict[str, RynokError] = {}
        self._note: Notice | None = None  # why remote readers were passed over

    async def read(self, readers: list[Instance]) -> Document:
        async with attempt(self._call, inf, host_of(self._url)):
            await self._site.guard.admit(self._url)
        for instance in readers:
            if not self._may_ask(instance):
                continue
            try:
                found = await self._ask(instance)
            except RynokError as error:
                self._failures[instance.name] = error
                if isinstance(error, FinalError | AddressRefused):
                    return self._best_thin(error)
                continue
            if found and (found.verbatim or found.final or length(found.content) >= self._config.min_chars):
                return self._document(instance.name, found)
            if found:
                self._thin[instance.name] = found
        nobody = unread(notice("research.nobody", "No reader could be asked."))
        has_remote = any(instance.provider.read for instance in readers)
        return self._best_thin(next(iter(self._failures.values()), nobody), None if has_remote else self._offer())

    def _may_ask(self, instance: Instance) -> bool:
        if instance.provider.read_locally:
            return True
        self._note = self._why_not_remote() or (NO_TIME if self._call.remaining < SHORTEST_TURN else None)
        return not self._note

    def _why_not_remote(self) -> Notice | None:
        if self._site.guard.met_private:
            return PRIVATE
        return ROUTED if route(self._url).strip("/!") else None

    def _offer(self) -> Notice | None:
        """How to switch a remote reader on, where one could help."""
        names = self._config.keyless_readers
        if not names or not self._config.read.remote or self._why_not_remote():
            return None
        offer = notice("research.next.remote", "A remote reader may get the page, but it sees the whole address.")
        ask = notice("research.next.ask_keyless", "Only the person can allow one: READ_KEYLESS={name}.", name=names[0])
        own = notice("research.next.keyless", "To allow one, set READ_KEYLESS={name}.", name=names[0])
        return offer.then(ask.for_assistant(own))

    async def _ask(self, instance: Instance) -> Text | None:
        provider = instance.provider
        self._tried.append(instance.name)
        if provider.read_locally:
            async with attempt(self._call, provider.seconds, host_of(self._url)) as self._site.call:
                found = await provider.read_locally(self._site)
        else:
            assert provider.read
            self._remote.add(instance.name)
            async with instance.turn(self._call, provider.seconds) as api:
                found = await provider.read(api, self._url.partition("#")[0])
        if found is None:
            self._tried.pop()
        elif not found.verbatim:
            _require_content(found)
        return found

    def _best_thin(self, cause: RynokError, offer: Notice | None = None) -> Document:
        if not self._thin:
            raise self._explained(cause, offer)
        reader = max(self._thin, key=lambda name: length(self._thin[name].content))
        return self._document(reader, self._thin[reader], THIN, self._note)

    def _explained(self, cause: RynokError, offer: Notice | None) -> RynokError:
        needs_scripts = cause.reason is ResearchReason.NO_CONTENT and "render" not in self._tried
        return AllFailed(
            self._failures,
            cause.code,
            cause.message.then(self._note),
            reason=cause.reason,
            retryable=cause.retryable,
            retry_after=cause.retry_after,
            next_step=cause.next_step.then(USE_RENDER if needs_scripts else None, offer),
        )

    def _document(self, reader: str, found: Text, *warnings: Notice | None) -> Document:
        return Document(
            url=found.url or self._url,
            title=text(found.title and found.title[:LONGEST_TITLE]),
            text=encodable(found.content),
            reader=reader,
            tried=self._tried,
            notes=[*filter(None, warnings), *found.doubts],
            pdf=found.pdf,
            whole=found.whole,
            left_out=found.left_out,
            is_remote=reader in self._remote,
        )


def _require_content(found: Text) -> None:
    if is_wall(found.title, found.content):
        raise blocked()
    if is_placeholder(found.content):
        raise unread(notice("research.empty", "The page has no text, or shows it only through scripts."))
