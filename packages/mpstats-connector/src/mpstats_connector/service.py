"""MPStats' two APIs, the browser plugin's and the documented one, each with a credential of its own."""

import base64
import json
import re
import time
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, SecretStr

from mcp_core import Fetch, Response, Road, RynokError, Sign, Source, drift
from mcp_core.exchange import BROWSER_HEADERS
from mcp_core.parsing import count, dig
from mcp_core.settings import SourceSettings

PLUGIN_VERSION = "4.254"
NOT_READY, MOST_ASKS = 202, 3
COOKIE, TOKEN = "MPSTATS_MP_AUTH", "MPSTATS_TOKEN"
WHERE_TO_GET = {
    COOKIE: f"Set {COOKIE} to the mp_auth cookie of mpstats.io (DevTools, Application, Cookies)",
    TOKEN: f"Set {TOKEN} to the API token from mpstats.io/userpanel",
}


def _as_pasted(value: str) -> str | None:
    """DevTools wraps long values, and people copy the cookie's name and quotes with it."""
    bare = "".join(value.split()).strip("\"';").removeprefix("mp_auth=")
    if not re.fullmatch(r"[\w.~+/=%|:-]*", bare, re.ASCII):
        raise ValueError("must be the value alone, with no other cookie or text")
    return bare or None


Credential = Annotated[SecretStr | None, BeforeValidator(lambda value: value and _as_pasted(value))]


class MpstatsSettings(SourceSettings):
    mp_auth: Credential = None
    token: Credential = None


def judge(response: Response) -> Sign | None:
    if response.status != 200:
        return None
    if response.is_html:
        return Sign.BLOCKED
    limited = response.body.lstrip().startswith(b"{") and count(dig(response.json(), "code")) == 429
    return Sign.RATE_LIMITED if limited else None


SOURCE = Source(
    name="mpstats",
    title="MPStats",
    hosts=dict.fromkeys(("plugin.mpstats.io", "mpstats.io"), (Road.HTTPS,)),
    gap=5,  # MPStats' terms allow it to block an account that asks faster
    jitter=0.1,
    judge=judge,
    settings=MpstatsSettings,
)


def require_any_credential(fetch: Fetch) -> MpstatsSettings:
    settings = fetch.settings(MpstatsSettings)
    if not (settings.mp_auth or settings.token):
        step = f"{WHERE_TO_GET[COOKIE]} for Ozon. {WHERE_TO_GET[TOKEN]} for Wildberries. Then restart the server."
        raise RynokError("auth_missing", f"Neither {COOKIE} nor {TOKEN} is set.", next_step=step)
    return settings


async def plugin(fetch: Fetch, body: Mapping[str, Any]) -> Any:
    """Failures arrive as HTTP 200, with their own code in the body."""
    cookie = _value(fetch.settings(MpstatsSettings).mp_auth, COOKIE)
    if _has_expired(cookie):
        raise _no_access(COOKIE, "has expired", "expired")
    headers = {**BROWSER_HEADERS, "pver": PLUGIN_VERSION}
    url = "https://plugin.mpstats.io/pluginapi"
    data = (await fetch.post(url, json=body, headers=headers, cookies={"mp_auth": cookie})).json()
    code = dig(data, "code")
    if count(code) in (401, 403):
        raise _no_access(COOKIE, "was rejected by MPStats", "rejected")
    if code is not None and count(code) != 200:
        raise RynokError("transport_down", f"MPStats failed with its code {count(code)}.", reason="server_error")
    return data


async def official(fetch: Fetch, path: str, params: Mapping[str, Any] | None = None, missing: str | None = None) -> Any:
    token = _value(fetch.settings(MpstatsSettings).token, TOKEN)
    headers = {"X-Mpstats-TOKEN": token, "Content-Type": "application/json"}
    for _ in range(MOST_ASKS):  # the gap is the wait between them
        url = f"https://mpstats.io/api/{path}"
        answer = await fetch.get(url, params, headers=headers, allow=(401,), missing=missing)
        if answer.status == 401:
            raise _no_access(TOKEN, "was rejected by MPStats", "rejected")
        if answer.status != NOT_READY:
            return answer.json()
    raise RynokError("timeout", "MPStats is still preparing this report.", reason="not_ready")


def entry_for(data: Any, key: str, sku: int) -> Any:
    """The plugin API keys its answer by SKU, and leaves out those that it knows nothing about."""
    entries = dig(data, key)
    if not isinstance(entries, dict) and entries != []:
        raise drift(f"MPStats' answer changed shape at {key}.", [key])
    if not (entry := dig(entries, str(sku))):
        raise RynokError("not_found", f"MPStats has no data for the Ozon SKU {sku}.", next_step="Check the SKU.")
    return entry


def _value(credential: SecretStr | None, variable: str) -> str:
    if not credential:
        raise _no_access(variable, "is needed for this, and is not set")
    return credential.get_secret_value()


def _no_access(variable: str, problem: str, reason: str | None = None) -> RynokError:
    step = f"{WHERE_TO_GET[variable]}, and restart the server."
    return RynokError("auth_missing", f"{variable} {problem}.", reason=reason, next_step=step)


def _has_expired(jwt: str) -> bool:
    """A cookie that we cannot read is left for MPStats to judge."""
    try:
        return bool(json.loads(base64.urlsafe_b64decode(jwt.split(".")[1] + "=="))["exp"] < time.time())
    except (ValueError, LookupError, TypeError):
        return False
