"""Makes a tool of each entry in the registry. Whatever changes or costs something waits for a yes."""

import json
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from hh_connector.access.client import Client
from hh_connector.access.credentials import profile_of
from hh_connector.access.errors import is_dead_token
from hh_connector.access.meanings import HhReason
from hh_connector.access.store import Store
from hh_connector.api.idempotency import keyed
from hh_connector.api.payloads import Payload, pack, request_of
from hh_connector.api.registry import Tool
from hh_connector.api.signatures import signature_of
from mcp_core import Fetch, Notice, Operation, Response, Result, RynokError, Source, notice
from mcp_core.notices import described

LOGOUT = "DELETE /token"
NOT_REVOKED = notice("hh.forgotten", "hh.ru no longer accepted this login, so it was forgotten without being revoked.")
ASK_FIRST = notice(
    "hh.next.confirm", "Nothing was sent. Show this to the person, and if they agree, call again with confirm=true."
).for_assistant()


class Answer(Result):
    data: Any  # hh.ru's reply, unchanged


class Receipt(Result):
    sent: bool = True
    status: int
    id: str | None  # of what was made, where only the Location header tells
    data: Any


class ForgottenLogin(Result):
    sent: bool = True
    note: Notice = NOT_REVOKED


class Preview(Result):
    sent: bool = False
    would_send: Payload
    effect: str
    next_step: Notice = ASK_FIRST


def operation_of(source: Source, tool: Tool) -> Operation[Result]:
    async def run(fetch: Fetch, /, **arguments: Any) -> Result:
        payload = pack(tool, arguments)
        if tool.effect == "read":
            return Answer(data=_data(await (await Client.open(fetch)).send(request_of(tool, payload))))
        if not arguments["confirm"]:
            return Preview(would_send=payload, effect=tool.about)
        return await _send_if_agreed(fetch, tool, payload)

    run.__signature__ = signature_of(tool)  # type: ignore[attr-defined]
    destructive = tool.method in ("PUT", "DELETE")
    return Operation(
        source, tool.name, run, tool.about, cache=False, read_only=tool.effect == "read", destructive=destructive
    )


async def _send_if_agreed(fetch: Fetch, tool: Tool, payload: Payload) -> Receipt | ForgottenLogin:
    """`confirm` is the model's word. Where the person can be asked, theirs is needed too."""
    if await fetch.call.confirm(_question(tool, payload)) is False:
        message = notice("hh.declined", "The request was not approved, so nothing was sent.")
        step = notice("hh.next.ask_instead", "Ask the person what they want instead.").for_assistant()
        raise RynokError("permission_denied", message, reason=HhReason.DECLINED, next_step=step)
    client = await Client.open(fetch)
    if tool.call == LOGOUT and client.credential.origin == "login" and (profile := profile_of(fetch.call.caller)):
        return await _log_out(client, profile, tool, payload)
    return await _send(client, tool, payload)


async def _log_out(client: Client, profile: str, tool: Tool, payload: Payload) -> Receipt | ForgottenLogin:
    """A login that may still be alive is kept, so that revoking it can be tried again."""
    outcome: Receipt | ForgottenLogin
    try:
        outcome = await _send(client, tool, payload)
    except RynokError as error:
        if not is_dead_token(error):
            raise
        outcome = ForgottenLogin()
    await Store.of(client.fetch).forget_login(profile)
    return outcome


async def _send(client: Client, tool: Tool, payload: Payload) -> Receipt:
    with keyed(client, tool, payload) as ready:
        response = await client.send(request_of(tool, ready))
    made = urlsplit(response.headers.get("location", "")).path.rpartition("/")[2]
    data = _data(response) if tool.effect == "costly_read" else _data_if_any(response)
    return Receipt(status=response.status, id=made or None, data=data)


def _question(tool: Tool, payload: Payload) -> Notice:
    """Invisible characters are spelled out, so that the person sees all that they agree to."""
    fields = {**(payload.query or {}), **(payload.body or {})}
    lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in fields.items()]
    visible = ("".join(char if char.isprintable() else ascii(char)[1:-1] for char in line) for line in lines)
    request = "\n".join([f"{payload.method} {payload.path}", *visible])
    return notice(
        "hh.confirm", "Send this to hh.ru? {effect}\n\n{request}", effect=described(tool.about), request=request
    )


def _data(response: Response) -> Any:
    return None if response.status == 204 else response.json()


def _data_if_any(response: Response) -> Any:
    """A write that succeeded is a success, even if its reply is empty or HTML."""
    with suppress(RynokError):
        return response.json()
    return None
