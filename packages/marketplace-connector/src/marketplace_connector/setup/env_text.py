"""Edits `.env` as text, so that the person's own lines, comments and line ends stay as they were."""

import io
import re
from collections.abc import Iterator

from dotenv.parser import parse_stream

from mcp_core import bad_request, notice
from mcp_core.environment.env_file import QUOTED_WINDOWS_PATH

_LINE = re.compile(
    r"""(?P<gap>\s*)(?P<name>[^=]*=)(?:\s*'(?:\\.|[^'\\])*'|\s*"(?:\\.|[^"\\])*"|.*?)"""
    r"(?P<comment>(?:(?<=['\"])|[ \t]+)#[^\r\n]*)?[ \t]*(?P<end>\r\n|\n|\r|)",
    re.DOTALL,
)


def put(text: str, name: str, value: str) -> str:
    """An empty value removes the setting. Of a name written twice, the last is the one that counts."""
    if not value.isprintable():
        raise bad_request(name, notice("setup.one_line", "It must be one line of ordinary text."))
    written = "'{}'".format(re.sub(r"(['\\])", r"\\\1", value))
    entries = list(_entries(text))
    ours = [index for index, (key, _) in enumerate(entries) if key == name]
    lines = [line for _, line in entries]
    for index in ours:
        lines[index] = _changed(lines[index], written if value and index == ours[-1] else None)
    if value and not ours:
        newline = "\r\n" if "\r\n" in text else "\n"
        lines.append(f"{newline if text[-1:] not in newline else ''}{name}={written}{newline}")
    return "".join(lines)


def _changed(line: str, value: str | None) -> str:
    parts = _LINE.fullmatch(line)
    if parts is None:
        return line
    gap, comment, end = parts["gap"], parts["comment"] or "", parts["end"]
    if value:
        return f"{gap}{parts['name']}{value}{comment}{end}"
    return f"{gap}{comment.lstrip()}{end}" if comment else gap


def _entries(text: str) -> Iterator[tuple[str, str]]:
    """Each piece of the text, with the name that it sets, split where the reader splits it."""
    as_read, start = QUOTED_WINDOWS_PATH.sub(lambda path: path[0].replace("\\", "/"), text), 0
    for binding in parse_stream(io.StringIO(as_read, newline="")):
        end = start + len(binding.original.string)
        yield (binding.key or "").upper(), text[start:end]
        start = end
