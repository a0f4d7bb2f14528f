"""What a site's "no" means, and what to tell the user. No text of the site's is quoted: it can hold their address."""

import time
from email.utils import parsedate_to_datetime
from typing import Any

from mcp_core.errors import TURN_OFF_VPN, Code, Reason, RynokError
from mcp_core.exchange import Response
from mcp_core.notices import Notice, notice
from mcp_core.source import Sign, Source
from mcp_core.transport.route import PROBABLY_FOREIGN, way_home

WALLS = {Sign.CAPTCHA: Reason.CAPTCHA, Sign.LOGIN: Reason.LOGIN}
REFUSING_STATUSES = frozenset({401, 403, 418, 439, 451, 498})
LONGEST_PAUSE = 86_400
FOREIGN: dict[str, Any] = {"probably_foreign": True}  # in an error's details


def sign_of(source: Source, response: Response) -> Sign | None:
    sign = source.judge(response)
    if response.status == 429:
        stated = retry_after(response) is not None
        return Sign.RATE_LIMITED if stated or sign in (None, Sign.BLOCKED, Sign.PASSING) else sign
    return sign or (Sign.BLOCKED if response.status in REFUSING_STATUSES else None)


def retry_after(response: Response) -> float | None:
    """The Retry-After header in seconds, whether it holds those or a date."""
    value = response.headers.get("retry-after", "").strip()
    try:
        seconds = float(value) if value.isdecimal() else parsedate_to_datetime(value).timestamp() - time.time()
    except ValueError:
        return None
    return min(max(seconds, 0), LONGEST_PAUSE)


def refusal(source: Source, sign: Sign, response: Response) -> RynokError:
    """The error for a refusal that waiting did not clear and that no person can pass."""
    stated = retry_after(response)
    pause = source.rest if stated is None else stated
    if sign is Sign.RATE_LIMITED or (response.status == 429 and sign not in WALLS):
        return rate_limited(source, pause)
    about = {"shop": source.title, "status": response.status}
    message = {
        Sign.CHECK: notice(
            "refused.check", "{shop} wants a browser check that did not clear (HTTP {status}).", **about
        ),
        Sign.PASSING: notice(
            "refused.stand_in", "{shop} keeps sending a stand-in for an answer (HTTP {status}).", **about
        ),
        Sign.CAPTCHA: notice("refused.captcha", "{shop} asks for a captcha (HTTP {status}).", **about),
        Sign.LOGIN: notice("refused.login", "{shop} asks for a login (HTTP {status}).", **about),
    }.get(sign, notice("refused", "{shop} refused the request (HTTP {status}).", **about))
    reason, pause = WALLS.get(sign, Reason.BLOCKED), min(pause, 60) if sign is Sign.PASSING else pause
    if _blames_address(source, response):
        message, step = message.then(PROBABLY_FOREIGN), way_home([source]).then(_resume(source))
        return RynokError("transport_down", message, reason=reason, retry_after=pause, next_step=step, **FOREIGN)
    return RynokError("transport_down", message, reason=reason, retry_after=pause, next_step=_after_refusal(source))


def rate_limited(source: Source, seconds: float) -> RynokError:
    message = notice("rate_limited", "{shop} says that it is asked too often.", shop=source.title)
    return RynokError("rate_limited", message, retry_after=seconds)


def still_paused(source: Source, code: Code, reason: Reason | None, seconds: float) -> RynokError:
    """The error for a request that is not sent, because of an earlier one's."""
    if code == "rate_limited" and reason is None:
        return rate_limited(source, seconds)
    message = notice("paused", "{shop} refused an earlier request, so it is left alone for a while.", shop=source.title)
    step = _after_refusal(source) if code == "transport_down" else None
    return RynokError(code, message, reason=reason, retry_after=seconds, next_step=step)


def left_to_person(source: Source, sign: Sign, page: Response | None = None) -> RynokError:
    shop = source.title
    if sign is Sign.LOGIN:
        message = notice("wall.login", "{shop} asks for a login, which Rynok never gives.", shop=shop)
        ask = notice("next.ask_login", "Ask the person to sign in, in Chrome's {shop} tab, then call again.", shop=shop)
        own = notice("next.login", "Sign in, in Chrome's {shop} tab, then try again.", shop=shop)
    else:
        message = notice("wall.captcha", "{shop} asks for a captcha, which Rynok never solves.", shop=shop)
        ask = notice(
            "next.ask_captcha", "Ask the person to pass it in Chrome's {shop} tab, then call again.", shop=shop
        )
        own = notice("next.captcha", "Pass it in Chrome's {shop} tab, then try again.", shop=shop)
    code: Code = "auth_missing" if sign is Sign.LOGIN else "transport_down"
    step, details = ask.for_assistant(own), {}
    if page and _blames_address(source, page):
        message, step, details = message.then(PROBABLY_FOREIGN), step.then(way_home([source])), FOREIGN
    return RynokError(code, message, reason=WALLS[sign], retryable=True, next_step=step, **details)


def sent_abroad(source: Source, host: str) -> RynokError:
    sent = notice("chrome.abroad", "{shop} sent the browser to {host}.", shop=source.title, host=host)
    message, step = sent.then(PROBABLY_FOREIGN), way_home([source])
    return RynokError("transport_down", message, reason=Reason.REGION, next_step=step, **FOREIGN)


def redirected(shop: str) -> RynokError:
    message = notice("redirected", "{shop} sent us to another page than we asked for.", shop=shop)
    return RynokError("transport_down", message, reason=Reason.REDIRECT)


def server_trouble(shop: str, status: int) -> RynokError:
    message = notice("server_trouble", "{shop} is having trouble (status {status}).", shop=shop, status=status)
    return RynokError("transport_down", message, reason=Reason.SERVER_ERROR)


def _blames_address(source: Source, refusal: Response) -> bool:
    return any(words in refusal.text for words in source.foreign_signs)


def _after_refusal(source: Source) -> Notice:
    return TURN_OFF_VPN.then(_resume(source))


def _resume(source: Source) -> Notice:
    by_command = notice(
        "next.resume", "If the cause is gone, `marketplace-mcp resume {name}` ends the wait.", name=source.name
    )
    by_tool = notice(
        "next.resume_tool",
        "Once the person says that the cause is gone, end the wait: call marketplace_sources with resume={name}. "
        "If you lack that tool, they can run `marketplace-mcp resume {name}`.",
        name=source.name,
    )
    return by_tool.for_assistant(by_command)
