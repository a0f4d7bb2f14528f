"""HH_*"""

from typing import Annotated, Literal, get_args

from pydantic import Field

from mcp_core.settings import CommaList, SourceSettings
from mcp_core.version import VERSION

Site = Literal["hh.ru", "rabota.by", "hh1.az", "hh.uz", "hh.kz", "headhunter.ge", "headhunter.kg"]
SITES: tuple[str, ...] = get_args(Site)

ONE_WORD = r"^[!-~]+$"  # these values travel in headers
Secret = Annotated[str | None, Field(pattern=ONE_WORD, repr=False)]


class HhSettings(SourceSettings):
    toolsets: CommaList = Field(default_factory=list)
    ua_email: str | None = Field(default=None, pattern=r"^[A-Za-z0-9._%+'-]+@[A-Za-z0-9.-]+\.[A-Za-z0-9-]+$")
    rate_limit: int = Field(default=25, ge=1, le=60_000)  # requests a minute
    token: Secret = None
    app_token: Secret = None
    client_id: Secret = None
    client_secret: Secret = None
    redirect_uri: str | None = Field(default=None, pattern=r"^[A-Za-z][A-Za-z0-9+.-]*://\S+$")
    manager_account_id: str | None = Field(default=None, pattern=ONE_WORD)
    host: Site | None = None
    locale: str | None = Field(default=None, pattern=r"^[A-Z]{2}$")

    @property
    def user_agent(self) -> str:
        """hh.ru blacklists made-up addresses, so none is sent unless the user gave one."""
        return f"Rynok/{VERSION} ({self.ua_email})" if self.ua_email else f"Rynok/{VERSION}"
