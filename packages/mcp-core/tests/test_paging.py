import asyncio
import os
from unittest.mock import patch

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from toy_shop import goods, toy_shop

from mcp_core.runtime import Runtime
from mcp_core.testing import kinds
from mcp_core.transport.scripted import Reply, ScriptedSites


def ids(found):
    return [offer["id"] for offer in found["items"]]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 250), st.integers(2, 100), st.lists(st.integers(1, 100), min_size=1), st.booleans(), st.randoms())
def test_cursors_neither_skip_nor_repeat_though_pages_overlap_and_reshuffle(total, size, limits, overlap, random):
    def page(request):
        start = (int(request.params["page"]) - 1) * size
        rows = list(range(max(0, start - overlap), min(total, start + size)))
        return goods(*sorted(rows, key=lambda row: hash((row, len(sites.requests), salt))), more=start + size < total)

    async def read_all():
        seen, cursor = [], None
        async with Runtime([toy_shop()], transport=sites, demo=True) as runtime:
            for step in range(total + 2):
                limit = limits[step % len(limits)]
                arguments = {"query": "tea", "limit": limit, "cursor": cursor}
                found = await runtime.call(runtime.operation("toy_search"), arguments)
                assert len(found.items) <= limit
                seen += [int(offer.id) for offer in found.items]
                if not (cursor := found.next_cursor):
                    return seen
        raise AssertionError("the cursor never ended")

    sites, salt = ScriptedSites(), random.random()
    sites.on("/search", page)
    with patch.dict(os.environ, TOY_CACHE_TTL="0"):
        assert sorted(asyncio.run(read_all())) == list(range(total))


async def test_a_call_reads_three_pages_at_most_and_a_cursor_reuses_the_page(serve, sites):
    sites.on("/search", lambda request: goods(f"{request.params['page']}a", f"{request.params['page']}b", more=True))
    tools = await serve(toy_shop())
    first = await tools.call("toy_search", query="tea", limit=1)
    rest = await tools.call("toy_search", query="tea", cursor=first["next_cursor"])
    assert ids(rest) == ["1b", "2a", "2b", "3a", "3b"]
    assert len(sites.requests) == 3
    assert (await tools.error("toy_search", query="coffee", cursor=rest["next_cursor"]))["code"] == "bad_request"


async def test_a_failed_later_page_leaves_the_rows_so_far_and_a_way_on(serve, sites):
    sites.on("page=1", goods(1, more=True))
    sites.on("page=2", Reply(status=500), goods(2))
    tools = await serve(toy_shop())
    first = await tools.call("toy_search", query="tea")
    assert ids(first) == ["1"]
    assert kinds(first["warnings"]) == ["next_page_failed"]
    assert ids(await tools.call("toy_search", query="tea", cursor=first["next_cursor"])) == ["2"]


async def test_a_failed_later_page_is_an_error_when_there_is_no_row_to_show(serve, sites):
    sites.on("page=1", goods(1, cost=5, more=True))
    sites.on("page=2", Reply(status=500))
    error = await (await serve(toy_shop())).error("toy_search", query="tea", price_min=10)
    assert error["code"] == "transport_down"


async def test_a_list_whose_pages_repeat_ends_and_says_that_it_is_not_whole(serve, sites):
    sites.on("/search", goods(1, 2, more=True))
    found = await (await serve(toy_shop())).call("toy_search", query="tea")
    assert (ids(found), found["cut_short"], kinds(found["warnings"])) == (["1", "2"], True, ["pages_repeat"])
    assert "next_cursor" not in found
