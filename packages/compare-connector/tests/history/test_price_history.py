import json
import time
from datetime import datetime, timedelta

import pytest

from compare_connector import SOURCE
from mcp_core import RynokError
from mcp_core.parsing import MOSCOW
from mcp_core.testing import kind, kinds_in, notice_of

PHONE = "Смартфон Apple iPhone 16 128 ГБ"
BLOCKED = RynokError("transport_down", "Refused.", reason="blocked")
PAST = {60: 1000, 50: 1000, 40: 1200, 30: 800, 20: 1000, 10: 1000}


def ago(days):
    return (datetime.now(MOSCOW) - timedelta(days=days)).date().isoformat()


def points(history):
    return [(point["price"], point["origin"]) for point in history["items"]]


@pytest.mark.parametrize(
    ("price", "verdict"), [(790, "lowest"), (800, "lowest"), (900, "low"), (1030, "usual"), (1100, "high")]
)
async def test_todays_price_is_judged_against_the_past(start, wb, remember, price, verdict):
    remember(PAST)
    found = await (await start()).call("price_history", product=wb.sell(1, PHONE, price))
    expected = {"verdict": verdict, "lowest": min(800, price), "usual": 1000, "highest": 1200, "since": ago(60)}
    assert found["history"] == expected
    assert found["items"][0] == {"date": ago(60), "until": ago(50), "price": 1000, "origin": "rynok_card"}
    assert found["items"][-1] == {"date": ago(0), "price": price, "origin": "rynok_card"}


async def test_a_price_that_never_moved_is_usual_and_one_point(start, wb, remember):
    remember({30: 1000, 20: 1000, 10: 1000})
    found = await (await start()).call("price_history", product=wb.sell(1, PHONE, 1000))
    assert found["history"]["verdict"] == "usual"
    assert found["items"] == [{"date": ago(30), "until": ago(0), "price": 1000, "origin": "rynok_card"}]


@pytest.mark.parametrize("past", [{}, {90: 1000, 30: 1100}, {5: 1000, 4: 1100, 3: 1000, 2: 1100}])
async def test_with_too_little_data_it_says_so(start, wb, remember, past):
    remember(past)
    found = await (await start()).call("price_history", product=wb.sell(1, PHONE, 500, old_price=5000))
    assert found["history"] == {"verdict": "too_little_data"}
    assert kind(found["warnings"][0]) == "history.too_little"


@pytest.mark.parametrize(("old_price", "seen"), [(1200, True), (2500, False), (None, None)])
async def test_the_struck_out_price_is_checked(start, wb, remember, old_price, seen):
    remember(PAST)
    found = await (await start()).call("price_history", product=wb.sell(1, PHONE, 900, old_price=old_price))
    assert found["history"].get("old_price_seen") is seen


async def test_the_sites_series_is_merged_and_each_point_names_its_origin(start, wb, remember, era):
    wb.series = [(ago(400), 300), (ago(35), 1000), (ago(28), 1000), (ago(14), 950)]
    remember({20: 990}, origin="listing")
    wb.sell(1, PHONE, 900)
    found = await (await start(mode=era)).call("price_history", product=1, source="WB")
    site = "wb_history"
    assert points(found) == [(1000, site), (1000, site), (990, "rynok_listing"), (950, site), (900, "rynok_card")]
    assert found["history"]["verdict"] == "lowest"
    assert kind(found["warnings"][0]) == "history.site_points"


async def test_regions_are_kept_apart_and_named(start, wb, remember):
    remember(PAST, region="Казань")
    tools, link = await start(), wb.sell(1, PHONE, 700)
    here = await tools.call("price_history", product=link)
    assert (here["region"], here["history"]["verdict"], len(here["items"])) == ("Москва", "too_little_data", 1)
    assert notice_of(here["warnings"][1]).params == {"names": ("Казань",)}
    assert (await tools.call("price_history", product=link, city="kazan"))["history"]["verdict"] == "lowest"


async def test_a_rows_conditional_price_is_never_the_price(start, ozon, command, tmp_path):
    link = ozon.sell(1, PHONE, 1000, conditional_price=900, price_condition="card")
    ozon.in_rows["1"] = {"price": None}
    tools = await start()
    for _ in range(3):
        await tools.call("compare_prices", query="iphone 16 128")
    assert points(await tools.call("price_history", product=link)) == [(1000, "rynok_card")]
    await command("history", "export", tmp_path / "all.csv")
    rows = [line.split(";")[5:8] for line in (tmp_path / "all.csv").read_text("utf-8-sig").splitlines()[1:]]
    assert sorted(rows) == [["card", "card", "900"], ["card", "listing", "900"], ["ordinary", "card", "1000"]]


