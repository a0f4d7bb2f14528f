from mcp_core.testing import kinds
from wb_connector import SOURCE

HOSTS = [{"vol_range_from": 0, "vol_range_to": 99, "host": "basket-01.wbbasket.ru"}]


async def test_stars_and_the_variants_share_cover_the_whole_pool(serve, sites):
    sites.on("upstreams", {"origin": {"mediabasket_route_map": [{"method": "range", "hosts": HOSTS}]}})
    sites.on("card.json", {"imt_id": 77})
    pool = [{"id": n, "productValuation": 1 if n == 399 else 5, "nmId": 8 if n % 4 else 7} for n in range(400)]
    sites.on("/feedbacks/v2/77", {"feedbacks": pool, "feedbackCount": 900})
    tools = await serve(SOURCE)
    found = await tools.call("wb_reviews", product=7, stars=1)
    assert (found["items"], found["read"], found["variant_share"]) == (
        [{"rating": 1, "variant": "article 8"}],
        400,
        0.25,
    )
    assert (found.get("next_cursor"), kinds(found["warnings"])) == (None, ["stars.some"])
    assert (await tools.call("wb_reviews", product=8))["variant_share"] == 0.75
    assert len(sites.asked("/feedbacks/v2/")) == 1
