"""Edits JSON as text, so that comments, trailing commas and layout stay as the person wrote them."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_ONE_COMMENT = r"//[^\r\n]*+|/\*[\s\S]*?\*/"
# Group 1 is what gets blanked. The rest passes in long stretches, since Claude Code's file runs to megabytes.
_COMMENT = re.compile(rf'(?:{_STRING}|[^"/]++)++|({_ONE_COMMENT})|/\*[\s\S]*')
_TRAILING_COMMA = re.compile(rf'(?:{_STRING}|[^",]++|,(?!\s*+[]}}]))++|(,)')
_NEXT_COMMA = re.compile(rf"(?:\s|{_ONE_COMMENT})*+,")
_TOKEN = re.compile(r"[^\s,:]")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class _Member:
    key: str
    start: int
    value: int
    end: int


@dataclass(frozen=True)
class _Object:
    start: int
    members: list[_Member]
    close: int

    def get(self, key: str) -> _Member | None:
        """Of a key written twice, readers take the last."""
        return next((member for member in reversed(self.members) if member.key == key), None)


def load(text: str) -> Any:
    """Raises a ValueError that names the line."""
    strict = _strict(text)
    return json.loads(strict) if strict.strip() else {}


def put(text: str, path: Sequence[str], value: Any) -> str:
    """Sets the value, making the objects on the way to it."""
    if not _strict(text).strip():
        text = f"{text.rstrip()}{_newline(text)}{{}}{_newline(text)}".lstrip()
    holder, (key, *missing) = _descend(text, path)
    for name in reversed(missing):
        value = {name: value}
    if member := holder.get(key):
        return text[: member.value] + _written(value, text, _indent_at(text, member.start)) + text[member.end :]
    return _append(text, holder, key, value)


def remove(text: str, path: Sequence[str]) -> str:
    while True:
        holder, (key, *missing) = _descend(text, path)
        if missing or not (member := holder.get(key)):
            return text
        text = _cut(text, holder, member)


def _append(text: str, holder: _Object, key: str, value: Any) -> str:
    at = len(text[: holder.close].rstrip())  # after any comment that ends the object
    outer, newline = _indent_at(text, holder.start), _newline(text)
    one_line = "\n" not in text[holder.start : holder.close]
    if not holder.members:
        indent = outer + _indent_step(text)
        added = f"{newline}{indent}{json.dumps(key)}: {_written(value, text, indent)}"
        return text[:at] + added + (newline + outer if one_line else "") + text[at:]
    last = holder.members[-1]
    indent = _indent_at(text, last.start)
    written = json.dumps(value, ensure_ascii=False) if one_line else _written(value, text, indent)
    added = f"{' ' if one_line else newline + indent}{json.dumps(key)}: {written}"
    if _comma_after(text, last) is not None:
        return f"{text[:at]}{added},{text[at:]}"
    return f"{text[: last.end]},{text[last.end : at]}{added}{text[at:]}"


def _cut(text: str, holder: _Object, member: _Member) -> str:
    comma = _comma_after(text, member)
    if comma is None and len(holder.members) > 1:
        comma = _comma_after(text, holder.members[-2])
    start = len(text[: member.start].rstrip())
    if text[member.end :].lstrip(" \t,")[:1] not in "\r\n" and "\n" in text[start : member.start]:
        start = member.start  # the rest of the line must not join a comment on the line above
    spans = [(start, member.end)] + ([] if comma is None else [(comma, comma + 1)])
    if not (text[holder.start + 1 : member.start] + text[member.end : holder.close]).strip(" \t\r\n,"):
        spans = [(holder.start + 1, holder.close)]
    for first, last in sorted(spans, reverse=True):
        text = text[:first] + text[last:]
    return text


def _descend(text: str, path: Sequence[str]) -> tuple[_Object, Sequence[str]]:
    """The deepest object on the way that exists, and the rest of the path from there."""
    strict = _strict(text)
    holder = _object_at(strict, _next_token(strict, 0))
    while len(path) > 1 and (member := holder.get(path[0])):
        holder, path = _object_at(strict, member.value), path[1:]
    return holder, path


def _object_at(strict: str, start: int) -> _Object:
    members, at = [], _next_token(strict, start + 1)
    while strict[at] != "}":
        key, key_end = _DECODER.raw_decode(strict, at)
        value = _next_token(strict, key_end)
        members.append(_Member(key, at, value, _DECODER.raw_decode(strict, value)[1]))
        at = _next_token(strict, members[-1].end)
    return _Object(start, members, at)


def _next_token(strict: str, at: int) -> int:
    return next(_TOKEN.finditer(strict, at)).start()


def _comma_after(text: str, member: _Member) -> int | None:
    found = _NEXT_COMMA.match(text, member.end)
    return found.end() - 1 if found else None


@lru_cache(maxsize=1)
def _strict(text: str) -> str:
    """Plain JSON in which everything is still at the same offset."""
    return _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: re.sub(r"[^\r\n]", " ", found[0]) if found[1] else found[0], text)


def _written(value: Any, text: str, indent: str) -> str:
    flat = isinstance(value, list)
    lines = json.dumps(value, ensure_ascii=False, indent=None if flat else _indent_step(text))
    return lines.replace("\n", _newline(text) + indent)


def _indent_at(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent_step(text: str) -> str:
    found = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    return found[1] if found else "  "


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
