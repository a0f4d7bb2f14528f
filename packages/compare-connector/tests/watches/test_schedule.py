import plistlib
import shutil
import subprocess
import sys
from datetime import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from fake_schedulers import Schedulers

from compare_connector.watches.schedule.job import Job
from compare_connector.watches.schedule.times import read_times
from mcp_core import RynokError

TIMES = (time(8, 5), time(20))
AWKWARD = "Иван & <Ко> 100% $HOME 'a' ; b"
each_system = pytest.mark.parametrize("platform", ["win32", "darwin", "linux"])


@pytest.fixture(autouse=True)
def schedulers(tmp_path, monkeypatch):
    return Schedulers(tmp_path, monkeypatch)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / AWKWARD


@pytest.fixture
def program(folder):
    """Stands for marketplace-mcp."""
    folder.mkdir()
    (script := folder / "marketplace-mcp").write_text('#!/bin/sh\necho "$RYNOK_HOME: $*"\nexit 3\n')
    script.chmod(0o755)
    return script


@each_system
def test_a_job_is_added_replaced_and_removed(schedulers, folder, program, platform):
    job = Job(folder, platform)
    job.schedule(program, TIMES)
    job.schedule(program, TIMES[:1])
    assert (job.scheduler.has_job(), job.times, job.last_run) == (True, TIMES[:1], None)
    assert (job.unschedule(), job.unschedule(), schedulers.job.exists()) == (True, False, False)
    assert [file for file in schedulers.user.rglob("*") if file.is_file()] == []
    assert list(folder.iterdir()) == [program]


@each_system
def test_a_refusal_is_passed_on_and_leaves_nothing_to_start(schedulers, folder, program, platform):
    schedulers.broken.touch()
    with pytest.raises(RynokError, match="Access is denied") as caught:
        Job(folder, platform).schedule(program, TIMES)
    assert (caught.value.message.kind, Job(folder, platform).plan) == ("schedule.refused", None)
    assert [file for file in schedulers.user.rglob("*") if file.is_file()] == []


@pytest.mark.parametrize("platform", ["darwin", "linux"])
def test_the_command_checks_in_its_own_state_folder_and_records_the_outcome(schedulers, folder, program, platform):
    job = Job(folder, platform)
    job.schedule(program, TIMES)
    assert subprocess.call(schedulers.command()) == job.last_run.exit_code == 3
    assert job.log.read_text("utf-8") == f"{folder}: watch check --quiet\n"
    program.unlink()
    assert subprocess.call(schedulers.command()) == job.last_run.exit_code == 1


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd's own checker")
def test_systemd_accepts_the_units(schedulers, folder, program):
    Job(folder / 'a"b\\c', "linux").schedule(program, TIMES)
    service, timer = sorted(schedulers.user.glob(".config/systemd/user/*"))
    checked = subprocess.run(["systemd-analyze", "verify", service, timer], capture_output=True, text=True)
    assert (checked.returncode, service.stem in checked.stderr) == (0, False)
    assert {"OnCalendar=*-*-* 08:05:00", "Persistent=true"} <= set(timer.read_text().splitlines())
    assert schedulers.calls[-1] == f"systemctl --user enable --now {timer.name}"


def test_the_launch_agent_has_the_times(schedulers, folder, program):
    Job(folder, "darwin").schedule(program, TIMES)
    [file] = schedulers.user.glob("Library/LaunchAgents/*")
    agent = plistlib.loads(file.read_bytes())
    assert agent["StartCalendarInterval"] == [{"Hour": 8, "Minute": 5}, {"Hour": 20, "Minute": 0}]
    assert agent["Label"] == file.stem


def test_the_windows_task_has_no_console_and_runs_on_a_battery(folder, program):
    Job(folder, "win32").schedule(program, TIMES)
    task = ElementTree.fromstring((folder / "schedule/task.xml").read_bytes())
    assert Path(task.findtext(".//{*}Command").strip('"')) == Path(sys.base_prefix, "pythonw.exe")
    assert task.findtext(".//{*}Arguments") == f'-I "{folder}/schedule/run.py" "{program}"'
    assert [each.text[10:] for each in task.findall(".//{*}StartBoundary")] == ["T08:05:00", "T20:00:00"]
    assert [each.text for each in task.find("{*}Settings")] == ["false", "false", "true"]


@pytest.mark.parametrize(
    ("platform", "name", "told"),
    [("linux", "a\nExecStart=b", "schedule.bad_path"), ("win32", "%TEMP%", "schedule.percent")],
)
def test_a_path_that_would_not_stay_text_is_refused(schedulers, folder, program, platform, name, told):
    with pytest.raises(RynokError) as caught:
        Job(folder / name, platform).schedule(program, TIMES)
    assert (caught.value.message.kind, schedulers.job.exists()) == (told, False)


def test_times_are_read_as_people_type_them():
    assert read_times("20; 8.05, 08:05", "--at") == TIMES
    for typed in ("", "24:00", "9:5", "утром", " ".join(map(str, range(13)))):
        with pytest.raises(RynokError):
            read_times(typed, "--at")
