"""MPStats' two APIs, the browser plugin's and the documented one, each with a credential of its own."""

import base64
import json
import re
import time
from collections.abc import Mapping
from enum import StrEnum, auto
from typing import Annotated, Any

from pydantic import BeforeValidator, SecretStr

from mcp_core import Fetch, Notice, Response, Road, RynokError, Sign, Source, drift, not_found, notice
from mcp_core.exchange import BROWSER_HEADERS
from mcp_core.notices import sentences
from mcp_core.parsing import count, dig
from mcp_core.settings import SourceSettings
from mcp_core.transport.refusals import server_trouble

PLUGIN_VERSION = "4.254"
NOT_READY, MOST_ASKS = 202, 3
COOKIE, TOKEN = "MPSTATS_MP_AUTH", "MPSTATS_TOKEN"
WHERE_TO_GET = {
    COOKIE: notice(
        "mpstats.set_cookie",
        "For Ozon, set {name} to the mp_auth cookie of mpstats.io (DevTools, Application, Cookies).",
        name=COOKIE,
    ),
    TOKEN: notice("mpstats.set_token", "For Wildberries, set {name} to the token at mpstats.io/userpanel.", name=TOKEN),
}
RESTART = notice("mpstats.restart", "Then restart the server.")


class MpstatsReason(StrEnum):
    EXPIRED = auto()
    NOT_READY = auto()
    REJECTED = auto()


def _as_pasted(value: str) -> str | None:
    """DevTools wraps long values, and people copy the cookie's name and quotes with it."""
    bare = "".join(value.split()).strip("\"';").removeprefix("mp_auth=")
    if not re.fullmatch(r"[\w.~+/=%|:-]*", bare, re.ASCII):
        raise ValueError(notice("mpstats.not_bare", "It must be the value alone, with no other cookie or text."))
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
        message = notice("mpstats.neither_set", "Neither {cookie} nor {token} is set.", cookie=COOKIE, token=TOKEN)
        raise RynokError("auth_missing", message, next_step=sentences([*WHERE_TO_GET.values(), RESTART]))
    return settings


async def plugin(fetch: Fetch, body: Mapping[str, Any]) -> Any:
    """Failures arrive as HTTP 200, with their own code in the body."""
    cookie = _value(fetch.settings(MpstatsSettings).mp_auth, COOKIE)
    if _has_expired(cookie):
        raise _no_access(COOKIE, MpstatsReason.EXPIRED)
    headers = {**BROWSER_HEADERS, "pver": PLUGIN_VERSION}
    url = "https://plugin.mpstats.io/pluginapi"
    data = (await fetch.post(url, json=body, headers=headers, cookies={"mp_auth": cookie})).json()
    code = dig(data, "code")
    if count(code) in (401, 403):
        raise _no_access(COOKIE, MpstatsReason.REJECTED)
    if code is not None and count(code) != 200:
        raise server_trouble(SOURCE.title, count(code) or 0)
    return data


async def official(
    fetch: Fetch, path: str, params: Mapping[str, Any] | None = None, missing: Notice | None = None
) -> Any:
    token = _value(fetch.settings(MpstatsSettings).token, TOKEN)
    headers = {"X-Mpstats-TOKEN": token, "Content-Type": "application/json"}
    for _ in range(MOST_ASKS):  # the gap is the wait between them
        url = f"https://mpstats.io/api/{path}"
        answer = await fetch.get(url, params, headers=headers, allow=(401,), missing=missing)
        if answer.status == 401:
            raise _no_access(TOKEN, MpstatsReason.REJECTED)
        if answer.status != NOT_READY:
            return answer.json()
    message = notice("mpstats.not_ready", "MPStats is still preparing this report.")
    raise RynokError("timeout", message, reason=MpstatsReason.NOT_READY)


def entry_for(data: Any, key: str, sku: int) -> Any:
    """The plugin API keys its answer by SKU, and leaves out those that it knows nothing about."""
    entries = dig(data, key)
    if not isinstance(entries, dict) and entries != []:
        raise drift(notice("mpstats.shape", "MPStats' answer changed shape at {key}.", key=key), [key])
    if not (entry := dig(entries, str(sku))):
        raise not_found(notice("mpstats.no_sku", "MPStats has no data for the Ozon SKU {id}.", id=sku))
    return entry


def _value(credential: SecretStr | None, variable: str) -> str:
    if not credential:
        raise _no_access(variable)
    return credential.get_secret_value()


def _no_access(variable: str, reason: MpstatsReason | None = None) -> RynokError:
    message = {
        None: notice("mpstats.not_set", "{name} is needed for this, and is not set.", name=variable),
        MpstatsReason.EXPIRED: notice("mpstats.expired", "{name} has expired.", name=variable),
        MpstatsReason.REJECTED: notice("mpstats.rejected", "{name} was rejected by MPStats.", name=variable),
    }[reason]
    return RynokError("auth_missing", message, reason=reason, next_step=WHERE_TO_GET[variable].then(RESTART))


def _has_expired(jwt: str) -> bool:
    """A cookie that we cannot read is left for MPStats to judge."""
    try:
        return bool(json.loads(base64.urlsafe_b64decode(jwt.split(".")[1] + "=="))["exp"] < time.time())
    except (ValueError, LookupError, TypeError):
        return False
