import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from mcp_core.runtime.call import Caller
from mcp_core.testing import kinds_in

PHONE = "Смартфон <b>iPhone</b> @everyone"


@pytest.fixture
def inbox(monkeypatch):
    """Two Apprise addresses on loopback. Paths in `inbox.down` answer 500."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            message = json.loads(self.rfile.read(int(self.headers["content-length"])))
            if self.path not in server.down:
                server.messages.append((self.path, message["title"], message["message"]))
            self.send_response(500 if self.path in server.down else 200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.messages, server.down = [], set()
        base = f"json://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("RYNOK_NOTIFY", f"{base}/first-secret, {base}/second-secret")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def no_desktop(monkeypatch):
    monkeypatch.setattr("mcp_core.alerts.channels._show_on_desktop", lambda title, body: False)


@pytest.fixture
async def due(command, wb):
    await command("watch", "add", wb.sell(1, PHONE, 800), "--target-price", 900)


async def test_each_address_hears_of_an_event_once(inbox, due, start):
    tools = await start()
    for events in (1, 0):
        assert len((await tools.call("watch_list", check=True))["events"]) == events
    assert [path for path, *_ in inbox.messages] == ["/first-secret", "/second-secret"]
    _, title, body = inbox.messages[0]
    assert title == "Target price reached: 800\u00a0₽."
    assert body.splitlines()[::2] == ["Смартфон <b>iPhone</b> ＠everyone", "https://wb.test/1"]


async def test_a_failed_notification_is_kept_for_that_address_alone(inbox, due, command, home, monkeypatch):
    inbox.down.add("/second-secret")
    code, output = await command("watch", "check")
    assert (code, "Target price reached" in output, "Address 2 in RYNOK_NOTIFY did not take" in output) == (
        1,
        True,
        True,
    )
    assert "secret" not in output
    assert b"secret" not in (home / "watches.db").read_bytes()
    with monkeypatch.context() as elsewhere:
        elsewhere.delenv("RYNOK_NOTIFY")
        assert (await command("watch", "check"))[0] == 0
    inbox.down.clear()
    assert await command("watch", "check", "--quiet") == (0, "")
    assert [path for path, *_ in inbox.messages] == ["/first-secret", "/second-secret"]


@pytest.mark.parametrize(("address", "problem"), [("no-scheme", "notify.bad_url"), ("desktop://", "notify.refused")])
async def test_a_broken_set_up_is_named_and_loses_nothing(
    inbox, due, command, monkeypatch, address, problem, no_desktop
):
    with monkeypatch.context() as broken:
        broken.setenv("RYNOK_NOTIFY", address)
        code, output = await command("watch", "check")
    assert (code, problem in kinds_in(output), inbox.messages) == (1, True, [])
    await command("watch", "check")
    assert len(inbox.messages) == 2


async def test_a_key_holder_cannot_write_to_the_operator(inbox, start, wb, command):
    runtime, caller = (await start()).runtime, Caller(key_id="anna")
    await runtime.call(runtime.operation("watch_add"), {"product": wb.sell(1, PHONE, 8), "target_price": 9}, caller)
    assert (await runtime.call(runtime.operation("watch_list"), {"check": True}, caller)).events
    await command("watch", "check", "--all-keys")
    assert inbox.messages == []


async def test_an_event_that_had_nowhere_to_go_is_sent_once_there_is_an_address(
    inbox, due, command, start, monkeypatch
):
    with monkeypatch.context() as before:
        before.delenv("RYNOK_NOTIFY")
        await command("watch", "check", "--quiet")
    assert await command("watch", "check", "--quiet") == (0, "")
    assert len(inbox.messages) == 2
    assert (await (await start()).call("watch_list", check=True))["events"] == []


@pytest.mark.parametrize(("options", "sent_later"), [((), 0), (("--quiet",), 2)])
async def test_a_dead_address_fails_checks_for_a_week(inbox, due, command, monkeypatch, options, sent_later):
    """After that, the event is still tried only if nobody has seen it."""
    inbox.down |= {"/first-secret", "/second-secret"}
    assert (await command("watch", "check", *options))[0] == 1
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 8 * 86_400)
    assert (await command("watch", "check", "--quiet"))[0] == 0
    inbox.down.clear()
    await command("watch", "check", "--quiet")
    assert len(inbox.messages) == sent_later
