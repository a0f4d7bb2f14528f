"""The move to the state folder in the Windows profile. Its code runs on any system."""

import errno
import itertools
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from mcp_core.environment import old_homes
from mcp_core.environment.home import state_folder
from mcp_core.environment.old_homes import move_to, old_folders, set_aside

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows' Python; see .ci/windows")
CLAUDES = {"history.db": "claude's prices", "watches.db": "claude's watches", "chrome-profile/Cookies": "signed in"}
TERMINALS = {"watches.db": "own watches", "watches.db-journal": "own journal", ".env": "RYNOK_CITY=Omsk"}
TERMINALS |= {"logins": "tokens", "logins-journal": "their journal"}
TOGETHER = CLAUDES | {f"earlier-1/{n}" if "watches" in n else n: text for n, text in TERMINALS.items()}


class Crash(BaseException):
    pass


class Profile:
    def __init__(self, folder):
        self.home, self.local = folder / ".rynok", folder / "AppData/Local"
        self.terminals = self.local / "rynok"
        self.claudes = self.local / "Packages/Claude_abc/LocalCache/Local/rynok"

    def fill(self):
        write(self.claudes, CLAUDES)
        write(self.terminals, TERMINALS | {"pacing.db": "disposable"})
        return self

    def move(self):
        return move_to(self.home, self.local)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def read(folder):
    return {file.relative_to(folder).as_posix(): file.read_text() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def profile(tmp_path):
    yield Profile(tmp_path / "Пётр")
    old_homes._held.close()


@pytest.fixture(params=["one drive", "two drives"])
def drives(request, monkeypatch):
    rename = Path.rename

    def within_a_drive(self, target):
        if ("AppData" in self.parts) != ("AppData" in target.parts):
            raise OSError(errno.EXDEV, "another drive")
        return rename(self, target)

    if request.param == "two drives":
        monkeypatch.setattr(Path, "rename", within_a_drive)
    return request.param


def test_with_no_old_folder_nothing_is_made(profile):
    assert profile.move() == profile.home
    assert not profile.home.parent.exists()


@pytest.mark.parametrize("which", ["terminals", "claudes"])
def test_either_folder_moves_whole(profile, drives, which):
    write(getattr(profile, which), CLAUDES)
    assert read(profile.move()) == CLAUDES
    assert read(profile.local) == {}


def test_of_two_folders_nothing_is_lost_or_replaced_and_it_happens_once(profile, drives):
    assert read(profile.fill().move()) == TOGETHER
    assert [file.name for file in set_aside(profile.home)] == ["watches.db", "watches.db-journal"]
    (profile.home / "watches.db").unlink()
    assert "watches.db" not in read(profile.move())


@pytest.mark.parametrize("empty", ["terminals", "claudes"])
def test_an_empty_database_gives_way(profile, empty):
    for which in ("terminals", "claudes"):
        getattr(profile, which).mkdir(parents=True)
        with closing(sqlite3.connect(getattr(profile, which) / "watches.db")) as database:
            database.executescript("CREATE TABLE watches (id);" + "INSERT INTO watches VALUES (7)" * (which != empty))
    with closing(sqlite3.connect(profile.move() / "watches.db")) as database:
        assert database.execute("SELECT id FROM watches").fetchall() == [(7,)]
    assert set_aside(profile.home) == []


def test_a_crash_at_any_step_is_finished_by_the_next_start(tmp_path, drives, monkeypatch):
    def crashing(function, steps):
        def step(*arguments, **options):
            if next(steps) == 0:
                raise Crash
            return function(*arguments, **options)

        return step

    for crash_at in itertools.count():
        profile, steps = Profile(tmp_path / str(crash_at)).fill(), itertools.count(crash_at, -1)
        with monkeypatch.context() as patch:
            for owner, name in ((Path, "rename"), (shutil, "copyfile"), (shutil, "rmtree")):
                patch.setattr(owner, name, crashing(getattr(owner, name), steps))
            try:
                profile.move()
                break
            except Crash:
                pass
        files = read(profile.move())
        assert {name: text for name, text in files.items() if "earlier" not in name}.items() <= TOGETHER.items()
        assert {name for name in TOGETHER if "earlier" not in name} <= files.keys()
        assert set(files.values()) == set(TOGETHER.values())
        assert old_folders(profile.local) == []
    assert crash_at > 5


@pytest.mark.parametrize("drives", ["two drives"], indirect=True)
def test_on_a_full_disk_the_old_folder_goes_on_being_used(profile, drives, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "full")

    write(profile.terminals, CLAUDES)
    monkeypatch.setattr(shutil, "copyfile", full)
    assert profile.move() == profile.terminals
    assert read(profile.terminals) == CLAUDES | {"in-use": ""}
    assert not any(path.is_dir() for path in profile.home.parent.glob(".rynok*"))


def test_servers_that_start_together_all_see_all_of_it(profile):
    code = "import sys; from pathlib import Path; from mcp_core.environment.old_homes import move_to; print(flush=True)"
    code += "; input(); print(sum(file.is_file() for file in move_to(*map(Path, sys.argv[1:])).rglob('*')))"
    command = [sys.executable, "-c", code, profile.fill().home, profile.local]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    servers = [subprocess.Popen(command, **pipes) for _ in range(3)]
    for server in servers:
        server.stdout.readline()
    for server in servers:
        server.stdin.write(b"\n")
        server.stdin.flush()
    assert [int(server.communicate()[0]) for server in servers] == [len(TOGETHER)] * 3
    assert read(profile.home) == TOGETHER


def test_a_folder_in_use_is_used_where_it_is_and_moved_later(profile, monkeypatch):
    def refused(*_):
        raise PermissionError(errno.EACCES, "in use")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", refused)
        assert profile.fill().move() == profile.claudes
    assert not profile.home.exists()
    old_homes._held.close()
    assert read(profile.move()) == TOGETHER | {"in-use": ""}


@on_windows
def test_only_the_default_folder_is_moved(profile, monkeypatch):
    monkeypatch.setenv("USERPROFILE", str(profile.fill().home.parent))
    monkeypatch.delenv("LOCALAPPDATA", raising=False)
    monkeypatch.setenv("RYNOK_HOME", str(profile.terminals))
    assert (state_folder(), profile.home.exists()) == (profile.terminals, False)
    monkeypatch.delenv("RYNOK_HOME")
    assert (state_folder(), read(profile.home)) == (profile.home, TOGETHER)


@on_windows
def test_an_open_file_holds_the_folder(profile):
    write(profile.terminals, CLAUDES)
    with (profile.terminals / "chrome-profile/Cookies").open():
        assert profile.move() == profile.terminals
    assert profile.move() == profile.terminals  # whoever was sent there still uses it
    old_homes._held.close()
    assert read(profile.move()) == CLAUDES | {"in-use": ""}
