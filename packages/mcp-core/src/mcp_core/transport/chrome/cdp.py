"""A connection to Chrome's DevTools socket."""

import asyncio
import itertools
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from mcp_core.errors import RynokError
from mcp_core.exchange import ConnectionFault
from mcp_core.notices import notice

LARGEST_MESSAGE = 64 * 2**20  # a capped page, with every Cyrillic letter escaped
CLOSED = notice("chrome.closed", "it was closed")

Listener = Callable[[str, dict[str, Any]], None]


class CommandFailed(ConnectionFault):
    """Chrome turned one command down, as it does while a page is being replaced."""


class Cdp:
    def __init__(self, socket: ClientConnection) -> None:
        self.listeners: dict[str, Listener] = {}  # by session
        self._socket = socket
        self._ids = itertools.count(1)
        self._pending: dict[int, tuple[str | None, asyncio.Future[dict[str, Any]]]] = {}
        self._unawaited: set[asyncio.Task[None]] = set()
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def connect(cls, host: str, port: int, path: str) -> "Cdp":
        """Chrome refuses any host name but localhost, so that name is sent whatever host is dialled."""
        try:
            socket = await connect(
                f"ws://localhost:{port}{path}",
                host=host,
                port=port,
                proxy=None,
                compression=None,
                max_size=LARGEST_MESSAGE,
                close_timeout=0.5,
            )
        except (OSError, WebSocketException) as error:
            raise ConnectionFault("Chrome", type(error).__name__) from None
        return cls(socket)

    @property
    def is_open(self) -> bool:
        return not self._reader.done()

    async def send(self, method: str, session: str | None = None, /, **params: Any) -> dict[str, Any]:
        number = next(self._ids)
        message = {"id": number, "method": method, "params": params} | ({"sessionId": session} if session else {})
        answer = asyncio.get_running_loop().create_future()
        self._pending[number] = session, answer
        try:
            await self._socket.send(json.dumps(message))
            result: dict[str, Any] = await answer
        except WebSocketException:
            raise ConnectionFault("Chrome", CLOSED) from None
        finally:
            del self._pending[number]
            answer.cancel()
        return result

    def send_and_forget(self, method: str, session: str | None = None, /, **params: Any) -> None:
        """For tidying up from a task that is being cancelled."""

        async def send() -> None:
            with suppress(RynokError):
                await self.send(method, session, **params)

        task = asyncio.create_task(send())
        self._unawaited.add(task)
        task.add_done_callback(self._unawaited.discard)

    def fail(self, session: str | None, error: RynokError) -> None:
        """Ends the commands that a session, or with None anyone, is waiting for."""
        for owner, answer in self._pending.values():
            if session in (None, owner) and not answer.done():
                answer.set_exception(error)

    async def aclose(self) -> None:
        if self._unawaited:
            await asyncio.wait(self._unawaited, timeout=1)
        await self._socket.close()
        await self._reader

    async def _read(self) -> None:
        try:
            with suppress(WebSocketException):
                async for frame in self._socket:
                    self._dispatch(json.loads(frame))
        finally:
            self.fail(None, ConnectionFault("Chrome", CLOSED))

    def _dispatch(self, message: dict[str, Any]) -> None:
        if "id" not in message:
            params = message.get("params", {})
            if listener := self.listeners.get(message.get("sessionId") or params.get("sessionId")):
                listener(message["method"], params)
        elif (waiting := self._pending.get(message["id"])) and not waiting[1].done():
            if "error" in message:
                waiting[1].set_exception(CommandFailed("Chrome", message["error"].get("message", "")))
            else:
                waiting[1].set_result(message["result"])
