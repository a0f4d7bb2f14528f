import asyncio
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from mcp_core.environment.home import state_folder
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
    for price, is_told in [
        (1000, False),
        (900, True),
        (900, False),
        (905, False),
        (899, False),
        (800, True),
        (1100, False),
        (950, True),
    ]:
        wb.sell(1, price)
        assert await scheduled() == (0, {"prices.under"} if is_told else set())


def files(kind):
    return sorted(state_folder().glob(f"reports/{kind}*"), key=lambda path: path.stat().st_mtime)


@pytest.fixture
def morning(later):
    later(24 - (time.time() / 3600 + 3) % 24 + 9)


async def test_a_wobble_is_not_told_but_a_slide_is(ranked, scheduled, wb, inbox):
    for place, is_told in [(6, False), (7, False), (8, True), (100, True), (110, False), (125, True)]:
        wb.rank("кружка", 300, {place: 1})
        assert await scheduled() == (0, {"positions.fell"} if is_told else set())
    assert "was 100" in inbox.messages[0]


async def test_a_breach_that_comes_back_is_told_again(tools, scheduled, wb, later):
    await tools.call("report_prices", products=[{"product": wb.sell(1, 1000), "recommended": 1000}], save_as="РРЦ")
    for price, is_told in [(900, True), (900, False), (0, False), (900, True)]:
        later(72)
        wb.sell(1, price)
        assert await scheduled() == (0, {"prices.under"} if is_told else set())


async def test_a_file_a_day_and_one_for_each_alert(morning, ranked, tools, scheduled, wb, sites, later):
    wb.shop = [1]
    await tools.call("report_assortment", seller=5, source="wb", save_as="Сосед")
    for hours, place, expected in [(1, 5, (1, 1)), (1, 50, (2, 1)), (22, 50, (3, 2)), (6, 50, (3, 2))]:
        later(hours)
        wb.rank("кружка", 300, {place: 1})
        await scheduled()
        assert (len(files("positions")), len(files("assortment"))) == expected
    assert len(sites.asked("u-catalog")) == 2


async def test_two_checks_at_once_tell_once(ranked, command, wb, inbox):
    wb.rank("кружка", 300, {50: 1})
    await asyncio.gather(*(command("watch", "check", "--quiet") for _ in range(2)))
    assert len(inbox.messages) == 1


async def test_a_long_report_ends_over_several_checks(
    morning, ranked, tools, scheduled, wb, sites, read, later, inbox, monkeypatch
):
    products = [{"product": wb.sell(article, 1000), "recommended": 1000} for article in range(2, 103)]
    await tools.call("report_prices", products=products, save_as="Длинный")
    monkeypatch.setattr("report_connector.runs.journal.LONG_RUN", 1)
    monkeypatch.setattr("report_connector.schedule.LONGEST_CHECK", 3)
    wb.rank("кружка", 300, {50: 1})
    wb.sell(2, 900)

    async def hang(request):
        await asyncio.Event().wait()

    sites.on(r"u-card/.*nm=102\b", hang, wb._cards)
    later(24)
    assert await scheduled() == (0, {"positions.fell"})  # the long one holds up no other
    monkeypatch.setattr("report_connector.schedule.LONGEST_CHECK", 600)
    later(24)
    assert await scheduled() == (0, {"prices.under"})
    assert "report.read_on" in kinds_in(inbox.messages[0])
    rows = read({"file": files("prices")[-1]})["Prices"]
    assert [bool(row["Read earlier"]) for row in (rows[0], rows[-1])] == [True, False]
