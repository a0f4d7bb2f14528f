"""Queries as people write them."""

import pytest

from mcp_core import Reason, RynokError
from mcp_core.testing import kind, kinds, kinds_in

CARD = "Видеокарта Palit RTX 5070"


async def test_a_budget_in_the_words_is_a_filter_everywhere(start, wb):
    wb.sell(1, CARD, 50_000)
    wb.sell(2, CARD, 60_000)
    tools, query = await start(), "где дешевле rtx 5070 от 55 до 70 тыс"
    found = await tools.call("compare_prices", query=query)
    assert (found["query"], found["cheapest"]["price"], wb.asked[0]) == ("rtx 5070", 60_000, "rtx 5070")
    assert (await tools.call("compare_basket", items=[query]))["split"]["total"] == 60_000
    assert (await tools.call("watch_add", product=query, target_price=1))["items"][0]["offer"]["price"] == 60_000
    for argument in ({"price_min": 40_000}, {"price_max": 52_000}):
        assert (await tools.call("compare_prices", query=query, **argument))["cheapest"]["price"] == 50_000


async def test_a_shop_that_found_nothing_for_a_typo_is_asked_once_more(start, matchers, wb, ozon):
    wb.sell(1, "Чайник (чайнек)", 900)
    ozon.sell(1, "Чайник", 500)
    found = await (await start()).call("compare_prices", query="Чайнек")
    assert (found["cheapest"]["price"], kinds(found["warnings"])) == (500, ["query.typo"])
    assert (ozon.asked[:2], "чайник" in wb.asked) == (["Чайнек", "чайник"], False)


@pytest.mark.parametrize("query", ["1234567", "арт. 1234567"])
async def test_an_article_that_one_shop_has_is_that_product(start, wb, ozon, query):
    link = wb.sell(1234567, CARD, 60_000)
    ozon.sell(1, CARD, 55_000)
    found = await (await start()).call("compare_prices", query=query)
    assert (found["linked"]["url"], found["saving"], kinds(found["warnings"])) == (link, 5000, ["article.read"])


async def test_an_article_is_not_guessed_between_shops(start, wb, ozon):
    links, tools = [wb.sell(1234567, CARD, 60_000), ozon.sell(1234567, "Чайник", 900)], await start()
    message = (await tools.error("compare_prices", query="1234567"))["message"]
    assert (kind(message), all(link in message for link in links)) == ("article.ambiguous", True)
    ozon.error = RynokError("transport_down", "Refused.", reason=Reason.BLOCKED)
    assert "article.silent" in kinds_in((await tools.error("compare_prices", query="1234567"))["message"])
    assert (await tools.call("compare_prices", query="1234567", sources=["wb"]))["cheapest"]["price"] == 60_000


async def test_a_number_that_is_nobodys_article_may_be_the_makers(start, wb):
    wb.sell(1, "Сверло Bosch 2608577348", 300)
    found = await (await start()).call("compare_prices", query="2608577348")
    assert (found["cheapest"]["price"], kinds(found["warnings"])) == (300, ["article.unknown"])
