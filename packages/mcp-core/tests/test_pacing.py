import asyncio
import sqlite3
import sys
import time
from contextlib import closing
from itertools import pairwise
from types import SimpleNamespace

import pytest
from toy_shop import goods, toy_shop

from mcp_core import RynokError
from mcp_core.state.databases import NewerSchema, open_database
from mcp_core.state.shared import SharedState
from mcp_core.transport import pacing
from mcp_core.transport.pacing import Pacer


async def turns(pacers, source, gap, each=1):
    async def take(pacer):
        await pacer.wait_turn(source, "lane", gap, lambda: 10)
        return time.monotonic()

    return sorted(await asyncio.gather(*(take(pacer) for pacer in pacers for _ in range(each))))


async def test_servers_share_one_gap(tmp_path):
    times = await turns([Pacer(SharedState(tmp_path)) for _ in range(3)], toy_shop(), 0.1, each=2)
    assert times[-1] - times[0] > 0.45


async def test_a_burst_goes_at_once_and_the_rest_waits(tmp_path):
    source, pacer = toy_shop(burst=3, queue=False), Pacer(SharedState(tmp_path))
    await turns([pacer], source, 60, each=3)
    with pytest.raises(RynokError) as raised:
        await turns([pacer], source, 60)
    assert (raised.value.code, round(raised.value.retry_after, -1)) == ("rate_limited", 60)


async def test_requests_keep_the_gap_and_a_turn_past_the_deadline_fails_at_once(serve, web, monkeypatch):
    web.on("/search", goods(1))
    tools = await serve(toy_shop(gap=0.3), transport=None)
    await tools.call("toy_search", query="opens the connection")
    await asyncio.gather(*(tools.call("toy_search", query=f"tea {n}") for n in range(3)))
    assert min(later.at - sooner.at for sooner, later in pairwise(web.visits[1:])) > 0.15

    monkeypatch.setenv("TOY_MIN_GAP", "100")
    tools = await serve(toy_shop(gap=0.3), transport=None)
    await tools.call("toy_search", query="first")
    assert (await tools.error("toy_search", query="second"))["reason"] == "queued"


@pytest.mark.parametrize("damage", [b"not a database" * 100, b""])
async def test_a_damaged_file_is_replaced_and_shared_again(tmp_path, damage):
    source, pacer = toy_shop(), Pacer(SharedState(tmp_path))
    await pacer.check(source, "lane")
    (tmp_path / "pacing.db").write_bytes(damage)
    await pacer.pause(source, RynokError("rate_limited", "Slow down.", retry_after=60))
    with pytest.raises(RynokError, check=lambda error: error.code == "rate_limited"):
        await Pacer(SharedState(tmp_path)).check(source, "lane")


async def test_an_unusable_home_leaves_pacing_to_the_process(serve, sites, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("RYNOK_HOME", str(tmp_path / "file" / "home"))
    sites.on("/search", goods(1), "<title>Go away</title>", goods(1))
    tools = await serve(toy_shop())
    await tools.call("toy_search", query="tea")
    for query in ("coffee", "cocoa"):
        assert (await tools.error("toy_search", query=query))["reason"] == "blocked"


async def test_a_lock_held_for_a_moment_is_waited_for(tmp_path):
    source, pacer = toy_shop(), Pacer(SharedState(tmp_path))
    await pacer.pause(source, RynokError("rate_limited", "Slow down.", retry_after=60))
    with closing(sqlite3.connect(tmp_path / "pacing.db")) as other:
        other.execute("BEGIN EXCLUSIVE")
        asyncio.get_running_loop().call_later(0.1, other.rollback)
        with pytest.raises(RynokError, check=lambda error: error.code == "rate_limited"):
            await pacer.check(source, "lane")


def test_a_store_is_private_migrates_and_refuses_a_newer_schema(tmp_path):
    path, first = tmp_path / "home" / "store.db", [("CREATE TABLE t (a)", "INSERT INTO t VALUES (1)")]
    open_database(path, first).close()
    with closing(open_database(path, [*first, ("ALTER TABLE t ADD b DEFAULT 2",)])) as database:
        assert database.execute("SELECT * FROM t").fetchall() == [(1, 2)]
    with pytest.raises(NewerSchema):
        open_database(path, first)
    if sys.platform != "win32":
        assert [oct(place.stat().st_mode)[-3:] for place in (path.parent, path)] == ["700", "600"]


async def paused_for(folder):
    with pytest.raises(RynokError) as raised:
        await Pacer(SharedState(folder)).check(toy_shop(), "lane")
    return raised.value.retry_after


async def test_an_error_that_is_no_damage_leaves_the_file_and_its_pauses(tmp_path):
    state = SharedState(tmp_path)
    await Pacer(state).pause(toy_shop(), RynokError("rate_limited", "Slow down.", retry_after=60))
    with pytest.raises(sqlite3.OperationalError):
        await state.change(lambda database: database.execute("SELECT * FROM nowhere"))
    state.close()
    assert 50 < await paused_for(tmp_path) <= 60
    assert b"Slow down" not in (tmp_path / "pacing.db").read_bytes()


@pytest.mark.parametrize(
    ("clock", "uptime", "left"),
    [(-3 * 3600, 1020, 40), (20, 1000, 40), (-3 * 3600, 45, 15), (-3 * 3600, 1061, None), (61, 1000, None)],
    ids=["clock set back", "asleep", "set back and rebooted", "over despite the clock", "over while asleep"],
)
async def test_a_pause_never_outlasts_its_length(tmp_path, monkeypatch, clock, uptime, left):
    def set_clocks(wall, monotonic):
        monkeypatch.setattr(pacing, "time", SimpleNamespace(time=lambda: 10**9 + wall, monotonic=lambda: monotonic))

    pacer = Pacer(SharedState(tmp_path))
    set_clocks(0, 1000)
    await pacer.pause(toy_shop(), RynokError("transport_down", "Refused.", retry_after=60))
    set_clocks(clock, uptime)
    assert await paused_for(tmp_path) == left if left else not await pacer.resume(toy_shop())
