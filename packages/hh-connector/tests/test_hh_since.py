from datetime import datetime, timedelta

import pytest

from mcp_core.testing import kind, kinds

NOON = datetime.fromisoformat("2026-05-04T12:00:00+03:00")


@pytest.fixture
def board(sites, samples):
    """`board(1, 61)` publishes vacancies at these seconds after noon. Times are rounded, and the bound is open."""
    published = []

    def answer(request):
        start = float("-inf")
        if asked := request.params.get("date_from"):
            start = round((datetime.fromisoformat(asked) - NOON).total_seconds() / 300) * 300
        newest_first = request.params["order_by"] == "publication_time"
        listed = sorted((second for second in published if second > start), reverse=newest_first)
        return samples.page(list(map(job, listed)), request)

    def job(second):
        return samples.job(second, published_at=f"{NOON + timedelta(seconds=second):%Y-%m-%dT%H:%M:%S%z}")

    sites.on(r"/vacancies\?", answer)
    return lambda *seconds: published.extend(seconds)


@pytest.fixture
async def search(hh):
    tools = await hh(cache_ttl=0)
    return lambda **arguments: tools.call("hh_vacancy_search", **arguments)


def ids(found):
    return [int(row["id"]) for row in found["items"]]


async def test_searches_in_a_row_have_no_repeats_and_no_gaps(search, board):
    board(-500, 100)
    found = await search()
    for batch in [(101, 149), (150, 151, 299), (300,), (), (301, 86_400)]:
        board(*batch)
        found = await search(since=found["next_since"])
        assert (ids(found), found["total"]) == (sorted(batch, reverse=True), len(batch))


@pytest.mark.parametrize("sort", ["relevance", "salary"])
@pytest.mark.parametrize("limit", [20, 50])
async def test_what_appears_during_paging_comes_exactly_once(search, board, monkeypatch, sort, limit):
    monkeypatch.setattr("hh_connector.market.window.time", type("Clock", (), {"time": lambda: NOON.timestamp() + 120}))
    board(*range(120))
    found, seen, late = {"next_cursor": ""}, [], 1000
    while "next_cursor" in found:
        found = await search(since=NOON.isoformat(), sort=sort, limit=limit, cursor=found["next_cursor"])
        seen += ids(found)
        board(late := late + 1)
    seen += ids(await search(since=found["next_since"]))
    assert sorted(seen) == [*range(120), *range(1001, late + 1)]


@pytest.mark.parametrize("since", ["2026-05-04T09:02:40Z", "2026-05-04T19:02:40+1000", "2026-05-04 12:02:40"])
async def test_a_time_is_read_in_its_zone_or_else_moscows(search, board, since):
    board(159, 160)
    found = await search(since=since)
    assert (ids(found), found["filters"]) == ([160], {"since": "2026-05-04T12:02:40+03:00"})


async def test_a_first_search_that_may_not_show_the_newest_ends_at_the_clock(search, board):
    board(*range(60))
    before = datetime.now().astimezone().replace(microsecond=0)
    assert datetime.fromisoformat((await search())["next_since"]) >= before


async def test_more_than_can_be_read_gives_no_next_since(search, board):
    board(*range(2001))
    found = await search(since="2026-05-04")
    assert (found.get("next_since"), kinds(found["warnings"])) == (None, ["hh.too_many_new"])


async def test_a_time_to_come_is_pointed_out(search, board):
    assert kinds((await search(since="2999-01-01"))["warnings"]) == ["hh.future"]


@pytest.mark.parametrize(
    "arguments",
    [{"since": "вчера"}, {"since": "04.05.2026"}, {"since": "0001-01-01"}, {"since": "2026-05-04", "days": 1}],
)
async def test_a_bad_time_is_refused_unsent(hh, sites, arguments):
    error = await (await hh()).error("hh_vacancy_search", **arguments)
    assert (error["code"], error["message"].split(":")[0], sites.requests) == ("bad_request", "since", [])


async def test_a_vacancy_without_a_time_is_not_dropped_in_silence(hh, samples, listed):
    listed([samples.job(1, published_at=None)])
    assert kind((await (await hh()).error("hh_vacancy_search", since="2026-05-04"))["message"]) == "hh.drift.times"
