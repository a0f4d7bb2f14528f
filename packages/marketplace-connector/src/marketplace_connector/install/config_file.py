"""One client's config file: read as people save it, changed only where asked, and replaced in one step."""

import os
import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from marketplace_connector.install import json_text, toml_text
from marketplace_connector.install.clients import Place
from marketplace_connector.install.errors import InstallError
from mcp_core.notices import Notice, notice
from mcp_core.system_errors import system_error


class ConfigFile:
    def __init__(self, place: Place) -> None:
        self.place = place
        self._format = toml_text if place.path.suffix.lower() == ".toml" else json_text
        self._original = self._read()
        try:
            self.text = (self._original or b"").decode("utf-8-sig")  # the BOM goes, since it trips some clients
            data = self._format.load(self.text)
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise self.error(
                notice("config.not_utf8", "Line {line} is not UTF-8. Save it as UTF-8.", line=line)
            ) from None
        except (ValueError, RecursionError) as error:
            raise self.error(notice("config.unparsed", "It cannot be parsed. {cause}.", cause=error)) from None
        if not isinstance(data, dict) or not isinstance(data.get(place.section, {}), dict):
            raise self.error(
                notice("config.shape", "It must hold an object, with another under {key}.", key=place.section)
            )
        self._text_as_read = self.text

    @property
    def entries(self) -> dict[str, Any]:
        """In the usual form, with `command`, `args` and `env`, whichever this client has."""
        return {name: _apart(entry) if self.place.joined else entry for name, entry in self._section().items()}

    @property
    def changed(self) -> bool:
        return self.text != self._text_as_read

    def merge(self, name: str, fields: Mapping[str, Any]) -> None:
        """Keys that `fields` lacks, in the entry or its `env`, stay."""
        self._merge([self.place.section, name], self._section().get(name), self._as_written(fields))

    def remove(self, name: str) -> None:
        self.text = self._format.remove(self.text, [self.place.section, name])

    def sample(self, entries: Mapping[str, Any]) -> str:
        """A file in this format that holds only these entries."""
        written = {name: self._as_written(entry) for name, entry in entries.items()}
        return str(self._format.put("", [self.place.section], written))

    def save(self) -> Path | None:
        """Returns the backup, if there was a file to back up."""
        self._format.load(self.text)  # a slip in an edit must never reach the disk
        target = self.place.path.resolve()  # a link into a dotfiles folder stays a link
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            if self._original is None:
                self._replace(target)
                return None
            if not os.access(target, os.W_OK):
                raise self.error(notice("config.read_only", "It is read-only."))
            backup = new_private_file(
                self.place.path, f"rynok-{time.strftime('%Y%m%d-%H%M%S')}-", ".bak", self._original
            )
            self._replace(target)
            return backup
        except OSError as error:
            raise self.error(
                notice("config.unwritten", "It cannot be written: {why}.", why=system_error(error))
            ) from None

    def error(self, problem: Notice) -> InstallError:
        return InstallError(problem.about(str(self.place.path)))

    def _section(self) -> dict[str, Any]:
        return dict(self._format.load(self.text).get(self.place.section, {}))

    def _as_written(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        if not self.place.joined:
            return dict(fields)
        renamed = {"environment" if key == "env" else key: value for key, value in fields.items() if key != "args"}
        return renamed | {"command": [fields["command"], *fields["args"]]}

    def _merge(self, path: Sequence[str], present: Any, wanted: Any) -> None:
        if isinstance(present, dict) and isinstance(wanted, dict):
            for key, value in wanted.items():
                self._merge([*path, key], present.get(key), value)
        elif present != wanted:
            self.text = self._format.put(self.text, path, wanted)

    def _read(self) -> bytes | None:
        try:
            return self.place.path.read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self.error(notice("config.unread", "It cannot be read: {why}.", why=system_error(error))) from None

    def _replace(self, target: Path) -> None:
        draft = new_private_file(target, "", ".tmp", self.text.encode())
        try:
            if self._read() != self._original:
                raise self.error(notice("config.changed", "It was changed meanwhile. Close the client and try again."))
            if self._original is not None:
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _apart(entry: Any) -> Any:
    match entry:
        case {"command": [program, *arguments]}:
            return {**entry, "command": program, "args": arguments, "env": entry.get("environment")}
    return entry


def new_private_file(beside: Path, mark: str, suffix: str, content: bytes) -> Path:
    """Readable only by its owner, since configs hold tokens."""
    handle, name = tempfile.mkstemp(suffix, f"{beside.name}.{mark}", beside.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(handle)
    except OSError:
        Path(name).unlink()
        raise
    return Path(name)
