"""Edits TOML and keeps its comments.

tomlkit counts a comment above a table's header as part of the table before. So keys and tables are added and
removed as lines, which leaves such comments in place. tomlkit replaces values, and edits inline and dotted forms.
"""

import re
import tomllib
from collections.abc import Sequence
from functools import reduce
from typing import Any

import tomlkit

_KEY_LINE = r"(?:[ \t]*(?:#.*)?\r?\n)*+[ \t]*[^\s#\[].*\n?"  # with the comments and empty lines above it


def load(text: str) -> Any:
    """Raises a ValueError that names the line."""
    return tomllib.loads(text)


def put(text: str, path: Sequence[str], value: Any) -> str:
    """Sets the value, making the tables on the way to it."""
    document, wanted = tomlkit.parse(text), load(text)
    _holder(wanted, path)[path[-1]] = value
    newline = "\r\n" if "\r\n" in text else "\n"
    table = tomlkit.dumps(reduce(lambda inner, key: {key: inner}, reversed(path), value)).replace("\n", newline)
    appended = f"{text}{newline * (1 if text.endswith(newline) else 2)}{table}" if text else table
    line = tomlkit.dumps({path[-1]: value}).replace("\n", newline)
    under_header = re.sub(rf"(?m){_header(path[:-1])}].*\n", lambda header: header[0] + line, text)
    for edited in (appended, under_header):
        if _reads_as(edited, wanted):
            return edited
    _holder(document, path)[path[-1]] = _inline(value)
    return re.sub(r"\r?\n", newline, tomlkit.dumps(document))


def remove(text: str, path: Sequence[str]) -> str:
    wanted = load(text)
    del _holder(wanted, path)[path[-1]]
    shorter = re.sub(rf"(?m)(?:^\r?\n)?{_header(path)}[.\]].*\n?(?:{_KEY_LINE})*", "", text)
    without_empty_section = {key: part for key, part in wanted.items() if part or key != path[0]}
    if _reads_as(shorter, wanted) or _reads_as(shorter, without_empty_section):
        return shorter
    document = tomlkit.parse(text)
    del _holder(document, path)[path[-1]]
    return tomlkit.dumps(document)


def _header(path: Sequence[str]) -> str:
    """A pattern for the start of a table's header."""
    keys = r"\s*\.\s*".join(rf"[\"']?{re.escape(key)}[\"']?" for key in path)
    return rf"^[ \t]*\[\s*{keys}\s*"


def _holder(data: Any, path: Sequence[str]) -> Any:
    for key in path[:-1]:
        if key not in data:
            data[key] = {} if type(data) is dict else tomlkit.inline_table()
        data = data[key]
    return data


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(part) for key, part in value.items()})
    return table


def _reads_as(text: str, data: Any) -> bool:
    try:
        return bool(load(text) == data)
    except ValueError:
        return False
