from datetime import datetime

import pytest

from mcp_core.testing import kind, kinds
from report_connector.reports.reviews.phrases import telling_phrases


@pytest.fixture
def reviews(tools, wb):
    def write(count, stars, text, day, colour):
        for _ in range(count):
            about = {"id": f"r{len(wb.reviews)}", "productValuation": stars, "createdDate": f"{day}T10:00:00Z"}
            wb.reviews.append(about | {"text": text, "color": colour, "answer": {"text": "Спасибо за ваш отзыв!"}})

    write(100, 5, "Доставили быстро, крышка не протекает.", "2026-10-05", "белый")
    write(12, 1, "Доставили быстро. Крышка протекает!", "2026-11-30", "синий")
    write(8, 3, "крышки протекают", "2026-12-01", "синий")

    async def call(**arguments):
        return await tools.call("report_reviews", product=wb.link(1), **arguments)

    return call


async def test_reviews_stars_and_phrases(reviews, read):
    book = read(await reviews())
    assert len(book["Reviews"]) == 120
    assert book["Reviews"][0].items() >= {"Date": datetime(2026, 12, 1), "Stars": 3}.items()
    assert {row["Seller's answer"] for row in book["Reviews"]} == {"Спасибо за ваш отзыв!"}
    assert [(row["Month"].month, row["Mean stars"]) for row in book["By month"]] == [(10, 5), (11, 1), (12, 3)]
    assert [(row["Variant"], row["Bad ones"]) for row in book["By variant"]] == [("белый", 0), ("синий", 1)]
    assert [(row["Phrase"], row["Reviews"]) for row in book["Complaints"]] == [("крышка протекает", 20)]
    assert book["Praise"][0]["Phrase"] == "крышка не протекает"


async def test_stars_choose_the_list_but_not_the_figures(reviews, read):
    book = read(await reviews(stars=[1, 2]))
    assert [row["Stars"] for row in book["Reviews"]] == [1] * 12
    assert sum(row["Reviews"] for row in book["By month"]) == 120


async def test_the_stars_asked_for_are_sought_past_the_limit(reviews, read, monkeypatch):
    monkeypatch.setattr("report_connector.reports.reviews.plan.MOST_REVIEWS", 50)
    result = await reviews(stars=5)
    assert len(read(result)["Reviews"]) == 50
    assert result["summary"]["figures"].items() >= {"bad": 20, "good": 30}.items()
    assert "reviews.partial" in kinds(result["warnings"])


async def test_a_period_includes_both_its_days(reviews, read):
    result = await reviews(since="30.11.2026", until="2026-12-01")
    assert len(read(result)["Reviews"]) == 20
    assert "reviews.too_few" in kinds(result["summary"]["findings"])


async def test_no_reviews_is_an_empty_workbook(tools, wb, read):
    assert read(await tools.call("report_reviews", product=wb.link(1)))["Reviews"] == []


async def test_bad_arguments(tools, wb):
    for arguments, cause in [
        ({"since": "вчера"}, "report.bad_day"),
        ({"since": "2026-02-01", "until": "2026-01-01"}, "reviews.dates_reversed"),
        ({"product": "bazaar.test/a"}, "shop_unable"),
    ]:
        assert kind((await tools.error("report_reviews", **{"product": wb.link(1)} | arguments))["message"]) == cause


def test_what_both_groups_say_alike_sets_neither_apart():
    bad, good = ["купила в подарок"] * 10 + ["так себе"] * 10, ["купила в подарок"] * 48 + ["ну вот"] * 52
    assert telling_phrases(bad, good, 10) == ([], [])


@pytest.mark.parametrize("complaint", ["не работает", "не очень удобно", "без коробки"])
def test_a_negation_stays_with_its_word(complaint):
    word = complaint.split()[-1]
    complaints, praise = telling_phrases([complaint] * 9, [word] * 9, 10)
    assert ([each.text for each in complaints], [each.text for each in praise]) == ([complaint], [word])
