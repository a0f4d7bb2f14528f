import asyncio
import os
from pathlib import Path

import pytest
from fake_schedulers import Schedulers

from marketplace_connector.cli.main import run_command
from mcp_core.environment import env_file


@pytest.fixture(autouse=True)
def schedulers(sealed, tmp_path, monkeypatch):
    """No test may see a real scheduler, client or desktop."""
    monkeypatch.setattr("mcp_core.alerts.channels._show_on_desktop", lambda title, body: True)
    monkeypatch.setattr("psutil.process_iter", list)
    monkeypatch.setattr("logging.root.handlers", [])
    monkeypatch.setenv("COLUMNS", "200")
    return Schedulers(tmp_path, monkeypatch)


@pytest.fixture
def file(sealed):
    return Path(os.environ["RYNOK_HOME"], ".env")


@pytest.fixture
def saved(file):
    return lambda: env_file.values_in(file) if file.exists() else {}


@pytest.fixture
def run(capsys, monkeypatch):
    """`await run("setup", typing=[...])` gives the output. A function among the answers is called with the output so
    far; an exception is raised at the prompt. It runs on a thread, so that `web` can answer."""

    async def command(*arguments, typing=None, code=0):
        answers, shown = list(typing or ()), []

        def answer(prompt):
            shown.extend(capsys.readouterr())
            typed = answers.pop(0)
            if isinstance(typed, BaseException):
                raise typed
            return typed("".join(shown)) if callable(typed) else typed

        env_file.forget()
        with monkeypatch.context() as terminal:
            terminal.setattr("marketplace_connector.cli.setup._in_terminal", lambda: typing is not None)
            terminal.setattr("builtins.input", answer)
            terminal.setattr("getpass.getpass", answer)
            exit_code = await asyncio.to_thread(run_command, arguments)
        output = "".join([*shown, *capsys.readouterr()])
        assert (exit_code, answers) == (code, []), output
        return output

    return command
