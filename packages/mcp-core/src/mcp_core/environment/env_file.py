"""Reads `.env` in the state folder into the environment, where settings, libraries and redaction all find it.

Never the working folder's: clients start a server in whatever project is open, which may be a stranger's.
"""

import io
import os
import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from mcp_core.decoding import decoded
from mcp_core.environment.home import state_folder

NAMES = (".env", ".env.txt")  # Notepad adds the ending
QUOTED_WINDOWS_PATH = re.compile(r'"[A-Za-z]:\\[^\\"\r\n][^"\r\n]*"')  # as Explorer's "Copy as path" gives it

_origins: dict[str, Path] = {}  # variable -> the file that set it
_folders_read: set[Path] = set()


class UnreadableFile(Exception):
    """With neither `why` nor `line`, the file is not text. `mcp_core.settings` puts this into words."""

    def __init__(self, file: Path, *, why: str | None = None, line: int | None = None) -> None:
        super().__init__(file)
        self.file, self.why, self.line = file, why, line


def env_file_path() -> Path:
    """The file to write settings to, which need not exist yet. Call `forget` after changing it."""
    return state_folder() / NAMES[0]


def apply() -> None:
    """Reads the file once, so that a server's settings never change under it."""
    if (folder := state_folder()) in _folders_read:
        return
    for file in (folder / name for name in NAMES):
        if os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises in a folder that is closed to us)
            export(values_in(file), file)
    start_beside_file(("SSL_CERT_FILE", "SSL_CERT_DIR"))
    _folders_read.add(folder)


def forget() -> None:
    """Takes the file's values out of the environment. The next setting that is loaded reads it afresh."""
    withdraw(lambda name: True)
    _folders_read.clear()


def origin(variable: str) -> Path | None:
    """The file that set this variable, or None if the environment itself did."""
    return _origins.get(variable)


def export(values: Mapping[str, str], file: Path) -> None:
    """The environment wins, in any letter case. No file can move the folder that it is looked for in."""
    taken = {name.upper() for name, value in os.environ.items() if value.strip()} | {"RYNOK_HOME"}
    for name in values.keys() - taken:
        os.environ[name], _origins[name] = values[name], file


def withdraw(chosen: Callable[[str], bool]) -> None:
    for name in list(filter(chosen, _origins)):
        del _origins[name]
        os.environ.pop(name, None)


def start_beside_file(variables: Collection[str]) -> None:
    """A relative path to something that we trust starts beside the file that gave it, so no project can plant it."""
    for name in _origins.keys() & set(variables):
        os.environ[name] = str(_origins[name].absolute().parent / os.environ[name])


def values_in(file: Path) -> dict[str, str]:
    from dotenv.parser import parse_stream

    text = QUOTED_WINDOWS_PATH.sub(lambda path: path[0].replace("\\", "\\\\"), text_of(file))
    values = {}
    for name, value, (written, first_line), failed in parse_stream(io.StringIO(text, newline=None)):
        if failed or (name and (value is None or "=" in name)):
            blank_lines = written.removesuffix(written.lstrip()).count("\n")
            raise UnreadableFile(file, line=first_line + blank_lines)
        if name and value:
            values[name.upper()] = value
    return values


def text_of(file: Path) -> str:
    """In any encoding that Notepad saves."""
    try:
        text = decoded(file.read_bytes())
    except OSError as error:
        raise UnreadableFile(file, why=error.strerror) from None
    if text is None:
        raise UnreadableFile(file)
    return text
