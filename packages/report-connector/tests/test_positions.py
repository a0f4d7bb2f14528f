from pathlib import Path

import pytest

from mcp_core.testing import kind, kinds
from mcp_core.transport.scripted import Reply

KAZAN = "1259571177"


@pytest.fixture
def positions(tools, wb):
    products = [wb.sell(1), wb.sell(2)]

    async def call(**arguments):
        return await tools.call("report_positions", **{"products": products, "keywords": ["кружка"]} | arguments)

    return call


def by_article(rows, column="Position"):
    return {row["Article"]: row.get(column) for row in rows}


async def test_a_position_or_how_far_it_was_looked_for(positions, wb, read, sites):
    wb.rank("кружка", 900, {117: 1})
    result = await positions(depth=250)
    book = read(result)
    assert by_article(book["Positions"]) == {"1": 117, "2": "not in the first 250"}
    assert book["Positions"][0]["Just above it"] == "Кружка 100116"
    assert [row["Position"] for row in book["Who is above"]] == [*range(1, 11), *range(112, 118)]
    assert "Advert" not in book["Who is above"][0]
    assert result["summary"]["complete"]
    assert len(sites.asked("u-search")) == 3


async def test_the_search_stops_once_all_are_met(positions, wb, sites):
    wb.rank("кружка", 900, {3: 1, 100: 2})
    await positions(depth=900)
    assert len(sites.asked("u-search")) == 1


async def test_a_row_that_the_site_repeats_still_takes_a_place(positions, wb, read):
    wb.rank("кружка", 200, {1: 9, 2: 9, 101: 9, 105: 1, 50: 2, 102: 2})
    assert by_article(read(await positions())["Positions"]) == {"1": 105, "2": 50}


async def test_a_short_list_is_searched_only_as_far_as_it_goes(positions, wb, read):
    wb.rank("кружка", 40, {})
    rows = read(await positions(keywords=["кружка", "жираф"]))["Positions"]
    assert [row["Position"] for row in rows] == ["not in the first 40"] * 2 + ["nothing found"] * 2


async def test_changes_and_days(positions, wb, read, later):
    wb.rank("кружка", 300, {10: 1, 20: 2})
    await positions()
    later(24)
    wb.rank("кружка", 300, {4: 1})
    result = await positions()
    book = read(result)
    assert by_article(book["Positions"], "Places gained") == {"1": 6, "2": None}
    assert by_article(book["Positions"], "Last time") == {"1": 10, "2": 20}
    assert [list(row.values())[-2:] for row in book["By day"]] == [[4, 10], [">300", 20]]
    assert result["summary"]["figures"].items() >= {"rose": 1, "fell": 1}.items()


async def test_a_shallower_search_is_not_a_fall(positions, wb):
    wb.rank("кружка", 300, {250: 1})
    await positions()
    assert (await positions(depth=100))["summary"]["figures"]["fell"] == 0


async def test_each_city_under_the_region_that_answered(positions, wb, read):
    wb.rank("кружка", 50, {5: 1})
    wb.rank("кружка", 50, {8: 1}, dest=KAZAN)
    result = await positions(products=[wb.link(1)], cities=["Урюпинск", "мск", "казань"])
    rows = [(row["Shop and region"], row["Position"]) for row in read(result)["Positions"]]
    assert rows == [("Wildberries, Москва", 5), ("Wildberries, Казань", 8)]
    assert kinds(result["warnings"]) == ["other_region"]


@pytest.mark.parametrize("second_page", [Reply(status=429), {"products": [], "total": 300}])
async def test_what_was_not_read_is_not_unranked(positions, wb, sites, read, second_page):
    wb.rank("кружка", 300, {7: 1, 150: 2})
    await positions()
    sites.on(r"u-search/.*page=2", second_page)
    result = await positions()
    assert by_article(read(result)["Positions"]) == {"1": 7, "2": "not read"}
    assert result["summary"]["figures"].items() >= {"not_read": 1, "not_ranked": 0, "fell": 0}.items()
    assert not result["summary"]["complete"]
    assert result["warnings"]


async def test_an_unknown_product_is_named_and_the_rest_are_ranked(positions, tools, wb, read):
    wb.rank("кружка", 10, {2: 1})
    result = await positions(products=[1, 555], source="вб")
    assert by_article(read(result)["Positions"]) == {"1": 2}
    assert kinds(result["warnings"])[-1] == "positions.skipped"
    error = await tools.error("report_positions", products=[wb.link(555)], keywords=["кружка"])
    assert error["code"] == "not_found"


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        ({"products": [str(n) for n in range(1, 52)]}, "50"),
        ({"keywords": [f"кружка {n}" for n in range(101)]}, "100"),
        ({"depth": 6001}, "6000"),
        ({"keywords": [f"кружка {n}" for n in range(51)], "depth": 6000}, "300000"),
    ],
)
async def test_a_limit_is_named_before_any_request(tools, sites, arguments, limit):
    error = await tools.error("report_positions", **{"products": [1], "keywords": ["а"], "source": "wb"} | arguments)
    assert error["code"] == "bad_request"
    assert limit in error["message"]
    assert not sites.requests


async def test_products_and_keywords_from_files(tools, wb, bazaar, read):
    wb.sell(10001)
    wb.rank("чайник 1,5 л", 10, {4: 10001})
    bazaar.cards = {"20002": (500, None)}
    Path("товары.csv").write_text("Артикул;Магазин\n10001;ВБ\n20002;bazaar\n", "utf-8")
    Path("ключи.txt").write_text("чайник 1,5 л\nЧайник 1,5 л\n", "utf-8")
    rows = read(await tools.call("report_positions", file="товары.csv", keywords_file="ключи.txt"))["Positions"]
    assert by_article(rows) == {"10001": 4, "20002": 1}

    Path("много.txt").write_text("\n".join(f"чайник модель{n}" for n in range(101)), "utf-8")
    for arguments, cause in [({"keywords_file": "много.txt"}, "report.too_many"), ({}, "report.no_list")]:
        assert kind((await tools.error("report_positions", file="товары.csv", **arguments))["message"]) == cause


async def test_a_product_whose_card_was_refused_counts_as_not_read(positions, wb, bazaar, sites, too_many_requests):
    bazaar.cards = {"a": (500, None)}
    sites.on("u-card/", too_many_requests)
    result = await positions(products=[wb.link(1), "bazaar.test/a"], keywords=["кружка", "чайник"])
    assert result["summary"]["figures"].items() >= {"ranked": 2, "not_read": 2, "not_ranked": 0}.items()
