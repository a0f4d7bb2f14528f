"""Work that outlasts a call, a server or a refusal."""

import asyncio
import json
import sqlite3
import zlib
from contextlib import closing

import pytest

import report_connector
import wb_connector
from mcp_core import RynokError
from mcp_core.environment.home import state_folder
from mcp_core.runtime import Runtime
from mcp_core.runtime.call import Caller
from mcp_core.runtime.errands import Errand
from mcp_core.testing import connect, kinds

SELLER = "https://www.wildberries.ru/seller/5"


@pytest.fixture
def closed_gate(wb, sites):
    """The third of five pages waits until `opened` is set."""
    wb.shop = list(range(1, 501))

    async def held(request):
        held.reached = True
        await held.opened.wait()
        return wb._catalogue(request)

    held.reached, held.opened = False, asyncio.Event()
    sites.on(r"u-catalog/.*page=3", held)
    return held


@pytest.fixture
def gate(closed_gate, monkeypatch):
    """Calls soon stop waiting. A short deadline would do that too, but a busy machine can overrun it."""
    monkeypatch.setattr(Errand, "wait", lambda errand: asyncio.wait([errand.task], timeout=0.2))
    return closed_gate


async def call_until(tools, done):
    while not done(result := await tools.call("report_assortment", seller=SELLER)):
        pass
    return result


async def held_up(tools, gate):
    await call_until(tools, lambda _: gate.reached)
    return await tools.call("report_assortment", seller=SELLER)


def pages(sites):
    return [int(request.params["page"]) for request in sites.asked("u-catalog")]


async def test_the_same_call_waits_for_the_same_work(gate, tools, sites, read):
    result = await held_up(tools, gate)
    assert result.keys() == {"pending", "warnings"}
    assert (result["pending"]["done"], result["pending"]["total"]) == (2, 5)
    assert result["pending"]["seconds_left"] >= 4  # three more pages, at Wildberries' gap
    gate.opened.set()
    result = await call_until(tools, lambda result: "file" in result)
    assert len(read(result)["Products"]) == 500
    assert pages(sites) == [1, 2, 3, 4, 5]


def server(sites):
    return connect(report_connector.SOURCE, wb_connector.SOURCE, transport=sites)


async def test_a_call_says_pending_before_its_deadline(closed_gate, sites, monkeypatch):
    monkeypatch.setenv("REPORT_TIMEOUT", "6")
    async with server(sites) as tools:
        assert "pending" in await tools.call("report_assortment", seller=SELLER)


@pytest.mark.parametrize(
    ("long_run", "hours", "is_taken_up"), [(200, 0, True), (200, 2, False), (2, 30, True), (2, 80, False)]
)
async def test_a_restart_loses_only_what_is_stale(gate, sites, read, later, monkeypatch, long_run, hours, is_taken_up):
    monkeypatch.setattr("report_connector.runs.journal.LONG_RUN", long_run, raising=False)
    async with server(sites) as tools:
        await held_up(tools, gate)
    sites.requests.clear()
    gate.opened.set()
    later(hours)
    async with server(sites) as tools:
        result = await call_until(tools, lambda result: "file" in result)
    assert len(read(result)["Products"]) == 500
    assert pages(sites) == ([3, 4, 5] if is_taken_up else [1, 2, 3, 4, 5])
    assert kinds(result["warnings"]) == ["report.read_earlier"] * is_taken_up


@pytest.mark.parametrize(("hours", "requests", "warnings"), [(3, 5, ["report.read_earlier"]), (20, 10, [])])
async def test_a_report_that_is_fetched_late(gate, tools, sites, later, hours, requests, warnings):
    await held_up(tools, gate)
    gate.opened.set()
    [work] = tools.runtime.errands._errands.values()
    await work.task
    later(hours)
    result = await call_until(tools, lambda result: "file" in result)
    assert (len(pages(sites)), kinds(result["warnings"])) == (requests, warnings)


