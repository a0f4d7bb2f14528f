"""Addresses as text: as people paste them, as they compare, and without their secrets."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

from mcp_core.redaction import HIDDEN

TRACKING = r"(?i)utm_\w*|[a-z]{1,3}clid|srsltid|_openstat|_ga|_gl|mc_[ce]id|igshid"
SECRET_WORDS = r"key|auth|pass|pwd|sig|sid|code|otp|jwt|hash|nonce|ticket|invite|hmac|sas|state"
SECRET_PARTS = r"token|secret|passw|sess|signature|credential|apikey|authkey|accesskey|authoriz"
PARAMETER = r"(?<=[?&;#])([^=?&;#/]*)=([^&;#]*)"
DEEPEST_NESTING = 3
SHORTEST_KEY = 14  # a video's id has 11 characters
LONG_HEX = r"(?i)[\da-f]{32}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
# What slugs are made of: between separators, a word or a model's code in one case; anywhere, a word with a vowel.
WORDS = (
    r"(?<![^\W_])(?:[A-Z]?[a-z\d]+|[A-Z\d]+|[A-Z]?[a-z]{1,3}[A-Z]{2,3})(?![^\W_])"
    r"|(?=[A-Za-z][a-z]?[aeiouy]|[AEIOUaeiou]|[A-Za-z][a-z]r[aeiou])[A-Za-z][a-z]{2,}|\d{3,}|[\W_]"
)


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
    return host, port, unquote(parts.path, errors="surrogateescape").rstrip("/"), tuple(query), route(url)


def route(url: str) -> str:
    """The fragment, if it chooses the page and not a place on it."""
    fragment = url.partition("#")[2]
    return fragment if fragment.startswith(("/", "!")) else ""


def has_secret(url: str) -> bool:
    return without_secrets(url) != url


def without_secrets(url: str, depth: int = 0) -> str:
    """Hides a login, parameters that are named like a secret or look like one, and random runs in the path."""

    def hidden(found: re.Match[str]) -> str:
        if _holds_key(name := unquote(found[0] if found[1] is None else found[1])):
            return HIDDEN
        if not (value := unquote(found[2] or "")):
            return found[0]
        nested = depth < DEEPEST_NESTING and without_secrets(value, depth + 1) != value
        secret = _names_a_secret(name) or (not _tracks(name) and (nested or _looks_random(value)))
        return f"{found[1]}={HIDDEN}" if secret else found[0]

    url = re.sub(r"(?:(?<=://)|\A(?=[^/@]*:))[^/?#]*(?=@)", HIDDEN, url)
    return re.sub(rf"{PARAMETER}|[\w%+-]{{{SHORTEST_KEY},}}", hidden, url)


def _tracks(name: str) -> bool:
    return bool(re.fullmatch(TRACKING, name))


def _names_a_secret(name: str) -> bool:
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return any(re.fullmatch(SECRET_WORDS, word) or re.search(SECRET_PARTS, word) for word in words)


def _looks_random(value: str) -> bool:
    """A parameter is seldom a slug, so less is enough here than in a path. Base64 has slashes."""
    runs = re.findall(r"[A-Za-z0-9]{20,}", value)
    return any(not run.isalpha() and not run.isdigit() for run in runs) or (
        bool(re.fullmatch(r"[A-Za-z\d+/]+=*", value)) and _holds_key(value.replace("/", "+"))
    )


def _holds_key(text: str) -> bool:
    runs = re.findall(rf"[A-Za-z0-9_+-]{{{SHORTEST_KEY},}}", text)
    return any(re.search(LONG_HEX, run) or _is_jumbled(run) or _is_dense(run) for run in runs)


def _is_jumbled(run: str) -> bool:
    """Of mixed case, and not made of words."""
    rest = len(re.sub(WORDS, "", run))
    return rest >= min(SHORTEST_KEY, max(6, len(run) * 0.3))


def _is_dense(run: str) -> bool:
    """Letters and digits in turn, as in base 32 or 36. Shorter hexadecimal ids are left: news sites use them."""
    parts = re.findall(r"[A-Za-z0-9]{20,}", run)
    return any(len(re.findall(r"\d+", part)) >= 3 and re.search(r"(?i)[g-z]", part) for part in parts)
