"""Reads the list of instances: `providers.toml`, or the user's own copy of it."""

import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from mcp_core.environment.env_file import text_of
from mcp_core.errors import SettingsError
from mcp_core.notices import Notice, notice
from mcp_core.settings import reading_file

ROLES = ("search", "rerank", "read")
DEFAULT_FILE = Path(__file__).parent.with_name("providers.toml")
FIELDS = {"name": str, "type": str, "key": str, "url": str, "keyless": bool, "reserve": bool}


class Entry(NamedTuple):
    """One line of the file."""

    role: str
    name: str
    type: str
    key: str = ""
    url: str = ""
    keyless: bool = False
    reserve: bool = False

    @property
    def prefix(self) -> str:
        return self.name.upper().replace("-", "_")

    @property
    def variables(self) -> set[str]:
        return {self.key, self.url, f"{self.prefix}_PROXY", f"{self.prefix}_MIN_GAP"} - {""}

    def fault(self, problem: Notice) -> SettingsError:
        return _bad_file(problem.about(self.name))


def read_entries(file: Path | None) -> list[Entry]:
    with reading_file("RESEARCH_PROVIDERS"):
        text = text_of(file) if file else DEFAULT_FILE.read_text("utf-8")
    try:
        lists = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _bad_file(notice("research.list.syntax", "It is not valid TOML: {why}.", why=error)) from None
    if not all(role in ROLES and isinstance(lines, list) for role, lines in lists.items()):
        raise _bad_file(notice("research.list.roles", "It may hold only the lists {roles}.", roles=ROLES))
    entries = [_entry(role, line) for role, lines in lists.items() for line in lines]
    if len({(entry.role, entry.prefix) for entry in entries}) < len(entries):
        raise _bad_file(notice("research.list.twice", "A name stands twice in one list."))
    return entries


def _entry(role: str, line: Any) -> Entry:
    if not isinstance(line, dict) or not {"name", "type"} <= line.keys():
        raise _bad_file(notice("research.list.unnamed", "Each instance needs a name and a type.").about(role))
    if wrong := [field for field, value in line.items() if type(value) is not FIELDS.get(field)]:
        problem = notice("research.list.field", "The field {field} is unknown or of the wrong type.", field=wrong[0])
        raise _bad_file(problem.about(str(line["name"])))
    entry = Entry(role, **line)
    if not re.fullmatch(r"[a-zA-Z][a-zA-Z0-9_-]*", entry.name):
        raise entry.fault(notice("research.list.name", "A name must be Latin letters, digits and hyphens."))
    if not all(re.fullmatch(r"[A-Z][A-Z0-9_]*", variable) for variable in entry.variables):
        raise entry.fault(notice("research.list.value", "Its key and url must name variables, such as MY_API_KEY."))
    return entry


def _bad_file(problem: Notice) -> SettingsError:
    return SettingsError(problem.about("RESEARCH_PROVIDERS"))
