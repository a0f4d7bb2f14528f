"""Getting tokens from hh.ru. Each grant kills an earlier token, so grants take turns and run as `Jobs`."""

import asyncio
from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from hh_connector.access.errors import refusal, says
from hh_connector.access.exchange import api_request, exchange
from hh_connector.access.meanings import GET_A_TOKEN, RENEW
from hh_connector.access.store import Attempt, Pair, Store
from hh_connector.settings import ONE_WORD, HhSettings
from mcp_core import Fetch, Reason, Response, RynokError, notice
from mcp_core.parsing import Shape

STORE_RETRY = 0.5


class _Token(Shape):
    access_token: Annotated[str, Field(pattern=ONE_WORD)]


class _TokenPair(_Token):
    refresh_token: str


def application_of(fetch: Fetch) -> dict[str, str]:
    settings = fetch.settings(HhSettings)
    if not (settings.client_id and settings.client_secret):
        message = notice("hh.no_application", "This needs both HH_CLIENT_ID and HH_CLIENT_SECRET.")
        raise RynokError("auth_missing", message, next_step=GET_A_TOKEN)
    return {"client_id": settings.client_id, "client_secret": settings.client_secret}


async def application_token(fetch: Fetch, *, anew: bool = False) -> str:
    """Requested once. Replacing a revoked one is left to the user: two machines would revoke each other's."""
    stored = Store.of(fetch).application_token(application_of(fetch)["client_id"])
    return stored if stored and not anew else await fetch.call.runtime.jobs.run(fetch, _replace_application, stored)


async def refreshed_token(fetch: Fetch, profile: str, expired: str | None) -> str:
    """The access token that follows `expired`, whichever process got it."""
    return await fetch.call.runtime.jobs.run(fetch, _refresh, profile, expired)


async def redeem(fetch: Fetch, attempt: Attempt, code: str) -> None:
    await fetch.call.runtime.jobs.run(fetch, _redeem, attempt, code)


async def _replace_application(fetch: Fetch, outdated: str | None) -> str:
    store, client = Store.of(fetch), application_of(fetch)
    async with store.locked():
        if (token := store.application_token(client["client_id"])) and token != outdated:
            return token
        token = _Token.read(_granted(await _ask(fetch, {"grant_type": "client_credentials", **client}))).access_token
        await _keep(fetch, partial(store.keep_application_token, client["client_id"], token))
        return token


async def _refresh(fetch: Fetch, profile: str, expired: str | None) -> str:
    store = Store.of(fetch)
    async with store.locked():
        pair = store.login(profile)
        if pair is None:
            message = notice("hh.login_ended", "This login has ended.")
            raise RynokError("auth_missing", message, reason=Reason.LOGIN, next_step=RENEW["login"])
        if pair.access_token != expired:
            return pair.access_token
        response = await _ask(fetch, {"grant_type": "refresh_token", "refresh_token": pair.refresh_token})
        return pair.access_token if says(response, "token not expired") else await _keep_login(fetch, profile, response)


async def _redeem(fetch: Fetch, attempt: Attempt, code: str) -> None:
    grant = {"code": code, "redirect_uri": attempt.redirect_uri, "code_verifier": attempt.verifier}
    async with Store.of(fetch).locked():
        response = await _ask(fetch, {"grant_type": "authorization_code", **application_of(fetch), **grant})
        await _keep_login(fetch, attempt.profile, response)


async def _keep_login(fetch: Fetch, profile: str, response: Response) -> str:
    granted = _TokenPair.read(_granted(response))
    await _keep(fetch, partial(Store.of(fetch).keep_login, profile, Pair(granted.access_token, granted.refresh_token)))
    return granted.access_token


async def _keep(fetch: Fetch, write: Callable[[], None]) -> None:
    """The token exists nowhere else, so a store that a backup or an antivirus holds is tried while there is time."""
    while True:
        try:
            return write()
        except RynokError:
            if fetch.call.remaining <= STORE_RETRY:
                raise
        await asyncio.sleep(STORE_RETRY)


async def _ask(fetch: Fetch, form: Mapping[str, str]) -> Response:
    return await exchange(fetch, api_request("POST", "/token", once=True).with_body(form=form))


def _granted(response: Response) -> Any:
    if response.status != 200:
        raise refusal(response, None)
    return response.json()
