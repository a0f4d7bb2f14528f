"""What a server says to its client in the middle of a call: progress, and questions for the person."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from typing import Any, Self

from mcp import MCPError, types
from mcp.server import ServerRequestContext

from mcp_core.notices import notice, phrase
from mcp_core.runtime.call import AwaitingPerson, Progress

BEAT = 1.0
FIRST_STATELESS_PROTOCOL = "2026-07-28"
YES_OR_NO = {
    "type": "object",
    "properties": {"confirm": {"type": "boolean", "title": phrase("Yes, do it")}},
    "required": ["confirm"],
}


class Heartbeat:
    """Sends the call's latest step once a second, so a quick call sends nothing and a long one never looks dead."""

    def __init__(self, context: ServerRequestContext[Any]) -> None:
        self._context = context
        self._step = Progress(notice("waiting", "Waiting for the site"))
        self._task: asyncio.Task[None] | None = None

    def __enter__(self) -> Self:
        self._first_beat = asyncio.get_running_loop().call_later(BEAT, self._start)
        return self

    def __exit__(self, *_: object) -> None:
        self._first_beat.cancel()
        if self._task:
            self._task.cancel()

    def note(self, progress: Progress) -> None:
        self._step = replace(progress, best=progress.best or self._step.best)

    def _start(self) -> None:
        self._task = asyncio.create_task(self._beat())

    async def _beat(self) -> None:
        with suppress(Exception):  # a client that has left needs no progress
            for beat in itertools.count(1):
                step = self._step
                count = f" ({step.done or 0:g}/{step.total:g})" if step.total else ""
                best = f"{step.best.words()} " if step.best else ""
                await self._context.session.report_progress(beat, None, best + step.message.words() + count)
                await asyncio.sleep(BEAT)


class Question(AwaitingPerson):
    def __init__(self, key: str, message: str) -> None:
        form = types.ElicitRequestFormParams(message=message, requested_schema=YES_OR_NO)
        self.result = types.InputRequiredResult(input_requests={key: types.ElicitRequest(params=form)})


def asker(
    context: ServerRequestContext[Any], params: types.CallToolRequestParams
) -> Callable[[str], Awaitable[bool]] | None:
    """A way to ask the person yes or no, if this client has one."""
    session = context.session
    stateless = context.protocol_version >= FIRST_STATELESS_PROTOCOL
    offered = session.client_capabilities and session.client_capabilities.elicitation
    if not offered or (offered.url and not offered.form) or not (stateless or session.can_send_request):
        return None

    async def ask(message: str) -> bool:
        if stateless:
            key = sha256(message.encode()).hexdigest()[:16]  # an answer counts only for the very same question
            answer: object = (params.input_responses or {}).get(key)
            if answer is None:
                raise Question(key, message)
        else:
            try:
                answer = await session.elicit_form(message, YES_OR_NO, context.request_id)
            except MCPError:
                return False
        accepted = isinstance(answer, types.ElicitResult) and answer.action == "accept" and answer.content
        return isinstance(accepted, dict) and accepted.get("confirm") is True

    return ask
