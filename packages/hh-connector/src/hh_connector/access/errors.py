"""hh.ru's refusals as our errors, with its own code, a description in Russian and a hint."""

from contextlib import suppress
from typing import Any

from hh_connector.access import meanings
from hh_connector.access.credentials import Credential
from hh_connector.access.meanings import BY_NAME, BY_STATUS, CAPTCHA, GET_A_TOKEN, RENEW, Meaning
from mcp_core import Notice, Reason, Response, RynokError, notice
from mcp_core.exchange import with_query
from mcp_core.parsing import dig, https_url, rows, text
from mcp_core.redaction import redact

MOST_ERRORS = 10


def complaints(response: Response) -> list[dict[str, str]]:
    """The errors in a refusal. The token endpoint words them its own way, and a firewall sends none."""
    body = _body(response)
    found = rows(body, "errors")
    if dig(body, "error"):
        found = [{"type": body["error"], "value": body.get("error_description")}, *found]
    keys = ("type", "value", "reason", "pointer")
    return [{key: redact(said)[:200] for key in keys if (said := text(row.get(key)))} for row in found[:MOST_ERRORS]]


def says(response: Response, value: str) -> bool:
    return response.status >= 400 and any(complaint.get("value") == value for complaint in complaints(response))


def is_dead_token(error: RynokError) -> bool:
    return error.reason is Reason.LOGIN or str(error.details.get("hh_code")).endswith("application_not_found")


def refusal(response: Response, credential: Credential | None) -> RynokError:
    """`credential` is None for a request that needs no token."""
    found = complaints(response)
    meaning = _meaning(response.status, found, credential)
    captcha_url = _captcha_url(response) if meaning is CAPTCHA else None
    codes = ["/".join(complaint[key] for key in ("type", "value") if key in complaint) for complaint in found]
    return RynokError(
        meaning.code,
        meaning.message.then(notice("hh.codes", "(HTTP {codes})", codes=[response.status, *codes])),
        next_step=_next_step(meaning, credential, captcha_url),
        reason=meaning.reason,
        retryable=meaning.retryable,
        hh_code=codes[0] if codes else None,
        hh_errors=found if any({"reason", "pointer"} & set(complaint) for complaint in found) else None,
        description_ru=meaning.russian,
        request_id=text(dig(_body(response), "request_id")),
        captcha_url=captcha_url,
        form_url=https_url(response.location) if response.status == 303 else None,
    )


def _meaning(status: int, found: list[dict[str, str]], credential: Credential | None) -> Meaning:
    if status >= 500:
        return meanings.TROUBLE
    # On a 400 the value is the name of a field, which could be any word.
    keys = ("type",) if status == 400 else ("value", "type")
    names = (complaint.get(key, "") for complaint in found for key in keys)
    known = next((BY_NAME[name] for name in names if name in BY_NAME), None)
    if status == 429 and not (known and known.reason):
        return meanings.TOO_OFTEN
    if known:
        return known
    if status == 403 and not (found and credential):
        return meanings.BLOCKED
    if status == 403 and credential and not credential.token:
        return meanings.NO_TOKEN
    return BY_STATUS.get(status, meanings.UNEXPECTED)


def _next_step(meaning: Meaning, credential: Credential | None, captcha_url: str | None) -> Notice | None:
    if meaning is CAPTCHA:
        url = captcha_url or "https://hh.ru/"
        ask = notice("hh.next.ask_captcha", "Ask the person to open captcha_url and pass it, then call again.")
        step = ask.for_assistant(notice("hh.next.captcha", "Pass it at {url} and then try again.", url=url))
        if credential and not credential.token:
            return step.then(notice("hh.token_spares_captcha", "With a token, search needs no captcha."), GET_A_TOKEN)
        return step
    if meaning.code == "auth_missing" and not meaning.hint:
        return RENEW.get(credential.origin if credential else "login", GET_A_TOKEN)
    return meaning.hint


def _captcha_url(response: Response) -> str | None:
    for error in rows(_body(response), "errors"):
        if url := https_url(error.get("captcha_url")):
            return with_query(url, {"backurl": "https://hh.ru/"})  # the page needs somewhere to return to
        if url := https_url(error.get("fallback_url")):
            return url
    return None


def _body(response: Response) -> Any:
    with suppress(RynokError):
        return response.json()
    return None
