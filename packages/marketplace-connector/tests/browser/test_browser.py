import json
import shlex
import socket
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path, PurePosixPath, PureWindowsPath

import psutil
import pytest

from marketplace_connector.cli.browser import uses_profile
from marketplace_connector.cli.main import run_command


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
    with socket.create_server(("127.0.0.1", 0)) as free:
        number = free.getsockname()[1]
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
    code, told = run("WB")
    assert (code, told.splitlines()[0]) == (0, "Opened https://www.wildberries.ru/ in Rynok's Chrome profile.")
    assert "has no window" in told
    assert pages(port) == ["about:blank", "https://www.wildberries.ru/"]
    assert run()[0] == 0
    assert Path(tmp_path, "Иван Петров/chrome-profile").is_dir()

    with monkeypatch.context() as someone_else:
        someone_else.setenv("RYNOK_HOME", str(tmp_path / "Иван"))
        code, told = run("--stop")
        assert (code, "left running" in told) == (1, True)
        assert "not Rynok's own profile" in run()[1]
    assert len(pages(port)) == 2

    assert run("--stop") == (0, "Closed Rynok's Chrome. Sign-ins are kept.\n")
    with pytest.raises(ConnectionRefusedError):
        pages(port)
    assert run("--stop") == (0, f"No Chrome is running at 127.0.0.1:{port}.\n")
    assert len((tmp_path / "pids").read_text().split()) == 1


@pytest.mark.parametrize(
    ("arguments", "told"), [(("compare",), "choose among ozon, wb"), ((), "CHROME_BINARY does not name a program")]
)
def test_a_failure_is_one_clear_message(run, arguments, told):
    code, message = run(*arguments)
    assert (code, told in message) == (1, True)


@pytest.mark.parametrize(
    ("command_line", "profile", "ours"),
    [
        ("chrome --user-data-dir=/a b/p --x about:blank", PurePosixPath("/a b/p"), True),
        ("chrome --user-data-dir=/a/p", PurePosixPath("/a/p"), True),
        (r'"chrome.exe" --user-data-dir="C:\a b\p" --x', PureWindowsPath(r"C:\a b\p"), True),
        (r'"chrome.exe" "--user-data-dir=C:\a b\p" --x', PureWindowsPath(r"C:\a b\p"), True),
        ("chrome --user-data-dir=/a/p copy --x", PurePosixPath("/a/p"), False),
        ("chrome --user-data-dir=/a/p2 --x", PurePosixPath("/a/p"), False),
        ("chrome --remote-debugging-port=9222", PurePosixPath("/a/p"), False),
    ],
)
def test_a_profile_is_told_from_its_neighbours(command_line, profile, ours):
    assert uses_profile(command_line, profile) is ours
