"""Nothing is deleted by a process that lacks the setting, or by a wrong clock."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from compare_connector.history import store

PHONE = "Смартфон Apple iPhone 16 128 ГБ"


@pytest.fixture
def on_day(command, wb, home, monkeypatch):
    """Looks a product up with the clock that many days ahead, and gives all the prices that are kept."""
    now = time.time

    async def look_up(day, price, **settings):
        with monkeypatch.context() as then:
            then.setattr(time, "time", lambda: now() + day * store.DAY)
            for name, value in settings.items():
                then.setenv(name, value)
            await command("history", "show", wb.sell(1, PHONE, price))
        with closing(sqlite3.connect(home / store.FILE)) as database:
            return [price for (price,) in database.execute("SELECT price FROM prices ORDER BY price")]

    return look_up


async def test_a_long_retention_outlives_commands_without_the_setting(on_day):
    await on_day(-900, 1, RYNOK_HISTORY_DAYS="3650")
    for day in range(-10, 1):
        kept = await on_day(day, 2)
    assert kept == [1, 2]
    assert await on_day(0, 2, RYNOK_HISTORY_DAYS="30") == [2]


@pytest.mark.parametrize("settings", [{}, {"RYNOK_HISTORY_DAYS": "30"}])
async def test_a_clock_that_jumps_deletes_nothing_and_shows_nothing_from_the_future(on_day, start, wb, settings):
    for day in range(-10, 0):
        await on_day(day, 1, **settings)
    for hours in range(20):
        assert await on_day(400 + hours / 24, 2, **settings) == [1, 2]
    found = await (await start()).call("price_history", product=wb.sell(1, PHONE, 3))
    assert [point["price"] for point in found["items"]] == [1, 3]


async def test_old_prices_go_once_the_date_has_held_for_a_week_of_use(on_day):
    await on_day(-400, 1)
    assert [await on_day(day, 2) for day in range(-6, 1)] == [[1, 2]] * 6 + [[2]]


async def test_a_store_of_the_first_release_is_kept_for_the_longest_time_until_told_otherwise(on_day, home):
    with closing(sqlite3.connect(home / store.FILE)) as database:
        database.executescript((Path(__file__).parent / "history_v1.sql").read_text("utf-8"))
    for day in range(800, 810):
        kept = await on_day(day, 2)
    assert kept == [2, 1000]


async def test_one_sizes_prices_are_a_series_of_their_own(start, wb, remember):
    remember({30: 2900})
    wb.series, tools = [(time.strftime("%Y-%m-%d"), 3000)], await start()
    found = await tools.call("price_history", product=wb.sell(1, PHONE, 5200, chosen={"id": "7", "title": "L"}))
    assert [point["price"] for point in found["items"]] == [5200]
    assert 5200 not in [
        point["price"] for point in (await tools.call("price_history", product=wb.sell(1, PHONE, 2900)))["items"]
    ]
