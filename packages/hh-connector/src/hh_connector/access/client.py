"""The API as one caller sees it."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Self, TypeVar

from hh_connector.access.credentials import OWN_PROFILE, Credential, profile_of
from hh_connector.access.errors import refusal, says
from hh_connector.access.exchange import api_request, exchange
from hh_connector.access.meanings import GET_A_TOKEN, NO_TOKEN, HhReason
from hh_connector.access.store import Store
from hh_connector.access.tokens import application_token, refreshed_token
from hh_connector.settings import ONE_WORD, HhSettings
from mcp_core import Fetch, Reason, Request, Response, RynokError, bad_request, notice
from mcp_core.exchange import with_query
from mcp_core.transport.paging import K, Page, R, paginate

T = TypeVar("T")

TIME_TO_EXPLAIN = 0.3  # kept back from a write, whose timeout must not read "try again"
AFTER_SENDING = (Reason.CONNECTION, Reason.TOO_LARGE, Reason.REDIRECT_LOOP, Reason.SERVER_ERROR)


class Client:
    def __init__(self, fetch: Fetch, credential: Credential) -> None:
        self.fetch = fetch
        self.credential = credential

    @classmethod
    async def open(cls, fetch: Fetch) -> Self:
        client = cls(fetch, await _credential(fetch))
        if fetch.call.fresh and not client.credential.token:
            # A self-check. hh.ru turns strangers away in several ways, and none of them is a fault to report.
            raise RynokError("auth_missing", NO_TOKEN.message, next_step=GET_A_TOKEN, description_ru=NO_TOKEN.russian)
        # Pages are cached under the call's identity, and one token's pages are not for another.
        fetch.call.identity += f" {client.credential.fingerprint}"
        return client

    async def get(self, path: str, query: Mapping[str, Any] | None = None) -> Any:
        return (await self.send(api_request("GET", path, query))).json()

    async def remember(self, key: Hashable, make: Callable[[], Awaitable[T]], ttl: float | None = None) -> T:
        return await self.fetch.remember((self.credential.fingerprint, key), make, ttl)

    async def paginate(
        self, read: Callable[[K], Awaitable[Page[R]]], limit: int, cursor: str | None, *, first: K
    ) -> Page[R]:
        """Kept here for each token, since these tools stay out of the result cache."""
        make = partial(paginate, self.fetch, read, first=first, limit=limit, cursor=cursor)
        return await self.remember((self.fetch.call.identity, limit, cursor), make)

    async def send(self, request: Request) -> Response:
        """A 2xx answer. A request refused for an expired token had no effect, so it goes again with the new one."""
        response = await self._exchange(request)
        profile = profile_of(self.fetch.call.caller) if self.credential.origin == "login" else None
        if profile and says(response, "token_expired"):
            token = await refreshed_token(self.fetch, profile, self.credential.token)
            self.credential = replace(self.credential, token=token)
            response = await self._exchange(request)
        return _accepted(response, self.credential)

    async def _exchange(self, request: Request) -> Response:
        settings = self.fetch.settings(HhSettings)
        url = with_query(request.url, {"host": settings.host, "locale": settings.locale})
        signed = replace(request, url=url, headers={**request.headers, **self.credential.headers})
        return await (exchange if request.retries else _exchange_once)(self.fetch, signed)


async def public(fetch: Fetch, path: str, query: Mapping[str, Any] | None = None) -> Any:
    """Reference data, asked for without a token so that every caller may share it."""
    return _accepted(await exchange(fetch, api_request("GET", path, query)), None).json()


async def _exchange_once(fetch: Fetch, request: Request) -> Response:
    try:
        async with asyncio.timeout(fetch.call.remaining - TIME_TO_EXPLAIN):
            response = await exchange(fetch, request)
        if response.status >= 500:
            raise refusal(response, None)
        return response
    except TimeoutError:
        failure = RynokError("timeout", notice("hh.late", "hh.ru did not answer in time."))
    except RynokError as error:
        if error.reason not in AFTER_SENDING:
            raise
        failure = error
    raise RynokError(
        failure.code,
        failure.message.then(notice("hh.maybe_applied", "The request may have been applied.")),
        reason=HhReason.MAY_HAVE_BEEN_APPLIED,
        retryable=False,
        next_step=notice("hh.next.check_first", "Do not repeat it until you have checked whether it took effect."),
        **failure.details,
    )


def _accepted(response: Response, credential: Credential | None) -> Response:
    if not 200 <= response.status < 300:
        raise refusal(response, credential)
    return response


async def _credential(fetch: Fetch) -> Credential:
    """A user's token in the settings is the operator's own, so callers with an API key never get it."""
    settings, profile = fetch.settings(HhSettings), profile_of(fetch.call.caller)
    is_owner = profile == OWN_PROFILE
    account = _header(fetch, "X-Manager-Account-Id") or (settings.manager_account_id if is_owner else None)
    if fetch.call.runtime.demo:
        return Credential("none")
    if token := _header(fetch, "X-HH-Token"):
        return Credential("header", token, account)
    if profile and (pair := Store.of(fetch).login(profile)):
        return Credential("login", pair.access_token, account)
    if is_owner and settings.token:
        return Credential("HH_TOKEN", settings.token, account)
    if settings.app_token:
        return Credential("HH_APP_TOKEN", settings.app_token)
    if settings.client_id or settings.client_secret:
        return Credential("application", await application_token(fetch))
    return Credential("none")


def _header(fetch: Fetch, name: str) -> str | None:
    value = fetch.call.caller.headers.get(name.lower(), "").strip()
    if value and not re.fullmatch(ONE_WORD, value):
        raise bad_request(name, notice("hh.bad_header", "It must be one word of Latin letters, digits and signs."))
    return value or None
