"""Settings, read from the environment and then from `.env` in the state folder."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from mcp_core.arguments import comma_list
from mcp_core.environment import env_file
from mcp_core.environment.env_file import env_file_path as env_file_path
from mcp_core.environment.home import state_folder
from mcp_core.environment.language import Language
from mcp_core.errors import SettingsError
from mcp_core.invalid_values import invalid_value
from mcp_core.notices import Notice, notice

LOOPBACK = ("127.0.0.1", "localhost", "::1")
SYSTEM, DIRECT = "system", "direct"


def _proxy(value: str) -> str:
    if not value.startswith(("http://", "https://", "socks5://", "socks5h://")):
        raise ValueError(notice("bad_proxy", "It must start with http://, https://, socks5:// or socks5h://."))
    with suppress(ValueError):  # its message would quote a piece of the password
        if (parts := urlsplit(value)).hostname and parts.port != 0 and value.count("@") == parts.netloc.count("@"):
            return value
    raise ValueError(notice("bad_proxy_address", "Check its host and port. In a password, write /?# as %2F%3F%23."))


def _route(value: str) -> str:
    if value.lower() in (SYSTEM, DIRECT):
        return value.lower()
    if "://" not in value:
        raise ValueError(notice("bad_route", "It must be system, direct or a proxy's URL, such as http://host:3128."))
    return _proxy(value)


CommaList = Annotated[list[str], NoDecode, BeforeValidator(comma_list)]
Proxy = Annotated[str, AfterValidator(_proxy)]
Seconds = Annotated[float, Field(ge=0, le=86_400)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_ignore_empty=True, str_strip_whitespace=True, defer_build=True)


class RynokSettings(Settings):
    """RYNOK_*"""

    home: Path | None = None
    lang: Annotated[Language, BeforeValidator(lambda text: text.strip().lower())] | None = None  # see `language`
    route: Annotated[str, AfterValidator(_route)] = Field(default=SYSTEM, repr=False)
    city: str | None = None
    sources: CommaList = Field(default_factory=list)
    notify: CommaList = Field(default_factory=list, repr=False)
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"

    @property
    def state_folder(self) -> Path:
        return self.home.expanduser().absolute() if self.home else state_folder()


class SourceSettings(Settings):
    """<SOURCE>_*; a connector with further settings subclasses this."""

    timeout: Annotated[Seconds, Field(gt=0)] = 45
    min_gap: Seconds | None = None
    cache_ttl: Seconds = 120
    proxy: Proxy | None = None


class ChromeSettings(Settings):
    """CHROME_*"""

    cdp_host: str | None = None
    cdp_port: int | None = Field(default=None, ge=1, le=65_535)
    binary: str | None = None
    headless: bool = False

    @property
    def names_a_chrome(self) -> bool:
        """Then whichever Chrome answers there is used. Otherwise only the one that Rynok started is."""
        return bool(self.cdp_host or self.cdp_port)


S = TypeVar("S", bound=BaseSettings)


def load_settings(kind: type[S], prefix: str) -> S:
    """The error names the variable but not its value, which may be a secret."""
    with reading_file("RYNOK_HOME"):
        env_file.apply()
    try:
        return kind(_env_prefix=f"{prefix}_")
    except ValidationError as error:
        first, *others = (_bad_value(prefix, each) for each in error.errors())
        raise SettingsError(first.then(*others)) from None


@contextmanager
def reading_file(setting: str) -> Iterator[None]:
    """Stops start-up if the file that `setting` leads to cannot be read. No line is quoted: it may hold a secret."""
    try:
        yield
    except env_file.UnreadableFile as error:
        if error.line:
            problem = notice("env.bad_line", "Line {line} is not of the form NAME=value.", line=error.line)
        elif error.why:
            problem = notice("env.unreadable", "This file cannot be read: {why}.", why=error.why)
        else:
            problem = notice("env.not_text", "This file is not text. Save it as UTF-8.")
        raise SettingsError(problem.about(str(error.file)).about(setting)) from None


def _bad_value(prefix: str, problem: Mapping[str, Any]) -> Notice:
    name = _variable(prefix, problem["loc"])
    file = env_file.origin(name)
    where = notice("env.origin", "It is set in {file}.", file=file) if file else None
    return invalid_value(problem).then(where).about(name)


def _variable(prefix: str, location: tuple[int | str, ...]) -> str:
    name = str(location[0]) if location else "*"
    return name if name.isupper() else f"{prefix}_{name}".upper()  # an alias is a whole name
