"""The demo's data must keep showing what it was written to show."""

import pytest

from mcp_core.demo import demo_sites, demo_sources, niche
from mcp_core.demo.goods import PHONES, VACUUMS
from mcp_core.runtime.registry import discover


@pytest.fixture
async def demo(serve):
    sources = [source for source in discover().sources if source.name in {*demo_sources(), "compare"}]
    return await serve(*sources, transport=demo_sites())


async def every_row(demo, tool, **arguments):
    pages = [await demo.call(tool, limit=100, **arguments)]
    while cursor := pages[-1].get("next_cursor"):
        pages.append(await demo.call(tool, limit=100, cursor=cursor, **arguments))
    return [row for page in pages for row in page["items"]]


async def test_the_cheapest_fastest_and_safest_phones_differ_and_one_is_unsure(demo):
    found = await demo.call("compare_prices", query=PHONES.example)
    fastest = min(found["items"], key=lambda row: row.get("delivery_days", 99))
    safest = max(found["items"], key=lambda row: row.get("seller_rating", 0))
    assert (len({row["id"] for row in (found["cheapest"], fastest, safest)}), len(found["unsure"])) == (3, 1)


async def test_a_vacuum_has_the_same_specs_under_each_shops_names(demo):
    cards = []
    for shop in ("wb", "ozon", "yandex"):
        rows = await every_row(demo, f"{shop}_search", query=VACUUMS.example)
        assert rows[0].get("sponsored", False) is (shop == "ozon")
        row = next(row for row in rows if "R5, белый" in row["title"])
        cards.append(await demo.call(f"{shop}_card", product=row["url"]))
    assert len({next(name for name, value in card["specs"].items() if "4000" in value) for card in cards}) == 3


async def test_each_keyword_orders_the_niche_in_its_own_way(demo):
    lists = [[row["url"] for row in await every_row(demo, "wb_search", query=query)] for query in niche.KEYWORDS]
    assert len(lists[0]) > 100
    for link in niche.PRODUCT_LINKS:
        assert len({urls.index(link) for urls in lists}) > 1


async def test_sellers_and_a_brand_have_assortments(demo):
    own, brand = [await every_row(demo, "wb_assortment", seller=link) for link in (niche.SELLER_LINK, niche.BRAND_LINK)]
    on_ozon = await every_row(demo, "ozon_assortment", seller=niche.OZON_SELLER_LINK)
    assert {row["seller"] for row in own} == {row["seller"] for row in on_ozon} == {niche.OWN_SELLER.name}
    assert set(niche.PRODUCT_LINKS) < {row["url"] for row in own} < {row["url"] for row in brand}
    assert (await demo.call("wb_seller", seller=niche.PRODUCT_LINKS[0]))["name"] == niche.OWN_SELLER.name
    assert (await demo.error("wb_assortment", seller=5))["code"] == "not_found"


async def test_reviews_have_all_stars_and_a_complaint_that_only_bad_ones_make(demo):
    reviews = await every_row(demo, "wb_reviews", product=niche.PRODUCT_LINKS[0])
    assert {review["rating"] for review in reviews} == {1, 2, 3, 4, 5}
    assert {review["rating"] for review in reviews if "протекает" in review["text"]} == {1, 2, 3}
    assert len({review["date"][:7] for review in reviews}) > 6
    assert len({review["variant"] for review in reviews}) == 3
    worst = await demo.call("ozon_reviews", product=900000000111, sort="worst")
    assert (worst["items"][0]["rating"], worst["warnings"]) == (1, [])
