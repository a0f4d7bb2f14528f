"""Ordinary packs, amounts made of several packs, and unsure offers in a basket."""

import csv

import pytest

from mcp_core.testing import kind, kinds

MILK = {"Молоко 1 л": 95, "Молоко 930 мл": 89, "Молоко 950 мл": 109, "Молоко 200 мл": 35}
SUGAR = {"Сахар белый 1 кг": 79, "Сахар песок 1 кг": 85, "Сахар белый 900 г": 70, "Сахар белый 5 кг": 350}


@pytest.fixture
def buy(start, wb):
    async def run(shelf, query, quantity=1):
        for number, row in enumerate(shelf.items(), 1):
            wb.sell(number, *row)
        return await (await start()).call("compare_basket", items=[{"query": query, "quantity": quantity}])

    return run


@pytest.mark.parametrize(
    ("shelf", "price"),
    [
        (MILK, 89),
        (MILK | {"Молоко порционное": 9}, 89),
        (MILK | {f"Молоко 1 л х 12 шт, сорт {n}": 1100 for n in range(9)}, 89),
        (MILK | {"Молоко детское 200 мл": 39, "Молоко 210 мл": 40}, 35),
        ({"Молоко 1 л": 95, "Молоко 200 мл": 35}, 35),
    ],
)
async def test_the_offers_show_what_an_ordinary_pack_is(buy, matchers, shelf, price):
    assert (await buy(shelf, "молоко"))["split"]["total"] == price
    assert matchers[0].options["everyday"]


async def test_a_small_pack_that_was_asked_for_is_bought(buy):
    assert (await buy(MILK, "молоко 200 мл"))["split"]["total"] == 35


@pytest.mark.parametrize("whole", [{}, {"Сахар белый 2 кг": 199}])
async def test_an_amount_may_be_several_packs(buy, whole):
    [item] = (await buy(SUGAR | whole, "сахар 2 кг", 3))["split"]["items"]
    assert (item["title"], item["quantity"], item["total"]) == ("Сахар белый 1 кг", 6, 474)
    assert (kind(item["note"]), item["alternative"]["total"]) == ("basket.packs", 510)


async def test_two_halves_do_not_stand_in_for_what_is_sold_whole(buy):
    basket = await buy({"Гиря 16 кг": 4000, "Гиря чугунная 16 кг": 4200, "Гиря 8 кг": 1500}, "гиря 16 кг")
    assert basket["split"]["total"] == 4000


async def test_a_line_shows_its_unit_price_and_a_thriftier_alternative(buy):
    [item] = (await buy(SUGAR, "сахар"))["split"]["items"]
    assert (item["unit_price"], item["unit"]) == (77.78, "kg")
    assert (item["alternative"]["title"], item["alternative"]["unit_price"]) == ("Сахар белый 5 кг", 70)


async def test_a_line_with_only_unsure_offers_is_not_called_not_found(buy, matchers):
    basket = await buy({"Чайник?": 500}, "чайник")
    [line] = basket["unsure"]
    assert (line["line"], line["offers"][0]["question"], basket["not_found"]) == (1, "Is it?", [])
    assert ("split" in basket, kinds(basket["warnings"])[0]) == (False, "basket.unsure")


async def test_the_terminal_and_the_sheet_show_all_of_it(command, matchers, wb, tmp_path):
    for number, row in enumerate((SUGAR | {"Чайник?": 500}).items(), 1):
        wb.sell(number, *row)
    (tmp_path / "list.txt").write_text("сахар\nчайник\n", "utf-8")
    _, output = await command("basket", tmp_path / "list.txt")
    assert all(part in output for part in ("77.78 ₽/kg", "Сахар белый 5 кг", "Is it?"))
    with (tmp_path / "list.prices.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file, delimiter=";"))
    assert rows[1][12:] == ["77,78", "kg", "Wb: Сахар белый 5 кг", "350", "https://wb.test/4"]
    assert [(row[1], row[11]) for row in rows if row[0] == "Unsure"] == [("2", "Is it?")]
