"""Addresses as text: as people paste them, as they compare, and without their secrets."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

from mcp_core.redaction import HIDDEN

TRACKING = r"(?i)utm_\w*|[a-z]{1,3}clid|srsltid|_openstat|_ga|_gl|mc_[ce]id|igshid"
SECRET_WORDS = r"key|auth|pass|pwd|sig|sid|code|otp|jwt|hash|nonce|ticket|invite|hmac|sas|state"
SECRET_PARTS = r"token|secret|passw|sess|signature|credential|apikey|authkey|accesskey|authoriz"
PARAMETER = r"(?<=[?&;#])([^=?&;#/]*)=([^&;#]*)"
DEEPEST_NESTING = 3


def as_pasted(url: str) -> str:
    """People leave out the scheme, and chats wrap links in angle brackets."""
    url = url.strip().removeprefix("<").removesuffix(">")
    has_scheme = re.match(r"(?i)[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))", url)
    return url if has_scheme else f"https://{url.removeprefix('//')}"


def identity(url: str) -> object:
    """Equal for two spellings of one page."""
    try:
        parts = urlsplit(url)
        port = None if parts.port in (80, 443) else parts.port
        host = (parts.hostname or "").removeprefix("www.").rstrip(".").encode("idna")
    except ValueError:
        return url
    query = sorted(pair for pair in parse_qsl(parts.query, True, errors="surrogateescape") if not _tracks(pair[0]))
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    return host, port, unquote(parts.path, errors="surrogateescape").rstrip("/"), tuple(query), route


def has_secret(url: str) -> bool:
    return without_secrets(url) != url


def without_secrets(url: str, depth: int = 0) -> str:
    """Hides a login, parameters that are named like a secret or look like one, and random runs in the path."""

    def parameter(found: re.Match[str]) -> str:
        name, value = unquote(found[1]), unquote(found[2])
        nested = depth < DEEPEST_NESTING and without_secrets(value, depth + 1) != value
        secret = _names_a_secret(name) or (not _tracks(name) and (nested or _looks_random(value)))
        return f"{found[1]}={HIDDEN}" if value and secret else found[0]

    url = re.sub(r"(?:(?<=://)|\A(?=[^/@]*:))[^/?#]*(?=@)", HIDDEN, url)
    url = re.sub(PARAMETER, parameter, url)
    return re.sub(r"(?<=[/:?#&])[\w.-]{20,}(?![\w.=-])", lambda run: HIDDEN if _is_key(run[0]) else run[0], url)


def _tracks(name: str) -> bool:
    return bool(re.fullmatch(TRACKING, name))


def _names_a_secret(name: str) -> bool:
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return any(re.fullmatch(SECRET_WORDS, word) or re.search(SECRET_PARTS, word) for word in words)


def _looks_random(value: str) -> bool:
    runs = re.findall(r"[A-Za-z0-9]{20,}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}", value)
    return any(not run.isalpha() and not run.isdigit() for run in runs)


def _is_key(segment: str) -> bool:
    """Mixed case tells a key from a slug or a commit's hash."""
    kinds = (r"[a-z]", r"[A-Z]", r"\d")
    return any(all(re.search(kind, run) for kind in kinds) for run in re.findall(r"[A-Za-z0-9]{20,}", segment))
