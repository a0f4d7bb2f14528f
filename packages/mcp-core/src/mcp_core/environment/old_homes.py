"""Moves the state folders of earlier releases on Windows to today's, losing and replacing nothing.

There can be two, since Claude Desktop's package diverted its servers' %LOCALAPPDATA%. The first becomes the new folder.
The second adds what that lacks, and the rest of it is kept inside as `earlier-N`. Data changes place only by renaming,
so a run that is cut short is finished by the next. A folder in which a file is open stays where it is.
"""

import errno
import itertools
import shutil
import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from mcp_core.logs import log

OLD_NAME, LEAVING = "rynok", "rynok.leaving"  # the second while it is copied to another drive
ARRIVING = "arriving"  # in the new folder: a second old one, until it has been shared out
DISPOSABLE = ("pacing.db", "chrome.lock", "chrome.endpoint", "chrome.users", "in-use")
JOURNALS = ("-journal", "-wal", "-shm")
LONGEST_MOVE = 120

_held = ExitStack()  # until the process ends


def move_to(home: Path, local_data: Path) -> Path:
    """The folder to use: `home`, or the old one for as long as it cannot be moved."""
    if not old_folders(local_data) and not (home / ARRIVING).exists():
        return home
    from filelock import FileLock

    try:
        with FileLock(home.with_name(f"{home.name}.lock"), timeout=LONGEST_MOVE):
            return _move_all(home, local_data)
    except OSError as error:
        log.warning("The earlier state folder was not moved to %s: %s", home, error)
        return home if home.exists() else next((old for old in old_folders(local_data) if _hold(old)), home)


def old_folders(local_data: Path) -> list[Path]:
    """Claude's comes first: inside its package, the plain path leads there too."""
    parents = [*sorted(local_data.glob("Packages/Claude_*/LocalCache/Local")), local_data]
    folders = (parent / name for parent in parents for name in (OLD_NAME, LEAVING))
    return [folder for folder in folders if _is_folder(folder)]


def set_aside(home: Path) -> list[Path]:
    """What a second old folder held under a name that the first had taken."""
    return sorted(home.glob("earlier-*/*"))


def _move_all(home: Path, local_data: Path) -> Path:
    _share_out(home)
    for old in sorted(old_folders(local_data), key=lambda old: old.name != LEAVING):
        if not _is_folder(old):  # it was the previous one by another path
            continue
        try:
            _move(old, home / ARRIVING if home.exists() else home)
        except OSError as error:
            log.warning("%s will be moved to %s at a later start: %s", old, home, error)
            if not home.exists() and _hold(old):
                return old
        _share_out(home)
    return home


def _move(old: Path, new: Path) -> None:
    for file in filter(Path.is_file, [*old.glob("*"), *old.glob("*/*")]):  # our databases, and Chrome's lock
        file.rename(file)  # changes nothing, and fails if the file is open
    try:
        old.rename(new)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        _copy_across(old, new)


def _copy_across(old: Path, new: Path) -> None:
    """The first rename keeps other programs from writing there during the copy."""
    leaving, draft = old.rename(old.with_name(LEAVING)), new.with_name(f"{new.name}.part")
    try:
        shutil.rmtree(draft, ignore_errors=True)
        shutil.copytree(leaving, draft, symlinks=True, copy_function=shutil.copy)
        draft.rename(new)
    except OSError:
        shutil.rmtree(draft, ignore_errors=True)
        leaving.rename(old)
        raise
    shutil.rmtree(leaving.rename(_unused(old.parent, "rynok.moved")), ignore_errors=True)


def _share_out(home: Path) -> None:
    if not (arriving := home / ARRIVING).exists():
        return
    for entry in [entry for entry in arriving.iterdir() if not entry.name.endswith(JOURNALS)]:
        place = home / entry.name
        worthless = entry.name in DISPOSABLE or (place.exists() and _is_empty_database(entry))
        if not worthless and _is_empty_database(place):  # merely listing the watches makes one
            place.unlink()
        for file in (*_journals(entry), entry):  # a database must never be opened without its journal
            if worthless:
                file.unlink()
            elif not place.exists():
                file.rename(home / file.name)
    if any(arriving.iterdir()):
        kept = arriving.rename(_unused(home, "earlier"))
        log.warning("Two earlier state folders held files of the same name. The second's are kept in %s.", kept)
    else:
        arriving.rmdir()


def _journals(database: Path) -> list[Path]:
    return [file for ending in JOURNALS if (file := database.with_name(database.name + ending)).exists()]


def _is_empty_database(file: Path) -> bool:
    if file.suffix in (".db", ".sqlite") and file.is_file() and not _journals(file):
        with suppress(sqlite3.Error), closing(sqlite3.connect(file)) as database:
            tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            return not any(database.execute(f'SELECT 1 FROM "{table}"').fetchone() for (table,) in tables)
    return False


def _hold(folder: Path) -> bool:
    """Keeps other processes from moving the folder while this one uses it. False if it is closed to us."""
    with suppress(OSError):
        _held.enter_context((folder / "in-use").open("a"))
        return True
    return False


def _is_folder(path: Path) -> bool:
    with suppress(OSError):
        return path.is_dir()
    return False


def _unused(folder: Path, stem: str) -> Path:
    return next(path for number in itertools.count(1) if not (path := folder / f"{stem}-{number}").exists())