async def test_a_stale_search_row_yields_to_its_card(start, wb):
    link, wb.in_rows["1"] = wb.sell(1, PHONE, 1000), {"price": 950}
    tools = await start()
    for _ in range(2):
        await tools.call("compare_prices", query="iphone 16 128")
    assert points(await tools.call("price_history", product=link)) == [(1000, "rynok_card")]


async def test_the_last_price_of_sold_out_goods_is_not_a_bargain(start, wb, remember):
    remember(PAST)
    found = await (await start()).call("price_history", product=wb.sell(1, PHONE, 100, in_stock=False))
    assert (found["history"]["verdict"], found["history"]["lowest"]) == ("no_price_today", 800)


async def test_a_blocked_site_still_has_a_past(start, ozon, remember):
    remember(PAST, source="ozon")
    ozon.error, tools = BLOCKED, await start()
    found = await tools.call("price_history", product="https://ozon.test/1?from=share")
    assert (found["history"]["verdict"], found["title"], found["region"]) == ("no_price_today", "As it was", "Москва")
    assert "price" not in found
    assert kinds_in(found["warnings"][0]) >= {"history.no_price", "next.connection"}
    assert (await tools.error("price_history", product="https://ozon.test/2"))["reason"] == "blocked"


@pytest.mark.parametrize("given", [{"product": "1"}, {"product": "1", "source": "x"}, {"product": "https://a.test/1"}])
async def test_a_product_without_a_known_shop_is_refused(start, wb, given):
    assert (await (await start()).error("price_history", **given))["code"] == "bad_request"
    assert not wb.asked


async def test_with_one_shop_an_id_is_enough(serve, wb):
    wb.sell(1, PHONE, 900)
    assert (await (await serve(SOURCE, wb.source)).call("price_history", product="1"))["price"] == 900


async def test_a_long_history_is_cut_but_judged_whole(start, wb, remember):
    remember({170: 500} | {days: 1000 + days for days in range(1, 150)})
    found = await (await start()).call("price_history", product=wb.sell(1, PHONE, 900))
    assert (len(found["items"]), found["history"]["lowest"]) == (80, 500)
    assert notice_of(found["warnings"][0]).params == {"most": 80, "all": 151}


async def test_a_comparison_judges_its_winner_within_its_byte_budget(start, wb):
    for number in range(1, 30):
        photo = f"https://wb.test/{'photo' * 20}"
        wb.sell(number, f"{PHONE} {'отличный ' * 12}", 790 + number, old_price=3000, image=photo, seller="Ромашка" * 5)
    tools = await start()
    assert "history" not in await tools.call("compare_prices", query="iphone 16 128")
    wb.series = [(ago(days), 1000) for days in (21, 14, 7)]
    found = await tools.call("compare_prices", query="iphone 16 128")
    assert (found["history"]["verdict"], found["history"]["old_price_seen"]) == ("lowest", False)
    assert len(json.dumps(found, ensure_ascii=False, separators=(",", ":")).encode()) < 8000


async def test_a_slow_history_does_not_hold_the_comparison_up(start, wb, remember):
    remember(PAST)
    wb.sell(1, PHONE, 1300)
    wb.series_delay, tools, started = 30, await start(), time.monotonic()
    assert (await tools.call("compare_prices", query="iphone 16 128"))["history"]["verdict"] == "high"
    assert time.monotonic() - started < 5


async def test_the_commands_show_the_judgement(command, wb, remember):
    remember(PAST)
    link = wb.sell(1, f"{PHONE} [red]\x1b[2J", 790, old_price=2500)
    for words in (("history", "show", link), ("compare", "iphone 16 128")):
        code, output = await command(*words)
        assert (code, "\x1b" in output, "[red]" in output) == (0, False, True)
        assert f"The lowest price seen. Since {ago(60)}: from 790 ₽ to 1 200 ₽, usually 1 000 ₽." in output
        assert "The struck-out 2 500 ₽ was never seen" in output
    assert json.loads((await command("history", "show", link, "--json"))[1])["price"] == 790


async def test_days_before_the_window_do_not_count(start, wb, remember):
    remember({days: 2000 if days > 25 else 1000 for days in range(1, 171)})
    found = await (await start()).call("price_history", product=wb.sell(1, PHONE, 1000), days=30)
    assert found["history"] == {"verdict": "usual", "lowest": 1000, "usual": 1000, "highest": 2000, "since": ago(30)}
    assert (found["items"][0]["date"], found["items"][0]["until"]) == (ago(30), ago(26))


async def test_sightings_before_the_window_are_no_evidence(start, wb, remember):
    remember({170: 2000, 160: 2000, 150: 2000, 5: 2000})
    found = await (await start()).call("price_history", product=wb.sell(1, PHONE, 1000), days=30)
    assert (found["history"]["verdict"], found["items"][0]["date"]) == ("too_little_data", ago(5))
