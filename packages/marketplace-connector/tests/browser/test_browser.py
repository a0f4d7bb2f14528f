import json
import shlex
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path

import psutil
import pytest
from loopback_web import free_port

from marketplace_connector.cli.main import run_command
from mcp_core.testing import kinds_in, notice_of
from mcp_core.transport.chrome import endpoints


@pytest.fixture
def run(capsys):
    def command(*arguments):
        code = run_command(["--sources", "wb,ozon", "browser", *arguments])
        return code, "".join(capsys.readouterr())

    return command


@pytest.fixture
def port(chromium, dead_port, tmp_path, monkeypatch):
    """The port of a Chromium that the command may start, and that can reach nothing."""
    if sys.platform == "win32":
        pytest.skip("the browser's launcher is a shell script")
    number = free_port()
    launcher, pids = tmp_path / "chrome", tmp_path / "pids"
    pids.touch()
    flags = f"--headless --disable-gpu --disable-background-networking --proxy-server=http://127.0.0.1:{dead_port}"
    launcher.write_text(f'#!/bin/sh\necho $$ >> {shlex.quote(str(pids))}\nexec {shlex.quote(chromium)} {flags} "$@"\n')
    launcher.chmod(0o755)
    monkeypatch.setenv("CHROME_BINARY", str(launcher))
    monkeypatch.setenv("CHROME_CDP_PORT", str(number))
    monkeypatch.setenv("RYNOK_HOME", str(tmp_path / "Иван Петров"))
    yield number
    for pid in pids.read_text().split():
        with suppress(psutil.Error):
            psutil.Process(int(pid)).kill()


def pages(port):
    """A tab has no address until its first navigation ends."""
    for _ in range(300):
        with closing(HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
            connection.request("GET", "/json/list")
            urls = sorted(tab["url"] for tab in json.load(connection.getresponse()) if tab["type"] == "page")
        if all(urls):
            break
        time.sleep(0.05)
    return urls


def test_it_opens_the_profile_at_a_shop_and_stops_only_its_own_chrome(port, run, tmp_path, monkeypatch):
    code, told = run("Wildberries")
    assert (code, told.splitlines()[0]) == (0, "Opened https://www.wildberries.ru/ in Chrome.")
    assert "has no window" in told
    assert pages(port) == ["about:blank", "https://www.wildberries.ru/"]
    assert run()[0] == 0
    assert Path(tmp_path, "Иван Петров/chrome-profile").is_dir()

    with monkeypatch.context() as someone_else:
        someone_else.setenv("RYNOK_HOME", str(tmp_path / "Иван"))
        code, told = run("--stop")
        assert (code, "browser.not_ours" in kinds_in(told)) == (1, True)
        assert "not Rynok's own profile" in run()[1]
    assert len(pages(port)) == 2

    assert run("--stop") == (0, "Closed Rynok's Chrome. Sign-ins are kept.\n")
    with pytest.raises(ConnectionRefusedError):
        pages(port)
    assert run("--stop") == (0, "Rynok's Chrome is not running.\n")
    assert len((tmp_path / "pids").read_text().split()) == 1


def test_with_no_port_named_it_and_doctor_find_only_rynoks_own_chrome(port, run, tmp_path, monkeypatch, capsys):
    with monkeypatch.context() as someone_else:
        someone_else.setenv("RYNOK_HOME", str(tmp_path / "Иван"))
        assert run()[0] == 0
    monkeypatch.delenv("CHROME_CDP_PORT")
    monkeypatch.setattr(endpoints, "PORTS", (port, spare := free_port()))
    monkeypatch.setattr("marketplace_connector.doctor.checkup.CLIENTS", {})

    def doctor_says():
        run_command(["doctor", "wb", "--offline", "--json"])
        checks = json.loads(capsys.readouterr().out)["checks"]
        return notice_of(next(check["detail"] for check in checks if check["area"] == "chrome")).params

    assert run("--stop") == (0, "Rynok's Chrome is not running.\n")
    assert doctor_says()["port"] == spare
    assert run("wb")[0] == 0
    assert doctor_says()["address"] == f"127.0.0.1:{spare}"
    assert (pages(port), len(pages(spare))) == (["about:blank"], 2)
    assert run("--stop") == (0, "Closed Rynok's Chrome. Sign-ins are kept.\n")
    assert pages(port) == ["about:blank"]


@pytest.mark.parametrize(("arguments", "told"), [(("compare",), "unknown_source"), ((), "chrome.bad_binary")])
def test_a_failure_is_one_clear_message(run, arguments, told):
    code, message = run(*arguments)
    assert (code, told in kinds_in(message)) == (1, True)
