import sqlite3
from contextlib import closing

import pytest
from toy_shop import goods, toy_shop

from mcp_core import Fetch, Listing, Offer, Page, Source, listing
from mcp_core.testing import kinds


def ids(found):
    return [int(offer["id"]) for offer in found["items"]]


@pytest.fixture
def elsewhere(serve, monkeypatch, tmp_path):
    """A server that shares no state with the earlier ones."""

    def start(source):
        monkeypatch.setenv("RYNOK_HOME", str(tmp_path))
        return serve(source)

    return start


def shop_with_long_tokens():
    source = Source(name="toy", title="Toy shop")

    @source.operation()
    async def search(fetch: Fetch, limit: int, cursor: str | None = None) -> Listing:
        """Search."""

        async def read(token):
            number = int(token.lstrip("ж"))
            rows = [Offer(source="toy", id=str(2 * number + n), title=None, url=None, price=1) for n in (0, 1)]
            return Page(rows, "ж" * 300 + str(number + 1))

        return await listing(fetch, read, first="0", limit=limit, cursor=cursor)

    return source


async def test_another_server_goes_on_from_a_short_cursor_though_the_page_was_reshuffled(serve, sites):
    sites.on("page=1", goods(*range(100), more=True), goods(*reversed(range(100)), more=True))
    sites.on("page=2", goods(99, 3, 100))
    first = await (await serve(toy_shop())).call("toy_search", query="tea", limit=98)
    assert len(first["next_cursor"]) < 80
    rest = await (await serve(toy_shop())).call("toy_search", query="tea", cursor=first["next_cursor"])
    assert (ids(rest), rest["warnings"]) == ([99, 98, 100], [])


@pytest.mark.parametrize(
    ("page", "rows", "warnings"), [((2, 1, 3, 4), [3, 4], []), ((1, 3, 2, 4), [1, 3, 2, 4], ["rows_may_repeat"])]
)
async def test_without_its_bookmark_a_cursor_never_skips_a_row(serve, elsewhere, sites, page, rows, warnings):
    sites.on("page=1", goods(1, 2, 3, 4), goods(*page))
    first = await (await serve(toy_shop())).call("toy_search", query="tea", limit=2)
    rest = await (await elsewhere(toy_shop())).call("toy_search", query="tea", cursor=first["next_cursor"])
    assert (ids(rest), kinds(rest["warnings"])) == (rows, warnings)


async def test_a_long_token_stays_out_of_the_cursor_and_is_found_again(serve, elsewhere):
    tools, cursors = await serve(shop_with_long_tokens()), [None]
    for start in range(0, 25, 5):
        found = await tools.call("toy_search", limit=5, cursor=cursors[-1])
        assert ids(found) == list(range(start, start + 5))
        cursors.append(found["next_cursor"])
    assert max(map(len, cursors[1:])) < 80
    other = await elsewhere(shop_with_long_tokens())
    assert ids(await other.call("toy_search", limit=2, cursor=cursors[1])) == [5, 6]
    assert (await other.error("toy_search", limit=2, cursor=cursors[-1]))["code"] == "bad_request"


async def test_a_miscopied_cursor_is_refused(serve, sites):
    sites.on("/search", goods(1, 2))
    tools = await serve(toy_shop())
    cursor = (await tools.call("toy_search", query="tea", limit=1))["next_cursor"]
    for wrong in (cursor[:-3], cursor[:9] + cursor[10:], cursor.swapcase(), "курсор", "A"):
        assert (await tools.error("toy_search", query="tea", cursor=wrong))["code"] == "bad_request"


async def test_only_the_newest_bookmarks_are_kept(serve, sites, monkeypatch):
    monkeypatch.setattr("mcp_core.transport.cursors.MOST_BOOKMARKS", 3)
    sites.on("/search", goods(*range(10)))
    tools = await serve(toy_shop())
    for limit in range(1, 7):
        await tools.call("toy_search", query="tea", limit=limit)
    with closing(sqlite3.connect(tools.runtime.settings.state_folder / "pacing.db")) as database:
        assert [len(marks) for [marks] in database.execute("SELECT marks FROM bookmarks")] == [16, 20, 24]
