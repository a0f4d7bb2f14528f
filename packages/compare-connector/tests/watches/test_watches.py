import asyncio
import json
import sqlite3
from contextlib import closing

import pytest

from mcp_core import Reason, RynokError
from mcp_core.runtime.call import Caller
from mcp_core.testing import kind, kinds

PHONE = "Смартфон Apple iPhone 16 128 ГБ"
QUERY = "iphone 16 128"
BLOCKED = RynokError("transport_down", "Refused.", reason=Reason.BLOCKED)


async def check(tools):
    return await tools.call("watch_list", check=True)


async def news(tools):
    return [(*event["reasons"], event["offer"].get("price")) for event in (await check(tools))["events"]]


async def test_a_target_is_reported_once_each_time_it_is_reached(start, wb, era):
    tools = await start(mode=era)
    await tools.call("watch_add", product=wb.sell(1, PHONE, 1000), target_price=900)
    for price, events in [(950, 0), (900, 1), (900, 0), (850, 0), (1000, 0), (880, 1)]:
        wb.sell(1, PHONE, price)
        assert await news(tools) == [("target_price", price)] * events
    listed = await tools.call("watch_list")
    assert "events" not in listed
    assert listed["items"][0]["last_event"].endswith("target_price")


async def test_a_drop_counts_from_the_price_at_the_start(start, wb):
    tools = await start()
    added = await tools.call("watch_add", product=wb.sell(1, PHONE, 1000), drop_percent=10)
    assert added["items"][0]["baseline"] == 1000
    for price, events in [(1500, 0), (950, 0), (901, 0), (900, 1)]:
        wb.sell(1, PHONE, price)
        assert await news(tools) == [("drop_percent", price)] * events


async def test_a_size_that_is_no_longer_listed_is_sold_out_whatever_the_others_cost(start, wb):
    tools = await start()
    await tools.call("watch_add", product=wb.sell(1, PHONE, 1000), target_price=900, restock=True)
    wb.sell(1, PHONE, 500, lacks_chosen=True)
    gone = await check(tools)
    assert (gone["events"], gone["items"][0]["status"]) == ([], "sold_out")
    wb.sell(1, PHONE, 1000)
    assert await news(tools) == [("restock", 1000)]


@pytest.mark.parametrize(
    ("title", "condition", "events"), [(PHONE, None, 1), (PHONE, "used", 0), (f"{PHONE} восстановленный", None, 0)]
)
async def test_a_watch_for_a_new_unit_ignores_a_link_to_a_used_one(start, wb, title, condition, events):
    tools = await start()
    await tools.call(
        "watch_add", product=wb.sell(1, title, 800, condition=condition), target_price=900, condition="new"
    )
    assert await news(tools) == [("target_price", 800)] * events


async def test_a_restock_needs_the_site_to_say_both_things(start, wb):
    tools = await start()
    added = await tools.call("watch_add", product=wb.sell(1, PHONE, 1000), restock=True, target_price=500)
    assert kinds(added["warnings"]) == ["watch.in_stock"]
    for price, in_stock, events in [(1000, None, 0), (1000, True, 0), (400, False, 0), (1000, None, 0), (999, True, 1)]:
        wb.sell(1, PHONE, price, in_stock=in_stock)
        assert await news(tools) == [("restock", price)] * events
    assert await news(tools) == []


@pytest.mark.parametrize("product", ["https://wb.test/1", QUERY])
async def test_a_blocked_source_is_not_checked_and_never_sold_out(start, wb, product):
    wb.sell(1, PHONE, 800)
    tools = await start()
    added = await tools.call("watch_add", product=product, restock=True, target_price=900)
    assert kind(added["warnings"][0]) == "watch.met"
    assert await news(tools) == [("target_price", 800)]
    wb.error = BLOCKED
    [watch] = (await check(tools))["items"]
    assert (watch["status"], bool(watch["problem"])) == ("not_checked", True)
    wb.error = None
    assert await news(tools) == []


async def test_a_dearer_shop_does_not_stand_in_for_a_silent_one(start, wb, ozon):
    wb.sell(1, PHONE, 800), ozon.sell(1, PHONE, 1000)
    tools = await start()
    await tools.call("watch_add", product=QUERY, target_price=900)
    assert await news(tools) == [("target_price", 800)]
    wb.error = BLOCKED
    assert (await check(tools))["items"][0]["status"] == "not_checked"
    wb.error = None
    assert await news(tools) == []


