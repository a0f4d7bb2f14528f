"""reports_v1.sql is format 1 as it was released. It never changes, and every later format must open it whole."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from report_connector import store


@pytest.fixture
def old_store(tools):
    path = tools.runtime.settings.state_folder / store.FILE
    with closing(sqlite3.connect(path)) as database:
        database.executescript(Path(__file__).with_name("reports_v1.sql").read_text("utf-8"))
    return path


def version(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


@pytest.mark.parametrize("later_formats", [[], [("ALTER TABLE saved ADD COLUMN note TEXT",)]])
async def test_format_1_opens_whole(old_store, tools, wb, read, monkeypatch, later_formats):
    monkeypatch.setattr(store, "MIGRATIONS", [*store.MIGRATIONS, *later_formats])
    wb.sell(1, 900)
    wb.rank("кружка", 10, {3: 1})
    wb.shop = [1]
    names = [each["name"] for each in (await tools.call("report_saved"))["items"]]
    books = {name: read(await tools.call("report_saved", run=name)) for name in names}
    assert names == ["Позиции", "Цены", "Сосед", "Отзывы", "Ниша"]
    assert books["Позиции"]["Positions"][0]["Places gained"] == 4
    assert books["Цены"]["Prices"][0].items() >= {"Price change": -100, "Recommended price": 950}.items()
    assert [row["Since the last run"] for row in books["Сосед"]["Changes"]] == ["Gone", "Repriced"]
    assert version(old_store) == len(store.MIGRATIONS)


async def test_a_newer_format_is_left_alone(old_store, tools):
    with closing(sqlite3.connect(old_store)) as database:
        database.execute("PRAGMA user_version = 99")
    before = old_store.read_bytes()
    assert (await tools.error("report_saved"))["reason"] == "storage"
    assert old_store.read_bytes() == before


async def test_the_store_does_not_grow_with_every_run(tools, wb):
    wb.shop = [1, 2]
    for _ in range(5):
        await tools.call("report_assortment", seller=5, source="wb")
    with closing(sqlite3.connect(tools.runtime.settings.state_folder / store.FILE)) as database:
        rows = [database.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in ("answers", "readings")]
    assert rows == [1, 2]
