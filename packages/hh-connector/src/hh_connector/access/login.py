"""Logging in with OAuth. The person types their password on hh.ru, never here."""

import base64
import secrets
from collections.abc import Mapping
from hashlib import sha256
from typing import Annotated, Any
from urllib.parse import parse_qsl

from pydantic import Field

from hh_connector.access.client import Client
from hh_connector.access.credentials import Origin, profile_of
from hh_connector.access.meanings import GET_A_TOKEN
from hh_connector.access.store import Attempt, Store
from hh_connector.access.tokens import application_of, redeem
from hh_connector.settings import HhSettings
from mcp_core import Fetch, Notice, Result, RynokError, bad_request, notice
from mcp_core.exchange import with_query
from mcp_core.notices import Warnings
from mcp_core.parsing import dig, joined, text
from mcp_core.runtime import Runtime

AUTHORIZE = "https://hh.ru/oauth/authorize"
START_AGAIN = notice("hh.next.start_again", "Start the login again.")


class Login(Result):
    logged_in: bool
    url: str | None = None
    next_step: Notice | None = None


class Status(Result):
    token: Origin
    role: str | None = None
    name: str | None = None
    employer: str | None = None
    employer_id: str | None = None
    manager_id: str | None = None
    warnings: Warnings


async def login(
    fetch: Fetch,
    address: Annotated[
        str | None, Field(description="Where the browser ended after the login", max_length=4000)
    ] = None,
) -> Login:
    """Log an employer in to hh.ru. Gives a link for the person to open. Unless the page then says they are logged in,
    call again with `address`. Search needs only a token."""
    profile = profile_of(fetch.call.caller)
    if profile is None:
        message = notice("hh.no_logins", "This server cannot tell its callers apart, so it keeps no logins.")
        step = notice("hh.next.keys", "Send X-HH-Token, or have MCP_API_KEYS set.")
        raise RynokError("permission_denied", message, next_step=step)
    if address:
        await finish(fetch, query_of(address), profile)
        return Login(logged_in=True)
    step = notice("hh.next.open", "Ask the person to open `url` within 15 minutes and paste the address they end on.")
    return Login(logged_in=False, url=begin(fetch, profile), next_step=step.for_assistant())


async def auth_status(fetch: Fetch) -> Status:
    """Whose hh.ru token is in use, with the employer_id and manager_id that employers' tools need."""
    client = await Client.open(fetch)
    me = await client.get("/me") if client.credential.token else None
    role = _role(me)
    warnings = []
    if not client.credential.token:
        warnings.append(
            notice("hh.tokenless", "There is no token, so only hh_lookup is known to work.").then(GET_A_TOKEN)
        )
    if not fetch.settings(HhSettings).ua_email:
        warnings.append(notice("hh.no_email", "Set HH_UA_EMAIL: hh.ru asks every client for a contact address."))
    if role == "applicant":
        warnings.append(notice("hh.applicant", "hh.ru is reported to have closed resumes and applying to job seekers."))
    return Status(
        token=client.credential.origin,
        role=role,
        name=joined(dig(me, "first_name"), dig(me, "last_name")),
        employer=text(dig(me, "employer.name")),
        employer_id=text(dig(me, "employer.id")),
        manager_id=text(dig(me, "manager.id")),
        warnings=warnings,
    )


async def callback(runtime: Runtime, query: Mapping[str, str]) -> Notice:
    """GET /oauth/callback. A browser brings no API key: the state says whose login this is."""
    await finish(Fetch(runtime.sources["hh"], runtime.begin()), query)
    return notice("hh.logged_in", "You are logged in to hh.ru. You can close this page.")


def begin(fetch: Fetch, profile: str) -> str:
    """The page on which the person allows access."""
    settings = fetch.settings(HhSettings)
    client_id = application_of(fetch)["client_id"]
    if not settings.redirect_uri:
        message = notice("hh.no_redirect", "A login needs HH_REDIRECT_URI.")
        step = notice("hh.next.redirect", "Set it to your application's redirect address at https://dev.hh.ru/admin.")
        raise RynokError("auth_missing", message, next_step=step)
    attempt = Attempt(secrets.token_urlsafe(24), profile, secrets.token_urlsafe(48), settings.redirect_uri)
    Store.of(fetch).keep_attempt(attempt)
    query = {
        "response_type": "code",
        "client_id": client_id,
        "redirect_uri": attempt.redirect_uri,
        "state": attempt.state,
        "code_challenge": base64.urlsafe_b64encode(sha256(attempt.verifier.encode()).digest()).decode().rstrip("="),
        "code_challenge_method": "S256",
    }
    return with_query(AUTHORIZE, query)


async def finish(fetch: Fetch, query: Mapping[str, str], profile: str | None = None) -> None:
    """Completes the attempt that `query` answers; with `profile`, only an attempt of that profile."""
    if not query.get("state") or not (query.get("code") or query.get("error")):
        problem = notice("hh.bad_address", "Give the whole address that the browser ended on, with its code and state.")
        raise bad_request("address", problem)
    store = Store.of(fetch)
    attempt = store.attempt(query["state"])
    if attempt is None or profile not in (None, attempt.profile):
        message = notice("hh.unknown_login", "This login was not started here, or is over.")
        raise RynokError("bad_request", message, next_step=START_AGAIN)
    store.forget_attempt(attempt.state)
    if query.get("error"):
        message = notice("hh.not_granted", "Access was not granted on hh.ru.")
        raise RynokError("permission_denied", message, next_step=START_AGAIN)
    await redeem(fetch, attempt, query["code"])


def query_of(address: str) -> dict[str, str]:
    return dict(parse_qsl(address.strip().strip("\"'<>").partition("#")[0].rpartition("?")[2]))


def _role(me: Any) -> str | None:
    return next((role for role in ("employer", "applicant", "application") if dig(me, f"is_{role}") is True), None)