async def test_a_shop_that_was_cheaper_all_along_is_no_drop(start, wb, ozon):
    wb.sell(1, PHONE, 1000), ozon.sell(1, PHONE, 800), wb.sell(2, "Чехол для iPhone 16", 10)
    ozon.error, tools = BLOCKED, await start()
    await tools.call("watch_add", product=QUERY, drop_percent=10)
    ozon.error = None
    assert await news(tools) == []
    wb.sell(1, PHONE, 700)
    assert await news(tools) == [("drop_percent", 700)]


async def test_another_region_is_no_drop(start, wb):
    tools = await start()
    await tools.call("watch_add", product=wb.sell(1, PHONE, 1000), drop_percent=10, city="казань")
    assert (await check(tools))["items"][0]["offer"]["region"] == "Казань"
    wb.region = "Омск"
    wb.sell(1, PHONE, 800)
    assert await news(tools) == []


async def test_a_query_with_no_offer_waits_for_one(start, wb):
    tools = await start()
    added = await tools.call("watch_add", product=QUERY, restock=True, drop_percent=5, sources=["wb"])
    assert (added["items"][0]["status"], kinds(added["warnings"])) == ("no_offers", ["watch.no_baseline"])
    wb.sell(1, PHONE, 1000)
    assert await news(tools) == [("restock", 1000)]


@pytest.mark.parametrize(("perks", "events"), [("", []), ("ozon_card", [("target_price", 800)])])
async def test_a_conditional_price_counts_only_with_its_perk(start, ozon, monkeypatch, perks, events):
    monkeypatch.setenv("RYNOK_PERKS", perks)
    link = ozon.sell(1, PHONE, None, conditional_price=800, price_condition="card")
    for product in (link, QUERY):
        await (await start()).call("watch_add", product=product, target_price=900)
    monkeypatch.delenv("RYNOK_PERKS")
    assert await news(await start()) == events * 2


async def test_two_checks_at_once_make_one_event(start, wb):
    first, second = await start(), await start()
    await first.call("watch_add", product=wb.sell(1, PHONE, 1000), target_price=900)
    wb.sell(1, PHONE, 800)
    wb.delay = 0.1
    assert sorted(await asyncio.gather(news(first), news(second))) == [[], [("target_price", 800)]]


async def test_one_key_never_sees_anothers_watches(start, wb, command):
    tools = await start()

    async def call(key, tool, **arguments):
        return (await tools.runtime.call(tools.runtime.operation(tool), arguments, Caller(key_id=key))).as_dict()

    await call("anna", "watch_add", product=wb.sell(1, PHONE, 800), target_price=900)
    for key in ("boris", None):
        assert await call(key, "watch_list", check=True) == {"events": [], "items": [], "warnings": []}
        with pytest.raises(RynokError, match="no watch 1"):
            await call(key, "watch_remove", id=1)
    operator = json.loads((await command("watch", "check", "--all-keys", "--json"))[1])
    assert (len(operator["items"]), operator["events"]) == (1, [])
    assert len((await call("anna", "watch_list", check=True))["events"]) == 1


@pytest.mark.parametrize(
    ("given", "code"),
    [
        ({"product": QUERY}, "bad_request"),
        ({"product": "12345", "restock": True}, "bad_request"),
        ({"product": "чай " * 100, "restock": True}, "bad_request"),
        ({"product": QUERY, "drop_percent": 100}, "bad_request"),
        ({"product": QUERY, "restock": True, "sources": ["nowhere"]}, "bad_request"),
        ({"product": QUERY, "restock": True, "notify": "json://127.0.0.1"}, "bad_request"),
        ({"product": "https://other.test/1", "restock": True}, "bad_request"),
        ({"product": "https://wb.test/1", "restock": True, "sources": ["ozon"]}, "bad_request"),
        ({"product": "https://wb.test/404", "restock": True}, "not_found"),
    ],
)
async def test_a_bad_watch_is_not_kept(start, given, code):
    tools = await start()
    assert (await tools.error("watch_add", **given))["code"] == code
    assert (await tools.call("watch_list"))["items"] == []