async def test_two_servers_share_one_reading(gate, tools, sites, read):
    await held_up(tools, gate)
    async with server(sites) as other:
        await held_up(other, gate)
        gate.opened.set()
        results = [await call_until(each, lambda result: "file" in result) for each in (tools, other)]
    assert [len(read(result)["Products"]) for result in results] == [500, 500]
    assert pages(sites) == [1, 2, 3, 4, 5]


async def test_the_journal_is_plain_data_that_gives_the_same_report(tools, wb, bazaar, sites, read):
    wb.sell(1, 990.5, sizes=[{"price": {"product": 99050}, "name": "M", "optionId": 7}])
    bazaar.cards = {"late": RynokError("timeout", "Late.")}
    links = [f"{wb.link(1)}?size=7", f"{wb.link(1)}?size=8", wb.link(2), "bazaar.test/none", "bazaar.test/late"]
    first = await tools.call("report_prices", products=links, city="Урюпинск")
    with closing(sqlite3.connect(state_folder() / "reports.db")) as database:
        stored = str([json.loads(zlib.decompress(row[0])) for row in database.execute("SELECT answer FROM answers")])
    assert "other_region" in stored
    assert "may differ" not in stored
    sites.requests.clear()
    second = await tools.call("report_prices", products=links, city="Урюпинск")
    assert read(second)["Prices"] == read(first)["Prices"]
    assert set(first["warnings"]) < set(second["warnings"])
    assert (sites.requests, bazaar.asked) == ([], ["none", "late", "late"])


async def test_a_lasting_gap_does_not_keep_the_rest_stale(tools, wb, bazaar, read, later):
    bazaar.cards, prices = {"a": RynokError("timeout", "Late.")}, []
    for price in (100, 200, 300):
        result = await tools.call("report_prices", products=[wb.sell(1, price), "bazaar.test/a"])
        prices.append(read(result)["Prices"][0]["Price"])
        later(0.6)
    assert prices == [100, 100, 300]


async def test_changes_are_not_lost_with_a_file_that_was_not_written(tools, wb, later, monkeypatch):
    wb.shop = [1, 2]
    await tools.call("report_assortment", seller=SELLER)
    wb.shop = [1]
    with monkeypatch.context() as patch:
        patch.setattr("report_connector.workbook.files.write_xlsx", lambda path, _: path.read_bytes())
        await tools.error("report_assortment", seller=SELLER)
    later(24)
    assert (await tools.call("report_assortment", seller=SELLER))["summary"]["figures"]["gone"] == 1


async def test_a_repeat_fills_the_gaps_and_the_next_is_fresh(tools, wb, sites, later, too_many_requests):
    wb.shop = list(range(1, 251))
    sites.on(r"u-catalog/.*page=2", too_many_requests, wb._catalogue)
    assert not (await tools.call("report_assortment", seller=SELLER))["summary"]["complete"]
    later(0.5)
    summary = (await tools.call("report_assortment", seller=SELLER))["summary"]
    assert summary["complete"]
    assert "new" not in summary["figures"]  # its own first half is not its last run
    await tools.call("report_assortment", seller=SELLER)
    assert pages(sites) == [1, 2, 2, 3, 1, 2, 3]


async def test_a_site_that_keeps_failing_is_left_alone(tools, bazaar, wb):
    bazaar.cards = {str(number): RynokError("timeout", "Late.") for number in range(20)}
    result = await tools.call("report_prices", products=[wb.sell(1), *(f"bazaar.test/{id}" for id in bazaar.cards)])
    assert len(bazaar.asked) == 3
    assert result["summary"]["figures"].items() >= {"priced": 1, "not_read": 20, "sold_out": 0}.items()


async def test_a_command_is_told_the_progress(wb, sites):
    wb.shop, steps = list(range(1, 301)), []
    async with Runtime([wb_connector.SOURCE], transport=sites) as runtime:
        caller = Caller(on_progress=steps.append, unhurried=True)
        await runtime.call(report_connector.SOURCE["report_assortment"], {"seller": SELLER}, caller)
    assert [(step.done, step.total) for step in steps] == [(0, None), (1, 3), (2, 3), (3, 3)]
