"""What a site's "no" means, and what to tell the user. No text of the site's is quoted: it can hold their address."""

import time
from email.utils import parsedate_to_datetime

from mcp_core.errors import RynokError
from mcp_core.exchange import Response
from mcp_core.source import Sign, Source

WALLS = (Sign.CAPTCHA, Sign.LOGIN)
REFUSING_STATUSES = frozenset({401, 403, 418, 439, 451, 498})
LONGEST_PAUSE = 86_400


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
        return RynokError("rate_limited", f"{source.title} says that it is asked too often.", retry_after=pause)
    what = {
        Sign.CHECK: "wants a browser check that did not clear",
        Sign.PASSING: "keeps sending a stand-in instead of an answer",
        Sign.CAPTCHA: "asks for a captcha",
        Sign.LOGIN: "asks for a login",
    }.get(sign, "refused the request")
    return RynokError(
        "transport_down",
        f"{source.title} {what} (HTTP {response.status}).",
        reason=sign.name.lower() if sign in WALLS else "blocked",
        retry_after=min(pause, 60) if sign is Sign.PASSING else pause,
        next_step="Turn off any VPN or proxy, then wait. "
        f"If the cause is gone, `marketplace-mcp resume {source.name}` ends the wait.",
    )


def left_to_person(source: Source, sign: Sign) -> RynokError:
    need, action = ("a login", "sign in") if sign is Sign.LOGIN else ("a captcha", "pass the check")
    return RynokError(
        "auth_missing" if sign is Sign.LOGIN else "transport_down",
        f"{source.title} asks for {need}, which only the person can give.",
        reason=sign.name.lower(),
        retryable=True,
        next_step=f"Ask the person to {action} in the {source.title} tab that is open in Chrome, then call again.",
    )
