"""Keeps secrets and the user's address out of errors, logs and reports."""

import ipaddress
import os
import re
from functools import lru_cache

HIDDEN = "[hidden]"
SHORTEST_SECRET = 6  # hiding a value such as "1" would shred every message

_SECRET_NAME = re.compile(r"(?:^|_)(?:KEYS?|TOKEN|SECRET|AUTH|PASSWORD|COOKIE|NOTIFY)(?:_|$)", re.IGNORECASE)
_PATTERNS = (
    r"(?<=://)[^/\s]+(?=@)",
    r"(?i)(?<=\bbearer )[\w.~+/=-]{8,}",
    r"\beyJ[\w-]{8,}\.[\w-]+\.[\w-]*",
)
_SECRET_PARAMETER = r"(?i)([?&;][\w.-]{0,40}(?:token|key|secret|auth|password|sig|signature|code)=)[^&;\s\"']+"
_ADDRESS = r"(?<![\w.])(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)|(?<![\w:])(?:[0-9a-fA-F]{0,4}:){2,7}[0-9a-fA-F]{1,4}(?![\w:])"


@lru_cache(maxsize=1024)  # every log line asks about every variable
def is_secret(variable: str) -> bool:
    return bool(_SECRET_NAME.search(variable))


def redact(text: str) -> str:
    for secret in _secrets():
        text = text.replace(secret, HIDDEN)
    for pattern in _PATTERNS:
        text = re.sub(pattern, HIDDEN, text)
    text = re.sub(_SECRET_PARAMETER, rf"\1{HIDDEN}", text)
    return re.sub(_ADDRESS, _hide_address, text)


def _secrets() -> list[str]:
    parts = (part.strip() for name in os.environ if is_secret(name) for part in os.environ[name].split(","))
    return sorted((part for part in parts if len(part) >= SHORTEST_SECRET), key=len, reverse=True)


def _hide_address(found: re.Match[str]) -> str:
    """Loopback stays: it tells nothing about the user, and messages about Chrome need it."""
    try:
        address = ipaddress.ip_address(found[0])
    except ValueError:
        return found[0]
    return found[0] if address.is_loopback or address.is_unspecified else HIDDEN
