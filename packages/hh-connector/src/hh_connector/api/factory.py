"""Makes a tool of each entry in the registry. Whatever changes or costs something waits for a yes."""

import json
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from hh_connector.access.client import Client
from hh_connector.access.credentials import profile_of
from hh_connector.access.errors import is_dead_token
from hh_connector.access.tokens import Tokens
from hh_connector.api.packing import Parcel, pack, request_of
from hh_connector.api.registry import Tool
from hh_connector.api.repeats import keyed
from hh_connector.api.signatures import signature_of
from mcp_core import Fetch, Operation, Response, Result, RynokError, Source

LOGOUT = "DELETE /token"


class Answer(Result):
    data: Any  # hh.ru's reply, unchanged


class Receipt(Result):
    sent: bool = True
    status: int
    id: str | None  # of what was made, where only the Location header tells
    data: Any


class Forgotten(Result):
    sent: bool = True
    note: str = "hh.ru no longer accepted this login, so there was nothing to revoke. It is forgotten."


class Preview(Result):
    sent: bool = False
    would_send: Parcel
    effect: str
    next_step: str = "Nothing was sent. Show this to the person, and if they agree, call again with confirm=true."


def operation_of(source: Source, tool: Tool) -> Operation:
    async def run(fetch: Fetch, /, **arguments: Any) -> Result:
        parcel = pack(tool, arguments)
        if tool.effect == "read":
            return Answer(data=_data(await (await Client.open(fetch)).send(request_of(tool, parcel))))
        if not arguments["confirm"]:
            return Preview(would_send=parcel, effect=tool.about)
        return await _send_if_agreed(fetch, tool, parcel)

    run.__signature__ = signature_of(tool)  # type: ignore[attr-defined]
    destructive = tool.method in ("PUT", "DELETE")
    return Operation(
        source, tool.name, run, tool.about, cache=False, read_only=tool.effect == "read", destructive=destructive
    )


async def _send_if_agreed(fetch: Fetch, tool: Tool, parcel: Parcel) -> Receipt | Forgotten:
    """`confirm` is the model's word. Where the person can be asked, theirs is needed too."""
    if await fetch.call.confirm(_question(tool, parcel)) is False:
        message = "The person did not agree, so nothing was sent."
        raise RynokError("permission_denied", message, reason="declined", next_step="Ask them what they want instead.")
    client = await Client.open(fetch)
    if tool.call == LOGOUT and client.credential.origin == "login" and (profile := profile_of(fetch.call.caller)):
        return await _log_out(client, profile, tool, parcel)
    return await _send(client, tool, parcel)


async def _log_out(client: Client, profile: str, tool: Tool, parcel: Parcel) -> Receipt | Forgotten:
    """A login that may still be alive is kept, so that revoking it can be tried again."""
    outcome: Receipt | Forgotten
    try:
        outcome = await _send(client, tool, parcel)
    except RynokError as error:
        if not is_dead_token(error):
            raise
        outcome = Forgotten()
    await Tokens.of(client.fetch).forget(profile)
    return outcome


async def _send(client: Client, tool: Tool, parcel: Parcel) -> Receipt:
    with keyed(client, tool, parcel) as ready:
        response = await client.send(request_of(tool, ready))
    made = urlsplit(response.headers.get("location", "")).path.rpartition("/")[2]
    data = _data(response) if tool.effect == "costly_read" else _data_if_any(response)
    return Receipt(status=response.status, id=made or None, data=data)


def _question(tool: Tool, parcel: Parcel) -> str:
    """Invisible characters are spelled out, so that the person sees all that they agree to."""
    fields = {**(parcel.query or {}), **(parcel.body or {})}
    lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in fields.items()]
    visible = ("".join(char if char.isprintable() else ascii(char)[1:-1] for char in line) for line in lines)
    return "\n".join([f"Send this to hh.ru? {tool.about}", "", f"{parcel.method} {parcel.path}", *visible])


def _data(response: Response) -> Any:
    return None if response.status == 204 else response.json()


def _data_if_any(response: Response) -> Any:
    """A write that succeeded is a success, even if its reply is empty or HTML."""
    with suppress(RynokError):
        return response.json()
    return None
