"""Gaps between actions, fair turns, and work that outlasts its call."""

import asyncio

import pytest
from fake_clock import SlowSites, now, on_fake_clock
from toy_shop import toy_shop

from mcp_core import Fetch, Reason, RynokError
from mcp_core.runtime import Runtime
from mcp_core.runtime.call import Caller
from mcp_core.runtime.errands import MOST_LEFT, Errand, side_by_side
from mcp_core.transport.fair_lock import FairLock, Ticket
from mcp_core.transport.scripted import Reply

SOURCE = toy_shop(gap=3)


async def ask(call, path, **options):
    await Fetch(SOURCE, call).get(f"https://shop.test/{path}", **options)


async def page_and_prices(call, *, page=True):
    fetch = Fetch(SOURCE, call)
    async with fetch.action():
        if page:
            await fetch.get("https://shop.test/page")
        await fetch.get("https://shop.test/prices", follow_up=True)


def times(sites):
    return [(each.path, round(each.at, 1)) for each in sites.sent]


@on_fake_clock
async def test_the_gap_lies_between_actions_and_nothing_comes_inside_one():
    async with Runtime([SOURCE], transport=(sites := SlowSites(1))) as runtime:
        await asyncio.gather(*(page_and_prices(runtime.begin(), page=page) for page in (True, True, False)))
    assert times(sites) == [("page", 0), ("prices", 1), ("page", 4), ("prices", 5), ("prices", 8)]


@on_fake_clock
async def test_a_retry_and_a_follow_up_outside_an_action_wait_for_the_gap():
    async with Runtime([SOURCE], transport=(sites := SlowSites(1))) as runtime:
        sites.on("/prices", Reply(status=503), {})
        await page_and_prices(call := runtime.begin())
        await ask(call, "alone", follow_up=True)
    assert times(sites) == [("page", 0), ("prices", 1), ("prices", 4), ("alone", 7)]


@on_fake_clock
async def test_a_short_call_alternates_with_a_long_job_which_serves_its_earliest_part_first():
    async def twice(call, name):
        await ask(call, name)
        await ask(call, name)

    async with Runtime([SOURCE], transport=(sites := SlowSites(1))) as runtime:
        long = asyncio.create_task(side_by_side(runtime.begin(), "abcd", twice))
        await asyncio.sleep(0.5)
        await twice(runtime.begin(), "X")
        await long
    assert "".join(sites.paths("toy")) == "aXaXbcbcdd"


@on_fake_clock
async def test_a_waiter_that_is_cancelled_as_its_turn_comes_passes_it_on():
    lock = FairLock()
    await lock.acquire(Ticket())
    early, unlucky, last = (asyncio.create_task(lock.acquire(Ticket())) for _ in range(3))
    await asyncio.sleep(1)
    early.cancel()
    lock.release()
    unlucky.cancel()
    assert await last is True


@pytest.mark.parametrize(
    ("lenient", "seconds", "outcome"), [(True, 2, None), (True, 0.5, "late"), (False, 2, "queued")]
)
@on_fake_clock
async def test_time_in_our_queue_is_not_blamed_on_the_site(lenient, seconds, outcome):
    async def hurried(call):
        try:
            async with call.child(lenient=lenient).deadline(seconds, "Toy") as inner:
                return await ask(inner, "last")
        except RynokError as error:
            assert (error.reason is Reason.QUEUED) == (outcome == "queued")
            return error.message.kind

    async with Runtime([SOURCE], transport=SlowSites(1)) as runtime:
        ahead = [ask(runtime.begin(), "ahead") for _ in range(5)]
        assert (await asyncio.gather(*ahead, hurried(runtime.begin())))[-1] == outcome


class Counting(Errand):
    kept_for, count = 60, 0

    async def run(self):
        for self.count in range(1, 101):
            await asyncio.sleep(1)


async def attend(runtime, key="same", key_id=None, seconds=10.5):
    async with runtime.begin(Caller(key_id=key_id)).deadline(seconds + 1, "Toy") as call:
        return await runtime.errands.attend(call, key, lambda: Counting(call), spare=1)


@on_fake_clock
async def test_an_errand_goes_on_for_its_own_key_for_a_while():
    async with Runtime([SOURCE]) as runtime:
        first = await attend(runtime)
        assert (await attend(runtime, key_id="another")).count == 11
        assert (await attend(runtime), first.count) == (first, 32)
        await asyncio.sleep(61)
        assert (first.task.cancelled(), first.count) == (True, 92)


@on_fake_clock
async def test_an_errand_ends_with_its_last_callers_cancellation_or_with_the_server():
    async with Runtime([SOURCE]) as runtime:
        cancelled = await attend(runtime)
        one, other = (asyncio.create_task(attend(runtime)) for _ in range(2))
        for caller, stopped in ((one, False), (other, True)):
            await asyncio.sleep(1)
            caller.cancel()
            await asyncio.sleep(1)
            assert cancelled.task.cancelled() == stopped
        left, closing = await attend(runtime), now()
    assert (left.task.cancelled(), now()) == (True, closing)


@on_fake_clock
async def test_only_so_many_errands_go_on_unattended():
    async with Runtime([SOURCE]) as runtime:
        errands = [await attend(runtime, key, seconds=1) for key in range(MOST_LEFT + 2)]
        await asyncio.sleep(1)
        assert [errand.task.cancelled() for errand in errands] == [True] * 2 + [False] * MOST_LEFT
