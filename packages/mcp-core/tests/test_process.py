import asyncio
import importlib
import io
import os
import pickle
import struct
import subprocess
import sys
import time

import psutil
import pytest

from mcp_core.runtime import Runtime
from mcp_core.state.workers import WorkerDied, Workers, pool, work

JOBS = """
import os, re, subprocess, sys
from pathlib import Path

def hang(note):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
    Path(note + ".part").write_text(f"{os.getpid()} {child.pid}")
    os.replace(note + ".part", note)
    re.match("(a+)+$", "a" * 60 + "b")  # holds the interpreter's lock

def variables():
    return dict(os.environ)

def noisy(data):
    print("noise", flush=True)
    return data[::-1]

class Odd(Exception):
    def __init__(self, one, two):
        super().__init__(one)

def odd():
    raise Odd(1, 2)
"""


@pytest.fixture
def jobs(tmp_path, monkeypatch):
    (tmp_path / "sample_jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("sample_jobs")
    del sys.modules["sample_jobs"]


@pytest.fixture
async def workers():
    workers = Workers(2)
    yield workers
    await workers.aclose()


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.01)


def gone(*pids):
    def is_gone(pid):
        try:
            return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return lambda: all(map(is_gone, pids))


async def test_workers_are_reused_and_no_more_than_the_size(workers):
    pids = await asyncio.gather(*(workers.run(os.getpid, seconds=20) for _ in range(8)))
    assert len(set(pids)) == 2
    assert os.getpid() not in pids


async def test_a_worker_sees_no_secrets_and_may_print(workers, jobs, monkeypatch):
    monkeypatch.setenv("EXA_API_KEY", "a-secret")
    variables = await workers.run(jobs.variables, seconds=20)
    assert "PATH" in variables
    assert not {"EXA_API_KEY", "https_proxy"} & set(variables)
    assert variables["RYNOK_HOME"] == os.devnull
    data = os.urandom(3_000_000)
    assert await workers.run(jobs.noisy, data, seconds=20) == data[::-1]


async def test_an_exception_comes_back_and_the_worker_stays(workers):
    pid = await workers.run(os.getpid, seconds=20)
    with pytest.raises(ValueError, match="invalid literal"):
        await workers.run(int, "x", seconds=20)
    assert await workers.run(os.getpid, seconds=20) == pid


async def test_the_deadline_kills_the_worker(workers):
    pid = await workers.run(os.getpid, seconds=20)
    with pytest.raises(TimeoutError):
        await workers.run(time.sleep, 60, seconds=0.05)
    await until(gone(pid))
    assert await workers.run(abs, -1, seconds=20) == 1


async def test_cancelling_kills_the_worker_and_its_child(workers, jobs, tmp_path):
    note = tmp_path / "pids"
    task = asyncio.create_task(workers.run(jobs.hang, str(note), seconds=60))
    await until(note.exists)
    task.cancel()
    await until(gone(*note.read_text().split()))


async def test_cancelling_during_the_start_leaves_nothing(workers):
    before = set(psutil.Process().children())
    with pytest.raises(TimeoutError):
        await workers.run(os.getpid, seconds=0)
    await workers.aclose()
    assert set(psutil.Process().children()) <= before


async def test_a_worker_killed_from_outside_is_replaced(workers):
    pid = await workers.run(os.getpid, seconds=20)
    psutil.Process(pid).kill()
    assert await workers.run(os.getpid, seconds=20) != pid


async def test_a_job_that_crashes_is_an_error(workers):
    with pytest.raises(WorkerDied):
        await workers.run(sys.exit, 3, seconds=20)


async def test_an_idle_worker_retires():
    workers = Workers(longest_idle=0.01)
    await until(gone(await workers.run(os.getpid, seconds=20)))
    await workers.aclose()


async def test_the_runtime_ends_its_workers():
    async with Runtime([]) as runtime:
        pid = await runtime.service(pool).run(os.getpid, seconds=20)
    await until(gone(pid))


async def test_nothing_outlives_a_killed_server(jobs, tmp_path):
    note = tmp_path / "pids"
    program = (
        "import asyncio, sys, sample_jobs; from mcp_core.state.workers import Workers;"
        "asyncio.run(Workers().run(sample_jobs.hang, sys.argv[1], seconds=60))"
    )
    with subprocess.Popen([sys.executable, "-c", program, str(note)], cwd=tmp_path) as server:
        try:
            await until(note.exists)
            family = [child.pid for child in psutil.Process(server.pid).children(recursive=True)]
        finally:
            server.kill()
    assert set(map(int, note.read_text().split())) <= set(family)
    await until(gone(*family))


def test_each_job_gets_one_answer(jobs):
    sent = [pickle.dumps(job) for job in [(abs, (-2,)), (int, ("x",)), (jobs.odd, ())]]
    answers = io.BytesIO()
    work(io.BytesIO(b"".join(struct.pack("!Q", len(job)) + job for job in sent)), answers)
    answers.seek(0)
    value, failure, odd = (pickle.loads(answers.read(*struct.unpack("!Q", answers.read(8)))) for _ in sent)
    assert value == (2, None)
    assert isinstance(failure[1], ValueError)
    assert repr(odd[1]) == "RuntimeError('Odd')"


async def test_starting_and_importing_do_not_count_against_a_job(workers, tmp_path, monkeypatch):
    (tmp_path / "slow_library.py").write_text("import time\ntime.sleep(1.5)")
    monkeypatch.syspath_prepend(tmp_path)
    assert await workers.run(exec, "import slow_library", {}, seconds=1, imports=["slow_library"]) is None
