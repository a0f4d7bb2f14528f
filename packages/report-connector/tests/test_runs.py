"""Work that outlasts a call, a server or a refusal."""

import asyncio

import pytest

import report_connector
import wb_connector
from mcp_core import RynokError
from mcp_core.runtime import Runtime
from mcp_core.runtime.call import Caller
from mcp_core.testing import connect, kinds

SELLER = "https://www.wildberries.ru/seller/5"


@pytest.fixture
def gate(wb, sites, monkeypatch):
    """The third of five pages waits until `gate.opened` is set."""
    monkeypatch.setenv("REPORT_TIMEOUT", "0.3")
    wb.shop = list(range(1, 501))

    async def held(request):
        held.reached = True
        await held.opened.wait()
        return wb._catalogue(request)

    held.reached, held.opened = False, asyncio.Event()
    sites.on(r"u-catalog/.*page=3", held)
    return held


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


@pytest.mark.parametrize(("hours", "asked_again"), [(0, [3, 4, 5]), (13, [1, 2, 3, 4, 5])])
async def test_a_restart_loses_only_what_is_stale(gate, sites, read, later, hours, asked_again):
    async with connect(report_connector.SOURCE, wb_connector.SOURCE, transport=sites) as tools:
        await held_up(tools, gate)
    sites.requests.clear()
    gate.opened.set()
    later(hours)
    async with connect(report_connector.SOURCE, wb_connector.SOURCE, transport=sites) as tools:
        result = await call_until(tools, lambda result: "file" in result)
    assert len(read(result)["Products"]) == 500
    assert pages(sites) == asked_again
    assert kinds(result["warnings"]) == ["report.taken_up"] * (not hours)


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
