"""Getting tokens from hh.ru. Each grant kills an earlier token, so grants take turns and are never abandoned."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import Field

from hh_connector.access.errors import GET_A_TOKEN, RENEW, refusal, says
from hh_connector.access.exchange import api_request, exchange
from hh_connector.access.store import Pair, Store
from hh_connector.settings import ONE_WORD, HhSettings
from mcp_core import Fetch, Response, RynokError
from mcp_core.parsing import Shape
from mcp_core.runtime import Runtime

T = TypeVar("T")

TIME_FOR_A_GRANT = 120
TIME_AT_EXIT = 2


class _Granted(Shape):
    access_token: Annotated[str, Field(pattern=ONE_WORD)]


class _GrantedPair(_Granted):
    refresh_token: str


class Tokens:
    def __init__(self, runtime: Runtime) -> None:
        self.store = Store(runtime.settings.state_folder)
        self._grants: set[asyncio.Task[Any]] = set()

    @classmethod
    def of(cls, fetch: Fetch) -> "Tokens":
        return fetch.call.runtime.service(cls)

    async def aclose(self) -> None:
        if self._grants:
            await asyncio.wait(self._grants, timeout=TIME_AT_EXIT)

    async def application_token(self, fetch: Fetch, *, anew: bool = False) -> str:
        """Requested once. Replacing a revoked one is left to the user: two machines would revoke each other's."""
        client = application_of(fetch.settings(HhSettings))

        def stored() -> str | None:
            return None if anew else self.store.application_token(client["client_id"])

        async def request(own: Fetch) -> str:
            if token := stored():
                return token
            response = await _ask(own, {"grant_type": "client_credentials", **client})
            token = _Granted.read(_granted(response)).access_token
            self.store.keep_application_token(client["client_id"], token)
            return token

        return stored() or await self.exclusively(fetch, request)

    async def refreshed(self, fetch: Fetch, profile: str, expired: str | None) -> str:
        """The access token that follows `expired`, whichever process got it."""

        async def refresh(own: Fetch) -> str:
            pair = self.store.login(profile)
            if pair is None:
                raise RynokError("auth_missing", "This login has ended.", reason="login", next_step=RENEW["login"])
            if pair.access_token != expired:
                return pair.access_token
            response = await _ask(own, {"grant_type": "refresh_token", "refresh_token": pair.refresh_token})
            return pair.access_token if says(response, "token not expired") else self._keep(profile, response)

        return await self.exclusively(fetch, refresh)

    async def redeem(self, fetch: Fetch, profile: str, grant: Mapping[str, str]) -> None:
        client = application_of(fetch.settings(HhSettings))

        async def request(own: Fetch) -> None:
            self._keep(profile, await _ask(own, {"grant_type": "authorization_code", **client, **grant}))

        await self.exclusively(fetch, request)

    async def forget(self, profile: str) -> None:
        async with self.store.locked():
            self.store.forget_login(profile)

    async def exclusively(self, fetch: Fetch, work: Callable[[Fetch], Awaitable[T]]) -> T:
        """Runs to its end even if the caller gives up: a pair that was issued and not stored is a lost login."""

        async def run() -> T:
            call = fetch.call.runtime.begin()
            async with call.deadline(TIME_FOR_A_GRANT, fetch.source.title), self.store.locked():
                return await work(Fetch(fetch.source, call))

        task = asyncio.create_task(run())
        self._grants.add(task)
        task.add_done_callback(self._grants.discard)
        return await asyncio.shield(task)

    def _keep(self, profile: str, response: Response) -> str:
        granted = _GrantedPair.read(_granted(response))
        self.store.keep_login(profile, Pair(granted.access_token, granted.refresh_token))
        return granted.access_token


def application_of(settings: HhSettings) -> dict[str, str]:
    if not (settings.client_id and settings.client_secret):
        raise RynokError("auth_missing", "This needs both HH_CLIENT_ID and HH_CLIENT_SECRET.", next_step=GET_A_TOKEN)
    return {"client_id": settings.client_id, "client_secret": settings.client_secret}


async def _ask(fetch: Fetch, form: Mapping[str, str]) -> Response:
    return await exchange(fetch, api_request("POST", "/token", once=True).with_body(form=form))


def _granted(response: Response) -> Any:
    if response.status != 200:
        raise refusal(response, None)
    return response.json()
