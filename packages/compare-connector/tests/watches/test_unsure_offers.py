"""A watch tells of unsure offers, and draws no conclusion from them."""

import pytest

from mcp_core.testing import kind

pytestmark = pytest.mark.usefixtures("matchers")


async def check(tools):
    found = await tools.call("watch_list", check=True)
    return found["items"][0]["status"], [reason for event in found["events"] for reason in event["reasons"]]


async def test_it_is_named_but_never_fires(start, wb):
    link, tools = wb.sell(1, "Чайник?", 500), await start()
    await tools.call("watch_add", product="чайник", target_price=900, restock=True)
    assert await check(tools) == ("unsure", [])
    problem = (await tools.call("watch_list"))["items"][0]["problem"]
    assert (kind(problem), link in problem) == ("watch.unsure", True)


async def test_an_offer_that_falls_into_doubt_and_back_is_no_news(start, wb):
    wb.sell(1, "Чайник", 500)
    tools = await start()
    await tools.call("watch_add", product="чайник", target_price=900, restock=True)
    assert await check(tools) == ("on_sale", ["target_price"])
    for rivals in ([], [2]):
        for number in rivals:
            wb.sell(number, "Чайник", 1000)
        wb.sell(1, "Чайник?", 500)
        assert await check(tools) == ("unsure", [])
        wb.sell(1, "Чайник", 500)
        assert await check(tools) == ("on_sale", [])


@pytest.mark.parametrize(("number", "events"), [(1, []), (2, ["restock"])])
async def test_a_restock_beside_an_unsure_offer_takes_a_new_offer(start, wb, number, events):
    wb.sell(1, "Чайник?", 500)
    tools = await start()
    await tools.call("watch_add", product="чайник", restock=True)
    wb.sell(number, "Чайник", 1000)
    assert await check(tools) == ("on_sale", events)
