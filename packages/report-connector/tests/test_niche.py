import pytest
from hypothesis import given
from hypothesis import strategies as st

import mpstats_connector
import report_connector
import wb_connector
from mcp_core import Offer
from mcp_core.testing import kind, kinds
from mcp_core.transport.scripted import Reply
from report_connector.reports.niche.shares import Niche
from report_connector.runs.rows import Row


@pytest.fixture(autouse=True)
def mugs(wb):
    wb.sell(1, 500, brand="Taigo", supplier="Первый", feedbacks=600)
    wb.sell(2, 700, brand="TAIGO", supplier="Второй", feedbacks=100)
    wb.sell(3, 1500, brand="Glotok", supplier="Второй", feedbacks=300)
    wb.sell(4, 900, supplier="Второй", feedbacks=0)
    wb.searches["кружка", None] = [4, 1, 2, 1, 3]


async def test_shares_bands_and_leaders(tools, read):
    result = await tools.call("report_niche", query="кружка")
    book = read(result)
    shares = [(row["Brand"], row["Share of rows"], row["Share of reviews"]) for row in book["Brands"]]
    assert shares == [("Taigo", 0.5, 0.7), ("Glotok", 0.25, 0.3), ("(not named)", 0.25, 0)]
    assert [(row["Seller"], row["Rows"]) for row in book["Sellers"]] == [("Первый", 1), ("Второй", 3)]
    assert [(row["Article"], row["Position"]) for row in book["Leaders"]] == [("1", 2), ("3", 5), ("2", 3)]
    assert sum(row["Rows"] for row in book["Price bands"]) == 4
    assert result["summary"]["figures"]["median_price"] == 800


async def test_reviews_that_variants_share_count_once(tools, wb, read):
    for article in (1, 2):
        wb.sell(article, brand="Taigo", feedbacks=300, root=50)
    book = read(await tools.call("report_niche", query="кружка"))
    assert [(row["Rows"], row["Share of reviews"]) for row in book["Brands"][:2]] == [(2, 0.5), (1, 0.5)]
    assert [row["Article"] for row in book["Leaders"]] == ["1", "3"]


async def test_a_category_by_its_link(tools, sites, read):
    sites.on("main-menu", [{"id": 9, "name": "Кружки", "url": "/catalog/dom/kruzhki", "searchQuery": "кружка"}])
    result = await tools.call("report_niche", query="https://www.wildberries.ru/catalog/dom/kruzhki")
    assert len(read(result)["Products"]) == 4


async def test_nothing_found_and_nothing_asked(tools, read):
    assert read(await tools.call("report_niche", query="жираф"))["Products"] == []
    assert kind((await tools.error("report_niche"))["message"]) == "niche.what"


@given(st.lists(st.floats(0.01, 10**7).map(lambda price: round(price, 2)), min_size=1, max_size=80))
def test_every_price_is_in_one_of_a_few_bands(prices):
    bands = Niche([Row.of(Offer(source="s", id="1", title=None, url=None, price=price)) for price in prices]).bands
    assert sum(band.rows for band in bands) == len(prices)
    assert len(bands) <= 16


@pytest.mark.parametrize(
    ("token", "answer", "orders", "warnings"),
    [
        ("secret", {"period_stats": {"sales": 42, "revenue": 21000}}, 42, ["mpstats.estimates"]),
        ("secret", Reply(status=401), None, ["report.no_sales"]),
        ("", None, None, []),
    ],
)
async def test_mpstats_figures_come_with_its_token(serve, sites, read, monkeypatch, token, answer, orders, warnings):
    monkeypatch.setenv("MPSTATS_TOKEN", token)
    sites.on(r"mpstats\.io", answer)
    tools = await serve(report_connector.SOURCE, wb_connector.SOURCE, mpstats_connector.SOURCE)
    result = await tools.call("report_niche", query="кружка")
    assert read(result)["Leaders"][0].get("MPStats: orders") == orders
    assert kinds(result["warnings"]) == warnings
    assert result["summary"]["complete"]


async def test_another_currency_is_named(tools, bazaar, read):
    bazaar.cards, bazaar.currency = {"a": (90, None), "b": (110, None)}, "CNY"
    result = await tools.call("report_niche", query="чайник", source="bazaar")
    assert kind(result["warnings"][0]) == "niche.currency"
    assert "Price, CNY" in read(result)["Price bands"][0]


async def test_reviews_that_may_be_shared_are_a_doubt(tools, wb):
    wb.sell(2, brand="Taigo", supplier="Первый", feedbacks=600)
    assert kinds((await tools.call("report_niche", query="кружка"))["warnings"]) == ["niche.shared_reviews"]
