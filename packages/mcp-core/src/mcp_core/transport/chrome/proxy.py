"""The route, as Chrome takes it: by a flag at its start, and a proxy's login only when the proxy asks for it."""

from typing import Any
from urllib.parse import unquote, urlsplit

from mcp_core.errors import Reason, RynokError
from mcp_core.notices import Notice, notice
from mcp_core.settings import DIRECT, SYSTEM
from mcp_core.transport.route import without_login


def flag_for(route: str) -> str:
    """Empty for the system's route. Every program can read a command line, so it holds no login."""
    if route in (SYSTEM, DIRECT):
        return "--no-proxy-server" if route == DIRECT else ""
    if route.startswith("socks") and urlsplit(route).username:
        raise _unusable(notice("chrome.socks_login", "Chrome cannot sign in to a SOCKS proxy."))
    return f"--proxy-server={without_login(route)}".replace("socks5h:", "socks5:")


class ProxyLogin:
    """Answers one tab's challenges. Chrome then remembers the login until it exits."""

    def __init__(self, route: str) -> None:
        self._proxy = urlsplit(route)
        self._answered: set[str] = set()

    @property
    def is_needed(self) -> bool:
        return bool(self._proxy.username)

    def answer(self, event: dict[str, Any]) -> dict[str, str]:
        """A site can ask for a password too, and must not get this one."""
        challenge = event["authChallenge"]
        if challenge.get("source") != "Proxy":
            return {"response": "CancelAuth"}
        if event["requestId"] in self._answered:
            raise _unusable(notice("chrome.proxy_login", "The proxy did not accept its user name and password."))
        self._answered.add(event["requestId"])
        username, password = (unquote(part or "") for part in (self._proxy.username, self._proxy.password))
        return {"response": "ProvideCredentials", "username": username, "password": password}


def _unusable(problem: Notice) -> RynokError:
    step = notice("next.route", "Set RYNOK_ROUTE to an http:// proxy with the right login, or to one that needs none.")
    return RynokError("transport_down", problem, reason=Reason.CONNECTION, retryable=False, next_step=step)
