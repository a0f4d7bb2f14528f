"""hh.ru drops a message whose idempotency key it has seen, so a repeat after an unknown outcome carries the same."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from uuid import uuid4

from hh_connector.access.client import Client
from hh_connector.access.credentials import profile_of
from hh_connector.access.meanings import HhReason
from hh_connector.access.store import Store
from hh_connector.api.payloads import Payload
from hh_connector.api.registry import Tool
from mcp_core import RynokError

MADE_WHEN_SENT = "idempotency_key"


@contextmanager
def keyed(client: Client, tool: Tool, payload: Payload) -> Iterator[Payload]:
    """The key is stored before sending, since a call may be cancelled or killed and repeated in another process.

    It is made only now: the person's yes counts for one exact question, which a random key would change.
    """
    if all(field.name != MADE_WHEN_SENT for field in tool.fields) or client.fetch.call.runtime.demo:
        yield payload
        return
    store, body = Store.of(client.fetch), dict(payload.body or {})
    given = body.pop(MADE_WHEN_SENT, None)
    digest = sha256(json.dumps([_sender(client), payload.path, body], sort_keys=True).encode()).hexdigest()
    new = str(uuid4())
    key = store.unsettled_key(digest, given or new, replace=bool(given))
    try:
        yield payload.model_copy(update={"body": body | {MADE_WHEN_SENT: key}})
    except RynokError as error:
        # A refused repeat says nothing of the first attempt.
        if key == new and error.reason is not HhReason.MAY_HAVE_BEEN_APPLIED:
            store.settle(digest)
        raise
    with suppress(RynokError):  # it was sent, whatever is wrong with the store
        store.settle(digest)


def _sender(client: Client) -> list[str | None]:
    """A login's token may be refreshed between two attempts."""
    credential = client.credential
    if credential.origin == "login":
        return [profile_of(client.fetch.call.caller), credential.account]
    return [credential.fingerprint]
