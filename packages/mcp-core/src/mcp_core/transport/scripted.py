"""A transport that answers from a script instead of the network, for the demo and for tests."""

import inspect
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from mcp_core.exchange import Request, Response, Road
from mcp_core.transport.channel import Channel


@dataclass(frozen=True)
class Reply:
    body: Any = ""  # text or bytes as they are, anything else as JSON
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    url: str | None = None  # where Chrome ended up after redirects


class ScriptedSites:
    """Fetch and the parsers run as they do live; only the exchange itself, and the wait for it, are left out."""

    def __init__(self) -> None:
        self.requests: list[Request] = []
        self.roads: list[Road] = []
        self._routes: list[tuple[str, list[Any]]] = []

    def on(self, pattern: str, *answers: Any) -> None:
        """Answers requests whose decoded "URL body" has `pattern`; a later route wins, and no route is 404.

        The answers are used in turn, the last one for good. Each is a Reply, a body, an exception to raise,
        or a function (async or not) from the request to one of those.
        """
        self._routes.insert(0, (pattern, list(answers)))

    def asked(self, pattern: str) -> list[Request]:
        return [request for request in self.requests if re.search(pattern, _line(request))]

    async def send(self, request: Request, channel: Channel) -> Response:
        self.requests.append(request)
        self.roads.append(channel.road)
        reply = await self._reply(request)
        body = reply.body if isinstance(reply.body, str | bytes) else json.dumps(reply.body, ensure_ascii=False)
        headers = {name.lower(): value for name, value in reply.headers.items()}
        content = body.encode() if isinstance(body, str) else body
        return Response(reply.url or request.url, reply.status, content, headers, redirected=bool(reply.url))

    async def aclose(self) -> None:
        pass

    async def _reply(self, request: Request) -> Reply:
        line = _line(request)
        answers = next((answers for pattern, answers in self._routes if re.search(pattern, line)), [Reply(status=404)])
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if callable(answer):
            answer = answer(request)
        if inspect.isawaitable(answer):
            answer = await answer
        if isinstance(answer, Exception):
            raise answer
        return answer if isinstance(answer, Reply) else Reply(answer)


def _line(request: Request) -> str:
    return f"{unquote(request.url)} {(request.body or b'').decode(errors='replace')}"
