"""Shape signatures: the keys that a parser saw, without their values. Collected only during a self-check."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

DEEPEST = 14

_seen: ContextVar[set[str] | None] = ContextVar("seen", default=None)


@contextmanager
def watching() -> Iterator[set[str]]:
    """Collects the signatures of all that is parsed inside the block."""
    seen: set[str] = set()
    token = _seen.set(seen)
    try:
        yield seen
    finally:
        _seen.reset(token)


def observe(data: object) -> None:
    if (seen := _seen.get()) is not None:
        seen.update(signature(data))


def observe_html(page: "LexborHTMLParser") -> None:
    """A page's signature is its classes, as ".name", and its marker attributes, as "[data-x-name=value]"."""
    if (seen := _seen.get()) is None:
        return
    for node in page.css("*"):
        for name, value in node.attributes.items():
            if name == "class":
                seen.update(f".{word}" for word in (value or "").split())
            elif re.fullmatch(r"data-(?:marker|role|\w+-name)", name) and _is_name(value or ""):
                seen.add(f"[{name}={value}]")


def signature(data: object, path: str = "", depth: int = 0) -> Iterator[str]:
    """Every key path, as "products[].sizes[].price". A key that is itself data, such as an id, becomes "*"."""
    if isinstance(data, dict) and depth < DEEPEST:
        for key, value in data.items():
            inner = f"{path}.{key if _is_name(key) else '*'}".lstrip(".")
            yield inner
            yield from signature(value, inner, depth + 1)
    elif isinstance(data, list) and depth < DEEPEST:
        for value in data:
            yield from signature(value, f"{path}[]", depth + 1)


def moved(expected: Sequence[str], seen: set[str]) -> dict[str, list[str]]:
    """Each expected path that is gone, with the paths that look most like it."""
    from difflib import get_close_matches

    def present(path: str) -> bool:
        return any(known == path or known.endswith(f".{path}") or known.startswith(f"{path}--") for known in seen)

    return {path: get_close_matches(path, sorted(seen), n=3) for path in expected if not present(path)}


def _is_name(key: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z_@$][A-Za-z_/-]{0,40}\d{0,2}[A-Za-z_-]{0,20}", key))
