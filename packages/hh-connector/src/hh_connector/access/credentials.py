"""Whose token a request carries."""

from dataclasses import dataclass, field
from hashlib import sha256
from typing import Literal

from mcp_core.runtime.call import Caller
from mcp_core.settings import Settings, load_settings

Origin = Literal["header", "login", "HH_TOKEN", "HH_APP_TOKEN", "application", "none"]
OWN_PROFILE = "default"


@dataclass(frozen=True)
class Credential:
    origin: Origin
    token: str | None = field(default=None, repr=False)
    account: str | None = None  # which of a manager's accounts to act in

    @property
    def headers(self) -> dict[str, str]:
        headers = {"Authorization": self.token and f"Bearer {self.token}", "X-Manager-Account-Id": self.account}
        return {name: value for name, value in headers.items() if value}

    @property
    def fingerprint(self) -> str:
        return sha256(f"{self.token} {self.account}".encode()).hexdigest()


class _Server(Settings):
    proxy_authenticates: bool = False


def profile_of(caller: Caller) -> str | None:
    """Where the caller's login is kept. Behind a proxy, callers without a key cannot be told apart, so nowhere."""
    if caller.key_id:
        return caller.key_id
    return None if caller.headers and load_settings(_Server, "MCP").proxy_authenticates else OWN_PROFILE
