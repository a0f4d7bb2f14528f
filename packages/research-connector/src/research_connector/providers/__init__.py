"""Provider types. Each module here registers one, and is imported when an instance of it is configured."""

from collections.abc import Awaitable, Callable, Container, Mapping
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from mcp_core import Notice, Response, RynokError, drift, notice
from mcp_core.parsing import dig, rows, text

if TYPE_CHECKING:
    from research_connector.config.settings import ReadSettings
    from research_connector.instance import Api
    from research_connector.read.site import Site

Freshness = Literal["day", "week", "month", "year"]


class Query(NamedTuple):
    words: str
    limit: int
    language: str | None  # two small letters
    freshness: Freshness | None

    @property
    def is_russian(self) -> bool:
        """For providers that assume English or the USA unless told otherwise."""
        return self.language == "ru" if self.language else any("а" <= char <= "я" for char in self.words.lower())


class Found(NamedTuple):
    """One search hit, as the provider wrote it."""

    url: str
    title: str | None
    snippet: str | None
    date: str | None


class Answer(NamedTuple):
    hits: list[Found]
    warning: Notice | None = None


class Text(NamedTuple):
    """What a reader made of a page."""

    content: str
    title: str | None = None
    url: str | None = None  # where the redirects ended
    final: bool = False  # however short it is, no other reader would find more
    verbatim: bool = False  # a file and no page, so it is not judged
    pdf: bytes | None = None  # the file, whose pages are extracted when they are asked for
    whole: str | None = None  # all of the page's visible text, if `content` is less
    left_out: int | None = None  # the percentage of it that `content` lacks, if that is much
    doubts: tuple[Notice, ...] = ()


def bearer(key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"} if key else {}


@dataclass(frozen=True, eq=False, kw_only=True)
class Provider:
    hosts: tuple[str, ...] = ()  # the only hosts that it may ask
    self_hosted: bool = False  # instead, each instance has an address, which is `api.base`
    auth: Callable[[str], Mapping[str, str]] = bearer  # from the key, which may be empty, to headers
    gap: float = 0
    judge: Callable[[Response], RynokError | None] = lambda response: None  # errors that it spells in its own way
    search: Callable[["Api", Query], Awaitable[Answer]] | None = None
    languages: Container[str] | None = None  # those that its search can be held to; None for any
    knows_freshness: bool = True
    rerank: Callable[["Api", str, list[str]], Awaitable[list[Any]]] | None = None  # gives indexes, best first
    read: Callable[["Api", str], Awaitable[Text]] | None = None
    read_locally: Callable[["Site"], Awaitable[Text | None]] | None = None  # gives None to pass
    seconds: float = 20  # for one read
    lacks: Callable[["ReadSettings"], Notice | None] = lambda settings: None  # why it cannot run here


_TYPES: dict[str, Provider] = {}


def register(name: str, provider: Provider) -> None:
    _TYPES[name] = provider


def provider_named(name: str) -> Provider | None:
    if name not in _TYPES and name.isidentifier() and find_spec(f"{__name__}.{name}"):
        import_module(f"{__name__}.{name}")
    return _TYPES.get(name)


def hits_at(data: Any, path: str, *, url: str = "url", snippet: str, date: str = "") -> list[Found]:
    """Only an empty list means that nothing was found: a missing one, or rows without addresses, are drift."""
    listed = dig(data, path)
    hits = [
        Found(address, text(row.get("title")), text(dig(row, snippet)), text(row.get(date)))
        for row in rows(data, path)
        if (address := text(row.get(url))) and address.lower().startswith(("http://", "https://"))
    ]
    if listed != [] and not hits:
        raise drift(notice("research.no_hits", "Its answer has no hits at {path}.", path=path), [f"{path}[].{url}"])
    return hits


def content_at(data: Any, path: str) -> str:
    holder, _, name = path.rpartition(".")
    content = (dig(data, holder) if holder else data) or {}
    if not isinstance(content, dict) or not isinstance(content.get(name), str):
        raise drift(notice("research.no_text", "Its answer has no text at {path}.", path=path), [path])
    return str(content[name])
