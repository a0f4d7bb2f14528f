import pytest

from mcp_core import RynokError
from mcp_core.testing import kind, kinds

SELLER = "https://www.wildberries.ru/seller/5"


def changes(book):
    return {row["Article"]: row["Since the last run"] for row in book["Changes"]}


async def test_every_product_and_then_what_has_changed(tools, wb, read):
    wb.shop = list(range(1, 251))
    wb.sell(1, 1000, reviewRating=4.7, feedbacks=12, time1=4, time2=40)
    book = read(await tools.call("report_assortment", seller=SELLER))
    assert len(book["Products"]) == 250
    assert book["Products"][0].items() >= {"Price": 1000, "Rating": 4.7, "Reviews": 12, "Delivery, days": 2}.items()
    assert "Changes" not in book

    wb.shop = [*range(1, 250), 300]
    wb.sell(1, 900)
    book = read(await tools.call("report_assortment", seller=5, source="wb"))
    assert changes(book) == {"300": "New product", "250": "Gone", "1": "Repriced"}
    assert book["Changes"][-1]["Price change, %"] == -0.1


async def test_a_refusal_makes_nothing_gone_or_new(tools, wb, sites, read, later, too_many_requests):
    wb.shop = list(range(1, 251))
    await tools.call("report_assortment", seller=SELLER)
    sites.on(r"u-catalog/.*page=2", too_many_requests, wb._catalogue)
    result = await tools.call("report_assortment", seller=SELLER)
    assert (len(read(result)["Products"]), changes(read(result))) == (100, {})
    assert kinds(result["warnings"]) == ["report.unread", "report.fill_gaps", "assortment.unseen"]
    later(24)
    wb.shop.pop()
    assert changes(read(await tools.call("report_assortment", seller=SELLER))) == {"250": "Gone"}


async def test_after_a_partial_first_run_nothing_is_called_new(tools, wb, read):
    wb.shop, wb.total = [1, 2], 3
    assert not (await tools.call("report_assortment", seller=SELLER))["summary"]["complete"]
    wb.shop = [1, 2, 3]
    result = await tools.call("report_assortment", seller=SELLER)
    assert changes(read(result)) == {"3": "First seen"}
    assert result["summary"]["figures"].items() >= {"new": 0, "first_seen": 1}.items()


async def test_a_list_that_shifts_while_it_is_read_hides_nothing_gone(tools, wb, sites, read):
    wb.shop = list(range(1, 251))
    await tools.call("report_assortment", seller=SELLER)

    def shifted(request):  # one that was read sells out, so that 101 moves to the page before; later one is added
        wb.shop = [*range(2, 251), *[300] * (request.params["page"] == "3")]
        return wb._catalogue(request)

    sites.on(r"u-catalog/.*page=[23]", shifted)
    assert changes(read(await tools.call("report_assortment", seller=SELLER))) == {
        "300": "New product",
        "101": "Not seen",
    }


@pytest.mark.parametrize("last_page", [[("b", 100)], []])
async def test_where_a_list_has_no_count_only_a_card_says_gone(tools, bazaar, read, last_page):
    bazaar.pages = [[(id, 100) for id in "abc"], [(id, 100) for id in "def"]]
    await tools.call("report_assortment", seller="bazaar.test/s")
    bazaar.pages = [[("a", 90), ("b", 100)], last_page]
    bazaar.cards = {"c": (110, 100), "d": (None, None), "f": RynokError("timeout", "Late.")}
    book = read(await tools.call("report_assortment", seller="bazaar.test/s"))
    assert changes(book) == {"d": "Gone", "e": "Gone", "a": "Card price changed", "c": "Not seen", "f": "Not seen"}
    assert "Price" not in book["Products"][0]


async def test_a_list_that_goes_round_is_left(tools, bazaar):
    bazaar.pages = [[("a", 100)]] * 50
    result = await tools.call("report_assortment", seller="bazaar.test/s")
    assert not result["summary"]["complete"]
    assert "report.stalled" in kinds(result["warnings"])


async def test_a_large_shop_is_read_by_price(tools, wb, sites, read, monkeypatch):
    monkeypatch.setattr("report_connector.reports.assortment.plan.LONGEST_LIST", 200)
    monkeypatch.setattr("wb_connector.assortment.LAST_PAGE", 2)
    wb.shop = list(range(1, 701))
    for article in wb.shop:
        wb.sell(article, 100 + article * 37 % 500)
    result = await tools.call("report_assortment", seller=SELLER)
    assert sorted(int(row["Article"]) for row in read(result)["Products"]) == wb.shop
    assert result["summary"]["complete"]


async def test_too_large_a_shop_is_refused_at_its_first_page(tools, wb, sites):
    wb.shop, wb.total = list(range(1, 201)), 30_001
    error = await tools.error("report_assortment", seller=SELLER)
    assert kind(error["message"]) == "assortment.too_large"
    assert len(sites.asked("u-catalog")) == 1


@pytest.mark.parametrize("arguments", [{"seller": SELLER}, {"seller": SELLER, "save_as": "Сосед"}])
async def test_with_nothing_read_there_is_an_error_and_no_file(tools, sites, too_many_requests, arguments):
    sites.on("u-catalog", too_many_requests)
    assert (await tools.error("report_assortment", **arguments))["code"] == "rate_limited"
    assert not list(tools.runtime.settings.state_folder.glob("reports/*"))
    assert await tools.call("report_saved") == {"items": []}
