"""Settings, read from environment variables."""

from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from mcp_core.arguments import comma_list
from mcp_core.errors import SettingsError
from mcp_core.inputs import invalid_value
from mcp_core.notices import notice

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def _proxy(value: str) -> str:
    if not value.startswith(("http://", "https://", "socks5://", "socks5h://")):
        raise ValueError(notice("bad_proxy", "It must start with http://, https://, socks5:// or socks5h://."))
    return value


CommaList = Annotated[list[str], NoDecode, BeforeValidator(comma_list)]
Proxy = Annotated[str, AfterValidator(_proxy)]
Seconds = Annotated[float, Field(ge=0, le=86_400)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_ignore_empty=True, str_strip_whitespace=True, defer_build=True)


class RynokSettings(Settings):
    """RYNOK_*"""

    home: Path | None = None
    city: str | None = None
    sources: CommaList = Field(default_factory=list)
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"

    @property
    def state_folder(self) -> Path:
        if self.home:
            return self.home.expanduser().absolute()
        from platformdirs import user_data_path

        return user_data_path("rynok", appauthor=False)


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
    try:
        return kind(_env_prefix=f"{prefix}_")
    except ValidationError as error:
        first, *others = (invalid_value(each).about(_variable(prefix, each["loc"])) for each in error.errors())
        raise SettingsError(first.then(*others)) from None


def _variable(prefix: str, location: tuple[int | str, ...]) -> str:
    name = str(location[0]) if location else "*"
    return name if name.isupper() else f"{prefix}_{name}".upper()  # an alias is a whole name
