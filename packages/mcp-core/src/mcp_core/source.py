"""A Source is data: where a site lives, how gently to ask it, and how it says no."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from mcp_core.exchange import Response, Road
from mcp_core.models import Result
from mcp_core.notices import Notice, Title
from mcp_core.operation import Operation
from mcp_core.settings import SourceSettings
from mcp_core.shop import ABILITIES, Shop

if TYPE_CHECKING:
    from mcp_core.runtime import Runtime

F = TypeVar("F", bound=Callable[..., Awaitable[Result]])
Route = Callable[["Runtime", Mapping[str, str]], Awaitable[Notice]]


class Sign(Enum):
    """How an answer says no."""

    CHECK = auto()  # a script check, which a browser passes by itself
    PASSING = auto()  # a decoy or a hiccup, worth one more try
    CAPTCHA = auto()
    LOGIN = auto()
    BLOCKED = auto()
    RATE_LIMITED = auto()


@dataclass(frozen=True)
class Home:
    """The page on which the site's tab is parked. It is ready once it has a title and no sign."""

    url: str
    wait: float = 12  # seconds allowed for the script check
    cookie: str | None = None  # set by the site once the check is passed
    settle: float = 0  # seconds to leave the page alone after that
    storage_headers: Mapping[str, str] = field(default_factory=dict)  # header -> the localStorage key with its value
    regional: str = ""  # pattern of the hosts to which it may redirect, where the tab can stay as well

    def is_on(self, host: str) -> bool:
        return host == urlsplit(self.url).hostname or bool(self.regional and fnmatchcase(host, self.regional))


@dataclass(eq=False, kw_only=True)
class Source:
    name: str
    title: str
    # Host pattern -> the roads to try, in order. No other host can be asked.
    hosts: Mapping[str, tuple[Road, ...]] = field(default_factory=dict)
    domains: tuple[str, ...] = ()  # all that its pages load from, which a VPN must let past along with `hosts`
    # Replaces `hosts` for a source that opens any address: raises to refuse a URL, or names the IP to connect to.
    admit: Callable[[str], Awaitable[str | None]] | None = None
    gap: float = 0  # seconds between actions, unless <NAME>_MIN_GAP says otherwise
    jitter: float = 0  # up to this share of the gap is added at random
    burst: int = 1  # requests that may go at once after a quiet spell
    queue: bool = True  # if False, a taken slot is `rate_limited` instead of a wait
    unpaced: tuple[str, ...] = ()  # patterns of static-file hosts, which need no gap
    rest: float = 600  # seconds to stay away after a refusal that names no time
    max_bytes: int = 8 * 2**20
    headers: Mapping[str, str] = field(default_factory=dict)  # sent outside the browser
    judge: Callable[[Response], Sign | None] = lambda response: None  # adds to what the status says
    foreign_signs: tuple[str, ...] = ()  # words with which its refusal blames the visitor's address
    home: Home | None = None
    shop: Shop | None = None
    settings: type[SourceSettings] = SourceSettings
    routes: Mapping[str, Route] = field(default_factory=dict)  # HTTP path -> query to a plain page; open to anyone
    uses: tuple[str, ...] = ()  # the sources, other than shops, whose operations it invokes
    files: str | None = None  # the folder in RYNOK_HOME with the files that its tools write for the caller
    operations: list[Operation[Any]] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.shop:
            self.title = Title(self.title, self.shop.russian_title)
            self.shop.name, self.shop.title = self.name, self.title

    def __getitem__(self, tool: str) -> Operation[Any]:
        return {operation.name: operation for operation in self.operations}[tool]

    def operation(self, *, name: str | None = None, **options: Any) -> Callable[[F], F]:
        """Makes a function the tool `<source>_<function>`. The options are those of `Operation`."""

        def register(function: F) -> F:
            operation = Operation(self, name or f"{self.name}_{function.__name__}", function, **options)
            self.operations.append(operation)
            if self.shop and function.__name__ in ABILITIES:
                setattr(self.shop, function.__name__, operation)
            return function

        return register

    def roads(self, host: str) -> tuple[Road, ...]:
        return next((roads for pattern, roads in self.hosts.items() if fnmatchcase(host, pattern)), ())

    def is_paced(self, host: str) -> bool:
        return not any(fnmatchcase(host, pattern) for pattern in self.unpaced)
