import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from mcp_core.testing import kind, kinds, kinds_in


@pytest.fixture
def inbox(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            message = json.loads(self.rfile.read(int(self.headers["content-length"])))
            server.messages += [] if server.is_down else [message["message"]]
            self.send_response(500 if server.is_down else 200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.messages, server.is_down = [], False
        monkeypatch.setenv("RYNOK_NOTIFY", f"json://127.0.0.1:{server.server_port}/")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def scheduled(command, inbox):
    """What the schedule runs. Gives the exit code, and the kinds of what was sent."""

    async def run():
        inbox.messages.clear()
        code, _ = await command("watch", "check", "--quiet")
        return code, kinds_in(" ".join(inbox.messages)) & {"positions.fell", "prices.under"}

    return run


@pytest.fixture
async def ranked(tools, wb):
    wb.rank("кружка", 300, {5: 1})
    await tools.call("report_positions", products=[wb.sell(1)], keywords=["кружка"], save_as="Кружки")


async def test_save_list_run_and_remove(tools, wb, read):
    saved = await tools.call("report_prices", products=[wb.sell(1, 100)], save_as="Мои цены")
    assert kinds(saved["warnings"]) == ["report.saved"]
    [listed] = (await tools.call("report_saved"))["items"]
    assert (listed["name"], listed["kind"], "last_run" in listed) == ("Мои цены", "prices", True)
    wb.sell(1, 150)
    assert read(await tools.call("report_saved", run="мои ЦЕНЫ"))["Prices"][0]["Price change"] == 50
    taken = await tools.error("report_prices", products=[wb.sell(2)], save_as="мои цены")
    assert kind(taken["message"]) == "report.name_taken"
    assert await tools.call("report_saved", remove="Мои цены") == {"items": []}
    assert (await tools.error("report_saved", run="Мои цены"))["code"] == "not_found"


async def test_a_fall_is_told_once(ranked, scheduled, wb, inbox):
    for places, told in [({5: 1}, set()), ({9: 1}, {"positions.fell"}), ({9: 1}, set()), ({2: 1}, set())]:
        wb.rank("кружка", 300, places)
        assert await scheduled() == (0, told)
    wb.rank("кружка", 300, {})
    assert await scheduled() == (0, {"positions.fell"})
    assert "was 2" in inbox.messages[0]


async def test_a_run_by_hand_does_not_swallow_an_alert(ranked, scheduled, tools, wb):
    await scheduled()
    wb.rank("кружка", 300, {50: 1})
    await tools.call("report_saved", run="Кружки")
    assert await scheduled() == (0, {"positions.fell"})


async def test_a_refusal_is_not_a_fall(ranked, scheduled, sites, too_many_requests):
    sites.on("u-search", too_many_requests)
    assert await scheduled() == (1, set())


async def test_an_address_that_was_down_is_told_later(ranked, scheduled, wb, inbox):
    wb.rank("кружка", 300, {50: 1})
    inbox.is_down = True
    assert await scheduled() == (1, set())
    inbox.is_down = False
    assert await scheduled() == (0, {"positions.fell"})


async def test_a_price_is_told_when_it_goes_under_or_further_under(tools, scheduled, wb):
    await tools.call("report_prices", products=[{"product": wb.sell(1, 1000), "recommended": 1000}], save_as="РРЦ")
    for price, is_told in [(1000, False), (900, True), (900, False), (800, True), (1100, False), (950, True)]:
        wb.sell(1, price)
        assert await scheduled() == (0, {"prices.under"} if is_told else set())