async def test_watches_are_not_doubled_and_are_limited(start, wb):
    wb.error, tools, link = BLOCKED, await start(), wb.sell(1, PHONE, 1000)
    for target in [1, *range(1, 51)]:
        added = await tools.call("watch_add", product=link, target_price=target)
        assert (added["items"][0]["id"], added["items"][0]["status"]) == (target, "not_checked")
    assert kind((await tools.error("watch_add", product=link, target_price=99))["message"]) == "watch.full"
    assert len((await tools.call("watch_remove", id=7))["items"]) == 49


async def test_the_tools_admit_that_they_change_things(start):
    listed = (await (await start()).client.list_tools()).tools
    changing = {tool.name for tool in listed if not tool.annotations.read_only_hint}
    assert changing == {"watch_add", "watch_list", "watch_remove"}


async def test_a_newer_store_is_a_clear_error(start, home):
    with closing(sqlite3.connect(home / "watches.db")) as database:
        database.execute("PRAGMA user_version = 99")
    assert "newer Rynok" in (await (await start()).error("watch_list"))["message"]


async def test_the_commands(command, wb):
    assert await command("watch", "check") == (0, "No watches.\n")
    await command("watch", "add", wb.sell(1, PHONE, 1000), "--drop-percent", 10, "--restock")
    assert await command("watch", "check", "--quiet") == (0, "")
    wb.sell(1, PHONE, 800)
    assert "Watch 1. Price dropped: 800 ₽. It was 1 000 ₽." in (await command("watch", "check", "--quiet"))[1]
    assert "−10% from 1 000 ₽, restock" in (await command("watch", "list"))[1]
    wb.error = BLOCKED
    code, output = await command("watch", "check")
    assert (code, "not checked" in output, "Watch 1: Refused." in output) == (1, True, True)
    assert await command("watch", "remove", 1) == (0, "No watches.\n")


async def test_a_shop_that_was_blocked_at_the_start_is_no_restock(start, wb):
    wb.sell(1, PHONE, 800)
    wb.error, tools = BLOCKED, await start()
    await tools.call("watch_add", product=QUERY, restock=True)
    assert await news(tools) == []
    wb.error = None
    assert await news(tools) == []


async def test_an_offer_that_gains_a_price_is_no_restock(start, wb):
    wb.sell(1, PHONE, None, unpriced="negotiable")
    tools = await start()
    await tools.call("watch_add", product=QUERY, restock=True)
    wb.sell(1, PHONE, 800)
    assert await news(tools) == []


@pytest.mark.parametrize("product", ["https://ozon.test/1", QUERY])
async def test_a_duty_counts_and_a_minimum_order_is_named(command, ozon, product):
    ozon.sell(1, PHONE, 49_000, customs_duty=5000, min_order=2)
    await command("watch", "add", product, "--target-price", 50_000)
    assert await command("watch", "check", "--quiet") == (0, "")
    ozon.sell(1, PHONE, 44_000, customs_duty=5000, min_order=2)
    said = (await command("watch", "check", "--quiet"))[1]
    assert "Target price reached: 49 000 ₽. That includes 5 000 ₽ of customs duty. The minimum order is 2;" in said


async def test_an_offer_with_a_duty_does_not_hide_a_cheaper_one_without(start, ozon):
    ozon.sell(1, PHONE, 49_000, customs_duty=5000), ozon.sell(2, PHONE, 49_200, customs_duty=5000)
    ozon.in_rows["2"] = {"customs_duty": None}
    tools = await start()
    await tools.call("watch_add", product=QUERY, target_price=50_000)
    assert await news(tools) == []
    ozon.sell(3, PHONE, 49_900)
    assert await news(tools) == [("target_price", 49_900)]


async def test_a_shop_that_was_cut_short_brings_news_with_a_caution(start, wb):
    wb.sell(1, PHONE, 1000)
    tools = await start()
    await tools.call("watch_add", product=QUERY, target_price=900)
    wb.sell(1, PHONE, 800)
    wb.refuses_after = len(wb.asked) + 1
    result = await check(tools)
    assert kind(result["events"][0]["offer"]["note"]) == "unconfirmed"
    assert kind(result["items"][0]["problem"]) == "partial_shops"
