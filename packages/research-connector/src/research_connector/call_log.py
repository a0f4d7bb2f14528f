"""One line a call, on stderr and in a rotating file. Of an address it holds only the host."""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from mcp_core import RynokError
from mcp_core.logs import log
from mcp_core.redaction import redact
from mcp_core.state.databases import private_file
from research_connector.addresses import host_of
from research_connector.config.settings import LogSettings
from research_connector.failures import AllFailed

LONGEST_SUBJECT = 500
MAY_BE_ADDRESS = r"[/\\?#@;].|%[\da-fA-F]{2}"
OUR_LINE = rb"\d{4}-\S+ \w+ \S+ ran=\S+ winner=\S+ count=\d+ ms=\d+ "


@dataclass
class Line:
    """What a call tells about itself."""

    ran: list[str] = field(default_factory=list)
    winners: list[str] = field(default_factory=list)
    count: int = 0  # hits, characters or pages
    outcome: str = "cancelled"

    def add_failed(self, error: RynokError) -> None:
        if isinstance(error, AllFailed):
            self.ran += [failure.provider for failure in error.failures]


class CallLog:
    """The file is open only while a line is written: several servers share it, and Windows renames no open file."""

    def __init__(self, settings: LogSettings, folder: Path | None) -> None:
        self._settings = settings
        self._path: Path | None = None
        if folder and (settings.file or "").lower() != "off":
            self._path = Path(settings.file).expanduser().absolute() if settings.file else folder / "research.log"
        self._has_complained = False

    @contextmanager
    def line(self, tool: str, *, query: str | None = None, urls: Iterable[str] = ()) -> Iterator[Line]:
        subjects = " ".join(map(_quoted, [_hosts_only(query)] if query else map(host_of, urls)))
        line, started = Line(), time.monotonic()
        try:
            yield line
            line.outcome = "ok"
        except RynokError as error:
            line.outcome = f"{error.code}/{error.reason}" if error.reason else error.code
            line.add_failed(error)
            raise
        finally:
            ran, winners = (",".join(dict.fromkeys(names)) or "-" for names in (line.ran, line.winners))
            figures = f"count={line.count} ms={(time.monotonic() - started) * 1000:.0f}"
            self._write(f"{tool} {line.outcome} ran={ran} winner={winners} {figures} {subjects}")

    def _write(self, message: str) -> None:
        log.info("%s", message)
        if not self._path:
            return
        try:
            self._rotate(self._path)
            with private_file(self._path).open("a", encoding="utf-8") as file:
                file.write(f"{time.strftime('%Y-%m-%dT%H:%M:%S%z')} {message}\n")
        except OSError as error:
            if not self._has_complained:
                log.warning("Cannot write LOG_FILE %s: %s", self._path, error.strerror)
            self._has_complained = True

    def _rotate(self, path: Path) -> None:
        if not path.is_file():
            return
        if not _is_our_log(path, lines=1):
            raise FileExistsError(0, "the file holds something else; name a new one")
        (size, period), (kept, age), stat, now = (
            self._settings.rotation,
            self._settings.retention,
            path.stat(),
            time.time(),
        )
        if (size and stat.st_size >= size) or (period and stat.st_mtime // period < now // period):
            path.replace(path.with_name(f"{path.name}.{time.time_ns()}"))
            name = rf"{re.escape(path.name)}\.\d{{19}}"
            stamped = (file for file in path.parent.iterdir() if re.fullmatch(name, file.name))
            for place, file in enumerate(sorted(stamped, reverse=True)):
                expired = (kept is not None and place >= kept) or (age and file.stat().st_mtime < now - age)
                if expired and file.is_file() and _is_our_log(file):
                    file.unlink(missing_ok=True)


def _is_our_log(path: Path, lines: int | None = None) -> bool:
    with path.open("rb") as file:
        return all(re.match(OUR_LINE, line) for line in islice(file, lines))


def _hosts_only(query: str) -> str:
    return " ".join(host_of(word) if re.search(MAY_BE_ADDRESS, word) else word for word in query.split())


def _quoted(subject: str) -> str:
    words = redact(subject)[:LONGEST_SUBJECT]
    return '"' + "".join(char if char.isprintable() and char != '"' else "'" for char in words) + '"'
