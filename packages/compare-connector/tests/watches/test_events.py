"""When an event is made, and that it waits for someone."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from mcp_core import Reason, RynokError
from mcp_core.testing import kind, kinds, notice_of

PHONE, QUERY = "Смартфон Apple iPhone 16 128 ГБ", "iphone 16 128"
BLOCKED = RynokError("transport_down", "Refused.", reason=Reason.BLOCKED)


async def news(tools):
    events = (await tools.call("watch_list", check=True))["events"]
    return [(*event["reasons"], event["offer"]["source"], event["offer"]["price"]) for event in events]


@pytest.mark.parametrize("ghosts", [1, 12])
async def test_a_delisted_row_fires_nothing_and_hides_no_real_drop(start, wb, ghosts):
    wb.sell(1, PHONE, 1000)
    tools = await start()
    await tools.call("watch_add", product=QUERY, target_price=900)
    for number in range(100, 100 + ghosts):
        wb.sell(number, PHONE, 800)
        wb.delisted.add(str(number))
    assert await news(tools) == []
    wb.goods.clear()
    wb.sell(1, PHONE, 890)
    assert await news(tools) == [("target_price", "wb", 890)]


async def test_a_restock_is_seen_while_another_shop_refuses(start, wb, ozon):
    wb.sell(1, PHONE, 1000, in_stock=False)
    ozon.error, tools = BLOCKED, await start()
    await tools.call("watch_add", product=QUERY, restock=True)
    assert await news(tools) == []
    ozon.error = None  # it has had the product all along, for all that is known
    ozon.sell(1, PHONE, 900)
    assert await news(tools) == []
    ozon.error = BLOCKED
    wb.sell(1, PHONE, 1000)
    assert await news(tools) == [("restock", "wb", 1000)]
    assert await news(tools) == []


async def test_a_return_is_no_news_while_another_shop_has_had_it(start, wb, ozon):
    ozon.sell(1, PHONE, 900)
    tools = await start()
    await tools.call("watch_add", product=QUERY, restock=True)
    wb.sell(1, PHONE, 1000)
    assert await news(tools) == []


@pytest.mark.parametrize("product", ["https://wb.test/1", QUERY])
async def test_a_watch_that_follows_another_city_says_so_at_every_turn(start, wb, product):
    wb.sell(1, PHONE, 800)
    wb.region, tools = "Москва", await start()
    added = await tools.call("watch_add", product=product, target_price=900, city="Тверь")
    checked = await tools.call("watch_list", check=True)
    said = added["warnings"][-1], checked["items"][0]["problem"], checked["events"][0]["offer"]["note"]
    assert [notice_of(each).params for each in said] == [{"region": "Москва", "city": "Тверь"}] * 3


async def test_filters_hold_for_a_link_too(start, wb):
    tools = await start()
    added = await tools.call("watch_add", product=wb.sell(1, PHONE, 800, rating=3.9), target_price=900, min_rating=4.5)
    assert (kinds(added["warnings"]), await news(tools)) == (["watch.filtered"], [])
    wb.sell(1, PHONE, 800, rating=4.6)
    assert await news(tools) == [("target_price", "wb", 800)]


async def test_a_scheduled_check_with_nowhere_to_send_leaves_the_event_for_the_assistant(command, start, wb):
    await command("watch", "add", wb.sell(1, PHONE, 800), "--target-price", 900)
    assert "800 ₽" in (await command("watch", "check", "--quiet"))[1]
    assert await command("watch", "check", "--quiet") == (0, "")
    tools = await start()
    assert kinds((await tools.call("watch_list"))["warnings"]) == ["watch.waiting"]
    assert [await news(tools), await news(tools)] == [[("target_price", "wb", 800)], []]


async def test_an_event_goes_with_its_watch(command, start, wb):
    for number in (1, 2):
        await command("watch", "add", wb.sell(number, PHONE, 800 + number), "--target-price", 900)
    await command("watch", "check", "--quiet")
    await command("watch", "remove", 1)
    assert await news(await start()) == [("target_price", "wb", 802)]


async def test_the_store_holds_no_sentence(start, wb, home):
    tools = await start()
    await tools.call("watch_add", product=wb.sell(1, PHONE, 800, cross_border=True), target_price=900)
    wb.error = BLOCKED
    assert (await tools.call("watch_list", check=True))["items"][0]["problem"].startswith("Refused.")
    [watch] = (await tools.call("watch_list"))["items"]
    assert (kind(watch["problem"]), kind(watch["offer"]["note"])) == ("watch.failed", "from_abroad")
    assert not any(words in (home / "watches.db").read_bytes() for words in (b"Refused", b"customs duty", b"failed"))


async def test_a_store_of_the_first_release_opens_whole(start, wb, ozon, home):
    with closing(sqlite3.connect(home / "watches.db")) as database:
        database.executescript((Path(__file__).parent / "watches_v1.sql").read_text("utf-8"))
    tools = await start()
    _, query, _ = (await tools.call("watch_list"))["items"]
    assert (query["problem"], kind(query["offer"]["note"])) == ("No price from wb.", "from_abroad")
    assert (query["baseline"], query["perks"], query["last_event"][-12:]) == (59_000, ["ozon_card"], "target_price")
    wb.sell(1, PHONE, 800), ozon.sell(2, "Nintendo Switch 2", 45_000), ozon.sell(3, "Видеокарта RTX 5070", 59_000)
    events = (await tools.call("watch_list", check=True))["events"]
    assert [(event["watch"], *event["reasons"]) for event in events] == [
        (2, "target_price"),
        (1, "restock"),
        (3, "restock"),
    ]
    assert kind(events[0]["offer"]["note"]) == "unconfirmed"
