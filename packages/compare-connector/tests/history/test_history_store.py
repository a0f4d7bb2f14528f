import csv
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from compare_connector import SOURCE
from compare_connector.history import store
from compare_connector.history.recorder import Recorder
from mcp_core import Listing, Offer, RynokError
from mcp_core.errors import SettingsError
from mcp_core.runtime import Runtime
from mcp_core.testing import kinds_in

PHONE = "Смартфон Apple iPhone 16 128 ГБ"
WRITER = """
import json, sys, time
from pathlib import Path
from compare_connector.history import store
path, name, batches = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
print("ready", flush=True)
sys.stdin.readline()
database = store.open_for_writing(path)
for batch in range(1, batches + 1):
    items = [f"{name}{n}" for n in range(49)] + ["common"]
    rows = [["wb", item, "RUB", "", "", "ordinary", name, "card", batch, int(time.time())] for item in items]
    store.record(database, json.dumps(rows).encode())
    print(batch, flush=True)
"""


def query(home, statement):
    with closing(sqlite3.connect(home / store.FILE)) as database, database:
        return database.execute(statement).fetchall()


def writer(home, name, batches):
    command = [sys.executable, "-c", WRITER, home / store.FILE, name, str(batches)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def listing(number, rows=100):
    offers = (Offer(source="wb", id=f"{number}-{n}", title=PHONE, url=None, price=100) for n in range(rows))
    return Listing(items=list(offers), region="Москва")


async def test_only_changes_are_kept_with_the_time_last_seen(command, wb, remember, home):
    remember({3: 1000, 2: 1000})
    for price in (1000, 1000, 900.5, 1000):
        await command("history", "show", wb.sell(1, PHONE, price))
    rows = query(home, "SELECT price, days, (last_seen - first_seen) / 86400 FROM prices ORDER BY step")
    assert rows == [(1000, 3, 3), (900.5, 1, 0), (1000, 1, 0)]
    if sys.platform != "win32":
        assert (home / store.FILE).stat().st_mode & 0o077 == 0


async def test_a_single_server_records_too(serve, wb, home):
    wb.sell(1, PHONE, 1000)
    wb.goods["dearer seller"] = wb.goods["1"] | {"price": 1100}
    tools = await serve(wb.source)
    await tools.call("wb_search", query="смартфон", city="спб")
    await tools.runtime.service(Recorder).settle(10)
    assert query(home, "SELECT price, region, origin FROM prices") == [(1000, "Санкт-Петербург", "listing")]


async def test_old_prices_expire_with_their_products(command, wb, remember, home, monkeypatch):
    remember({40: 1100, 20: 1000})
    remember({40: 5}, item="gone")
    monkeypatch.setenv("RYNOK_HISTORY_DAYS", "30")
    await command("history", "show", wb.sell(1, PHONE, 900))
    assert query(home, "SELECT price FROM prices ORDER BY step") == [(1000,), (900,)]
    assert query(home, "SELECT item FROM products") == [("1",)]


async def test_the_switch_stops_recording(command, wb, home, monkeypatch):
    monkeypatch.setenv("RYNOK_HISTORY", "off")
    assert "history.off" in kinds_in((await command("history", "show", wb.sell(1, PHONE, 900)))[1])
    assert not list(home.iterdir())
    monkeypatch.setenv("RYNOK_HISTORY", "perhaps")
    with pytest.raises(SettingsError, match="RYNOK_HISTORY"):
        Runtime([SOURCE])


async def test_the_demo_neither_reads_nor_writes_the_store(wb, remember, home):
    remember({60: 1000, 40: 1200, 20: 1000})
    before, link = {path: path.read_bytes() for path in home.iterdir()}, wb.sell(1, PHONE, 900)
    async with Runtime([SOURCE, wb.source], demo=True) as runtime:

        async def call(tool, **arguments):
            return (await runtime.call(runtime.operation(tool), arguments)).as_dict()

        assert "history" not in await call("compare_prices", query="iphone 16 128")
        history = await call("price_history", product=link)
        assert (len(history["items"]), history["sample_data"]) == (1, True)
        await call("watch_add", product=link, target_price=950)
        assert len((await call("watch_list", check=True))["events"]) == 1
        assert (await call("compare_basket", items=["iphone 16 128"]))["sample_data"]
    assert {path: path.read_bytes() for path in home.iterdir()} == before


async def test_a_store_of_the_first_release_opens_and_migrates(start, ozon, home, monkeypatch):
    with closing(sqlite3.connect(home / store.FILE)) as database:
        database.executescript((Path(__file__).parent / "history_v1.sql").read_text("utf-8"))
    monkeypatch.setattr(store, "MIGRATIONS", [*store.MIGRATIONS, ("CREATE TABLE later (anything)",)])
    found = await (await start()).call("price_history", product=ozon.sell(1, PHONE, 900))
    assert [point["price"] for point in found["items"]] == [1000, 900]
    assert query(home, "PRAGMA user_version") == [(len(store.MIGRATIONS),)]
    assert query(home, "SELECT * FROM later") == []


@pytest.mark.parametrize("cause", ["newer Rynok", "not a database"])
async def test_an_unusable_store_is_left_alone_and_comparison_works(start, command, wb, home, tmp_path, cause):
    if cause == "newer Rynok":
        query(home, "PRAGMA user_version = 99")
    else:
        (home / store.FILE).write_text("something else " * 100)
    before, link, tools = (home / store.FILE).read_bytes(), wb.sell(1, PHONE, 900), await start()
    found = await tools.call("compare_prices", query="iphone 16 128")
    assert found["cheapest"]["price"] == 900
    assert cause in found["warnings"][0]
    assert cause in (await tools.call("price_history", product=link))["warnings"][-1]
    with pytest.raises(OSError, match=cause):
        await command("history", "export", tmp_path / "all.csv")
    assert (home / store.FILE).read_bytes() == before


async def test_a_full_disk_warns_and_recording_resumes(start, wb, remember, home, monkeypatch, caplog):
    remember({1: 1000})
    connect, room = sqlite3.connect, [1]

    def cramped(*args, **kwargs):
        database = connect(*args, **kwargs)
        database.execute(f"PRAGMA max_page_count = {room[0]}")  # SQLite's own SQLITE_FULL
        return database

    monkeypatch.setattr(sqlite3, "connect", cramped)
    for number in range(1, 100):
        wb.sell(number, PHONE, 900 + number)
    tools = await start()
    recorder = tools.runtime.service(Recorder)
    await tools.call("wb_search", query="смартфон")
    await recorder.settle(10)
    assert "disk is full" in caplog.text
    found = await tools.call("compare_prices", query="iphone 16 128")
    assert (found["cheapest"]["price"], "disk is full" in found["warnings"][0]) == (901, True)
    assert query(home, "SELECT price FROM prices WHERE step = 0 AND origin = 'card' AND product = 1") == [(1000,)]
    room[0] = 10_000
    for _ in range(2):  # the limit stays with a connection that is still open
        await tools.call("wb_search", query="смартфон")
        await recorder.settle(10)
    assert query(home, "SELECT count(*) FROM products") == [(99,)]


async def test_a_locked_store_blocks_nothing_and_the_queue_is_bounded(remember, home):
    remember({1: 1000})
    async with Runtime([SOURCE]) as runtime:
        recorder = runtime.service(Recorder)
        with closing(sqlite3.connect(home / store.FILE, isolation_level=None)) as rival:
            rival.execute("BEGIN IMMEDIATE")
            started = time.monotonic()
            for number in range(200):
                recorder.saw(listing(number))
            assert time.monotonic() - started < 10
            assert recorder.problem.params["cause"].kind == "history.slow"
        await recorder.settle(10)
    assert 5000 < query(home, "SELECT count(*) FROM prices")[0][0] < 15_000


def test_four_processes_write_at_once(home):
    writers = [writer(home, name, 40) for name in "abcd"]
    assert [process.stdout.readline() for process in writers] == ["ready\n"] * 4
    for process in writers:
        print(file=process.stdin, flush=True)
    for process in writers:
        assert process.communicate(timeout=60)[0].split()[-1] == "40"
    assert query(home, "SELECT count(*), count(DISTINCT product) FROM prices") == [(4 * 40 * 50, 4 * 49 + 1)]


def test_a_killed_writer_loses_nothing_that_was_committed(home, remember):
    with writer(home, "a", 10**6) as process:
        print(file=process.stdin, flush=True)
        while process.stdout.readline() not in ("30\n", ""):
            pass
        process.kill()
        committed = 30 + len(process.stdout.readlines())
    assert query(home, "PRAGMA integrity_check") == [("ok",)]
    assert query(home, "SELECT count(*) FROM prices")[0][0] in (committed * 50, (committed + 1) * 50)
    remember({0: 7}, item="after")
    assert query(home, "SELECT count(*) FROM products") == [(51,)]


async def test_export_gives_everything_and_no_formula(command, wb, remember, home, tmp_path, monkeypatch):
    remember({9: 1000}, region="Казань")
    await command("history", "show", wb.sell(1, "=1+1; «чай»", 900.5), "--json")
    monkeypatch.setenv("RYNOK_HISTORY", "off")
    assert "Wrote 2 prices" in (await command("history", "export", tmp_path / "all.csv"))[1]
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["title"], row["region"], row["price"]) for row in csv.DictReader(file, delimiter=";")]
    assert rows == [("'=1+1; «чай»", "Казань", "1000"), ("'=1+1; «чай»", "Москва", "900,5")]
    with pytest.raises(RynokError, check=lambda error: error.message.kind == "own_file"):
        await command("history", "export", home / store.FILE)
    for path in (tmp_path, tmp_path / "absent" / "all.csv"):
        with pytest.raises(RynokError, check=lambda error: error.message.kind.startswith("file.")):
            await command("history", "export", path)
