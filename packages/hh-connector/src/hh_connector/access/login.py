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
from hh_connector.access.errors import GET_A_TOKEN
from hh_connector.access.store import Attempt
from hh_connector.access.tokens import Tokens, application_of
from hh_connector.settings import HhSettings
from mcp_core import Fetch, Result, RynokError, bad_request
from mcp_core.exchange import with_query
from mcp_core.parsing import dig, joined, text
from mcp_core.runtime import Runtime

AUTHORIZE = "https://hh.ru/oauth/authorize"
START_AGAIN = "Start the login again."
DONE = "You are logged in to hh.ru. You can close this page."


class Login(Result):
    logged_in: bool
    url: str | None = None
    next_step: str | None = None


class Status(Result):
    token: Origin
    role: str | None = None
    name: str | None = None
    employer: str | None = None
    employer_id: str | None = None
    manager_id: str | None = None
    warnings: list[str]


async def login(
    fetch: Fetch,
    address: Annotated[
        str | None, Field(description="The address that the browser ended on after the login", max_length=4000)
    ] = None,
) -> Login:
    """Log an employer in to hh.ru. Without `address`, gives a link for the person to open; then, unless the page says
    that they are logged in, call again with the address it ended on. Vacancy search needs no login, only a token."""
    profile = profile_of(fetch.call.caller)
    if profile is None:
        message = "This server cannot tell its callers apart, so it keeps no logins."
        raise RynokError("permission_denied", message, next_step="Send X-HH-Token, or have MCP_API_KEYS set.")
    if address:
        await finish(fetch, query_of(address), profile)
        return Login(logged_in=True)
    next_step = "Ask the person to open `url` within 15 minutes, and to paste the address that they end on."
    return Login(logged_in=False, url=begin(fetch, profile), next_step=next_step)


async def auth_status(fetch: Fetch) -> Status:
    """Which hh.ru token is in use and whose it is. Gives the employer_id and manager_id that employers' tools need."""
    client = await Client.open(fetch)
    me = await client.get("/me") if client.credential.token else None
    role = _role(me)
    warnings = {
        f"There is no token, so only hh_lookup is known to work. {GET_A_TOKEN}": not client.credential.token,
        "Set HH_UA_EMAIL: hh.ru asks every client for a contact address.": not fetch.settings(HhSettings).ua_email,
        "hh.ru is reported to have closed resumes and applying to job seekers' tokens.": role == "applicant",
    }
    return Status(
        token=client.credential.origin,
        role=role,
        name=joined(dig(me, "first_name"), dig(me, "last_name")),
        employer=text(dig(me, "employer.name")),
        employer_id=text(dig(me, "employer.id")),
        manager_id=text(dig(me, "manager.id")),
        warnings=[warning for warning, applies in warnings.items() if applies],
    )


async def callback(runtime: Runtime, query: Mapping[str, str]) -> str:
    """GET /oauth/callback. A browser brings no API key: the state says whose login this is."""
    await finish(Fetch(runtime.sources["hh"], runtime.begin()), query)
    return DONE


def begin(fetch: Fetch, profile: str) -> str:
    """The page on which the person allows access."""
    settings = fetch.settings(HhSettings)
    client_id = application_of(settings)["client_id"]
    if not settings.redirect_uri:
        hint = "Set it to the redirect address of your application at https://dev.hh.ru/admin."
        raise RynokError("auth_missing", "A login needs HH_REDIRECT_URI.", next_step=hint)
    attempt = Attempt(secrets.token_urlsafe(24), profile, secrets.token_urlsafe(48), settings.redirect_uri)
    Tokens.of(fetch).store.keep_attempt(attempt)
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
        raise bad_request("address", "expected the whole address that hh.ru sent the browser to, with code and state")
    tokens = Tokens.of(fetch)
    attempt = tokens.store.attempt(query["state"])
    if attempt is None or profile not in (None, attempt.profile):
        raise RynokError("bad_request", "This login was not started here, or is over.", next_step=START_AGAIN)
    tokens.store.forget_attempt(attempt.state)
    if query.get("error"):
        raise RynokError("permission_denied", "Access was not granted on hh.ru.", next_step=START_AGAIN)
    grant = {"code": query["code"], "redirect_uri": attempt.redirect_uri, "code_verifier": attempt.verifier}
    await tokens.redeem(fetch, attempt.profile, grant)


def query_of(address: str) -> dict[str, str]:
    return dict(parse_qsl(address.strip().strip("\"'<>").partition("#")[0].rpartition("?")[2]))


def _role(me: Any) -> str | None:
    return next((role for role in ("employer", "applicant", "application") if dig(me, f"is_{role}") is True), None)
