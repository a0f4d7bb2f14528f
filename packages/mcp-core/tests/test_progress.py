"""The best answer so far, as a client and a terminal are shown it."""

import asyncio
from types import SimpleNamespace

from fake_clock import on_fake_clock

from mcp_core.cli.terminal import patient_caller
from mcp_core.notices import quoted
from mcp_core.runtime.call import Progress
from mcp_core.serving.dialogue import Heartbeat

FOUND = Progress(quoted("Waiting"), 1, 2, best=quoted("Best: [red]5 ₽."))


@on_fake_clock
async def test_a_later_step_keeps_the_best_so_far():
    sent = []

    async def report_progress(beat, total, message):
        sent.append(message)

    with Heartbeat(SimpleNamespace(session=SimpleNamespace(report_progress=report_progress))) as heartbeat:
        heartbeat.note(FOUND)
        await asyncio.sleep(1.5)
        heartbeat.note(Progress(quoted("Opening")))
        await asyncio.sleep(1)
    assert sent == ["Best: [red]5 ₽. Waiting (1/2)", "Best: [red]5 ₽. Opening"]


def test_the_terminal_shows_it_at_once_and_as_text(capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    with patient_caller("Comparing") as caller:
        caller.on_progress(FOUND)
        assert "Best: [red]5 ₽." in capsys.readouterr().err
