"""Tries the readers in turn until one gives enough real content."""

from math import inf

from mcp_core import Call, RynokError
from mcp_core.parsing import text
from research_connector.addresses import has_secret, route
from research_connector.content import encodable, is_placeholder, is_wall, length
from research_connector.documents import Document
from research_connector.failures import Verdict, attempt, blocked, outline, unread
from research_connector.guard import is_public
from research_connector.instance import Instance
from research_connector.providers import Text
from research_connector.setup import Setup
from research_connector.visit import Visit

SHORTEST_TURN = 2  # seconds; with fewer, a remote reader would only spend credits
LONGEST_TITLE = 300


class Chain:
    """The reading of one address."""

    def __init__(self, setup: Setup, call: Call, url: str) -> None:
        self._setup, self._call, self._url = setup, call, url
        self._visit = Visit(setup, call, url)
        self._tried: list[str] = []
        self._thin: dict[str, Text] = {}
        self._failures: dict[str, RynokError] = {}
        self._notes: dict[str, None] = {}

    async def read(self) -> Document:
        async with attempt(self._call, inf, "The name server"):
            self._visit.met_private = not is_public(await self._visit.check(self._url))
        for instance in self._setup.lineup.read:
            if not self._may_ask(instance):
                continue
            try:
                found = await self._ask(instance)
            except RynokError as error:
                self._failures[instance.name] = error
                if isinstance(error, Verdict):
                    return self._best_thin(error)
                continue
            if found and (found.verbatim or found.whole or length(found.content) >= self._setup.min_chars):
                return self._document(instance.name, found)
            if found:
                self._thin[instance.name] = found
        return self._best_thin(next(iter(self._failures.values()), unread("No reader could be asked.")))

    def _may_ask(self, instance: Instance) -> bool:
        if instance.provider.visit:
            return True
        if self._visit.met_private or has_secret(self._url):
            self._notes["Remote readers were not asked: the address is private or holds something like a key."] = None
        elif route(self._url).strip("/!"):
            self._notes["Remote readers were not asked: the part after # chooses the page, and is never sent."] = None
        elif self._call.remaining < SHORTEST_TURN:
            self._notes["No time was left for the other readers."] = None
        return not self._notes

    async def _ask(self, instance: Instance) -> Text | None:
        provider = instance.provider
        self._tried.append(instance.name)
        if provider.visit:
            async with attempt(self._call, provider.seconds, "The site") as self._visit.call:
                found = await provider.visit(self._visit)
        else:
            assert provider.read
            async with instance.turn(self._call, provider.seconds) as api:
                found = await provider.read(api, self._url.partition("#")[0])
        if found is None:
            self._tried.pop()
        elif not found.verbatim:
            _require_content(found)
        return found

    def _best_thin(self, cause: RynokError) -> Document:
        if not self._thin:
            raise self._explained(cause)
        reader = max(self._thin, key=lambda name: length(self._thin[name].content))
        warning = "The page gave little text. It may be short, or show the rest only in a browser."
        return self._document(reader, self._thin[reader], warning, *self._notes)

    def _explained(self, cause: RynokError) -> RynokError:
        steps = [cause.next_step]
        if cause.reason == "no_content" and "render" not in self._tried:
            steps.append("A page that needs scripts can be read with the render extra and a browser.")
        return RynokError(
            cause.code,
            " ".join([cause.message, *self._notes]),
            reason=cause.reason,
            retryable=cause.retryable,
            retry_after=cause.retry_after,
            next_step=" ".join(steps),
            providers=outline(self._failures),
        )

    def _document(self, reader: str, found: Text, *warnings: str) -> Document:
        return Document(
            url=found.url or self._url,
            title=text(found.title and found.title[:LONGEST_TITLE]),
            text=encodable(found.content),
            reader=reader,
            tried=self._tried,
            notes=list(warnings),
            pdf=found.pdf,
        )


def _require_content(found: Text) -> None:
    if is_wall(found.title, found.content):
        raise blocked()
    if is_placeholder(found.content):
        raise unread("The page has no text, or shows it only through scripts.")
