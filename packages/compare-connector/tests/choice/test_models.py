import asyncio
import json

import pytest
from fake_shops import fake_shop

from compare_connector import SOURCE
from mcp_core import RynokError
from mcp_core.models import Identity
from mcp_core.testing import kinds

NEED = "робот пылесос"


def robot(name, price, rating=4.8, reviews=100, **more):
    return f"Робот-пылесос {name}", price, {"rating": rating, "review_count": reviews} | more


def names(choice):
    return [item["model"] for item in choice["items"]]


def set_aside(choice):
    return {group["verdict"]: group["count"] for group in choice["excluded"]}


@pytest.fixture
def choose(serve):
    async def run(*shops, query=NEED, **arguments):
        return await (await serve(SOURCE, *shops)).call("compare_models", query=query, **arguments)

    return run


async def test_models_rank_by_rating_and_reviews_and_never_by_price_or_adverts(choose):
    wb = fake_shop(
        "wb",
        robot("Domio A1", 5000, 4.2, 9000, sponsored=True),
        robot("Domio B2", 9000, 5.0, 4),
        robot("Domio C3", 8000, None, None),
        robot("Domio D4", 19_000, 4.9, 800),
        robot("Domio E5", 12_000, 4.7, 3000),
    )
    choice = await choose(wb)
    assert names(choice) == ["Domio D4", "Domio E5", "Domio A1", "Domio B2", "Domio C3"]
    assert [kinds(item.get("warnings", [])) for item in choice["items"][3:]] == [
        ["model.few_reviews"],
        ["model.unrated"],
    ]


async def test_a_model_gathers_its_offers_from_all_shops_and_counts_each_pool_once(choose):
    wb = fake_shop(
        "wb",
        robot("R5, белый", 15_000, 4.8, 2000, brand="Domio"),
        robot("R5, черный", 16_000, 4.8, 2000, brand="Domio"),
        robot("R5, серый", 16_500, 4.8, 300, brand="Domio", identity=Identity(pool="7")),
        robot("R5, синий", 16_900, 4.8, 160, brand="Domio", identity=Identity(pool="7")),
        cards={"1": {"review_count": 2003}},
    )
    ozon = fake_shop("ozon", ("Domio Робот-пылесос R5, белый", 17_000, {"rating": 4.0, "review_count": 2000}))
    [item] = (await choose(wb, ozon))["items"]
    assert (item["model"], item["review_count"], item["rating"]) == ("Domio R5", 4303, 4.43)
    assert (item["cheapest"]["price"], item["price_range"], item["shops"]) == (15_000, [15_000, 17_000], ["wb", "ozon"])


async def test_a_pool_that_two_models_show_is_divided_and_said(choose):
    rows = robot("Domio R5", 9000, 4.9, 100), robot("Domio R7", 19_000, 4.9, 100), robot("Lumo S2", 9000, 4.9, 70)
    choice = await choose(fake_shop("wb", *rows))
    assert names(choice) == ["Lumo S2", "Domio R5", "Domio R7"]
    assert kinds(choice["items"][1]["warnings"]) == ["model.shared"]


@pytest.mark.parametrize("query", ["робот пылесос до 20000", "какой хороший робот-пылесос выбрать до 20 тыс?"])
async def test_a_budget_in_the_words_holds_and_only_the_thing_itself_is_ranked(choose, query):
    wb = fake_shop(
        "wb",
        ("Щетки для робота-пылесоса Domio R5", 690, {"rating": 5.0, "review_count": 9000}),
        robot("умный мини", 790, 5.0, 8000),
        robot("Domio R9 восстановленный", 9000, 5.0, 7000),
        robot("копия Xiaomi", 7000, 5.0, 6000),
        robot("Domio R7", 21_000, 5.0, 5000),
        robot("Domio R5", 15_000),
        robot("Lumo E10", 9000, 4.6),
    )
    choice = await choose(wb, query=query)
    assert (names(choice), choice["price_max"]) == (["Domio R5", "Lumo E10"], 20_000)
    assert set_aside(choice) == dict.fromkeys(["accessory", "other", "used", "replica", "filtered"], 1)


async def test_a_copy_gives_its_model_neither_its_price_nor_its_reviews(choose):
    def pods(price, reviews, brand):
        return "Наушники AirPods Pro 2", price, {"brand": brand, "rating": 4.9, "review_count": reviews}

    wb = fake_shop("wb", pods(1500, 9000, "Apple"), pods(9000, 5000, "Podsy"), pods(19_000, 300, "Apple"))
    [item] = (await choose(wb, fake_shop("dns", pods(21_000, 200, "Apple")), query="наушники"))["items"]
    assert (item["cheapest"]["price"], item["review_count"]) == (19_000, 500)


async def test_an_often_copied_brand_with_nothing_to_compare_it_with_is_doubted(choose):
    wb = fake_shop("wb", ("Наушники Marshall Major IV", 2000, {"seller": "Someone", "rating": 5, "review_count": 90}))
    assert kinds((await choose(wb, query="наушники"))["items"][0]["warnings"]) == ["model.copy"]


async def test_a_model_that_is_not_said_to_meet_the_need_comes_after_those_that_are(choose):
    def pair(title, price, rating):
        return title, price, {"rating": rating, "review_count": price}

    wb = fake_shop("wb", pair("Наушники для бега Lumo Z1", 3000, 4.5), pair("Наушники Domio H7", 4000, 4.9))
    choice = await choose(wb, fake_shop("ozon", pair("Наушники Lumo Z1", 2500, 4.5)), query="наушники для бега")
    assert [(item["model"], item["cheapest"]["price"]) for item in choice["items"]] == [
        ("Lumo Z1", 2500),
        ("Domio H7", 4000),
    ]
    assert kinds(choice["items"][1]["warnings"]) == ["model.doubt"]


async def test_without_a_code_only_a_title_that_states_the_need_gives_the_price(choose):
    name = "Наушники Apple AirPods 4"
    wb = fake_shop("wb", (name, 11_000), (f"{name} с активным шумоподавлением", 15_000))
    choice = await choose(wb, query="наушники с шумоподавлением")
    assert [(item["cheapest"]["price"], item["offers"]) for item in choice["items"]] == [(15_000, 1)]
    assert set_aside(choice) == {"variant": 1}


async def test_an_offer_that_does_not_state_the_memory_asked_for_gives_no_price(choose):
    wb = fake_shop("wb", ("Смартфон Tecno Spark 30 8/256 ГБ", 12_000), ("Смартфон Tecno Spark 30", 9000))
    assert [item["cheapest"]["price"] for item in (await choose(wb, query="смартфон 256 гб"))["items"]] == [12_000]


async def test_only_the_leaders_cards_are_read_and_a_conditional_price_is_not_the_price(choose):
    def tile(name, price, rating):
        return robot(name, None, rating, price, conditional_price=price, price_condition="card")

    tiles = tile("Domio R7", 19_500, 4.9), tile("Domio R5", 15_000, 4.8), tile("Lumo E10", 9000, 4.5)
    ozon = fake_shop("ozon", *tiles, cards={"1": {"price": 21_000}, "2": {"price": 16_000}})
    choice = await choose(ozon, price_max=20_000, limit=1)
    assert (names(choice), choice["items"][0]["cheapest"]["price"], ozon.full_cards) == (
        ["Domio R5"],
        16_000,
        ["1", "2"],
    )


async def test_the_rows_within_the_budget_are_asked_for(choose):
    wb = fake_shop("wb", robot("Domio R9", 50_000), hidden=[robot("Domio R5", 15_000)])
    assert names(await choose(wb, query=f"{NEED} до 20к")) == ["Domio R5"]


async def test_specs_that_differ_are_given_under_one_name(choose):
    first = {"Мощность всасывания": "4000 Па", "Объем пылесборника": "0,4 л", "Влажная уборка": "есть", "Цвет": "белый"}
    second = {"Сила всасывания, Па": "2500", "Емкость пылесборника, мл": "400", "Влажная уборка": "Да", "Цвет": "серый"}
    wb = fake_shop("wb", robot("Domio R5", 15_000, 4.9), cards={"1": {"specs": first}})
    choice = await choose(wb, fake_shop("ozon", robot("Lumo E10", 9000), cards={"1": {"specs": second}}))
    assert choice["spec_names"] == ["Сила всасывания"]
    assert [item["specs"] for item in choice["items"]] == [
        {"Сила всасывания": "4000 Па"},
        {"Сила всасывания": "2500 Па"},
    ]


async def test_a_spec_keeps_its_sense_when_the_unit_is_moved(choose):
    first = {"Вес без упаковки (кг)": "3.1 кг", "Вес с упаковкой (кг)": "5 кг", "Возраст, от": "3"}
    second = {"Масса, г": "2900", "Вес с упаковкой (кг)": "4 кг", "Возраст, от": "6"}
    rows = robot("Domio R5", 15_000, 4.9), robot("Lumo E10", 9000)
    choice = await choose(fake_shop("wb", *rows, cards={"1": {"specs": first}, "2": {"specs": second}}))
    assert choice["items"][1]["specs"] == {"Возраст, от": "6", "Масса": "2900 г"}
    assert choice["items"][0]["specs"]["Масса"] == "3.1 кг"


async def test_a_filter_on_reviews_holds_for_the_whole_model(choose):
    def shops():
        return fake_shop("wb", robot("Domio R5", 15_000, 5.0, 60)), fake_shop(
            "ozon", robot("Domio R5", 16_000, 4.0, 60)
        )

    assert names(await choose(*shops(), min_reviews=100)) == ["Domio R5"]
    assert kinds((await choose(*shops(), min_rating=4.8))["why_none"]) == ["none.filtered"]


async def test_an_unstated_delivery_time_is_said(choose):
    wb = fake_shop("wb", robot("Domio R5", 15_000, delivery_days=1), robot("Lumo S20", 9000, 4.9))
    choice = await choose(wb, max_delivery_days=2)
    assert (names(choice), kinds(choice["warnings"])) == (["Domio R5"], ["unstated_offers"])


async def test_a_failed_shop_is_named_and_a_late_one_is_taken_up_by_the_same_call(serve, monkeypatch):
    monkeypatch.setenv("COMPARE_SOURCE_TIMEOUT", "0.3")
    slow = fake_shop("ozon", robot("Lumo S20", 9000), delay=0.6)
    tools = await serve(SOURCE, slow)
    choice = await tools.call("compare_models", query=NEED)
    assert (choice["complete"], kinds(choice["why_none"])) == (False, ["none.incomplete"])
    await asyncio.sleep(0.6)
    assert names(await tools.call("compare_models", query=NEED)) == ["Lumo S20"]
    assert [call[0] for call in slow.calls] == ["search", "card"]


async def test_the_result_fits_in_8_kb(choose):
    words = "с влажной уборкой, станцией самоочистки и управлением со смартфона, " * 4
    rows = [robot(f"Domio R{number} {words}", 9000 + number, 4.8, 100 * number) for number in range(1, 40)]
    choice = await choose(fake_shop("wb", *rows), limit=10)
    assert len(json.dumps(choice, ensure_ascii=False, separators=(",", ":")).encode()) <= 8000
    assert (choice["models"], kinds(choice["warnings"])) == (39, ["models.shortened"])


@pytest.mark.parametrize("query", ["https://wb.test/1", "wb.test/1", "123456789", "до 20000", "что выбрать?"])
async def test_a_query_that_names_no_kind_of_thing_is_refused_before_any_request(serve, query):
    wb = fake_shop("wb")
    error = await (await serve(SOURCE, wb)).error("compare_models", query=query)
    assert (error["code"], wb.calls) == ("bad_request", [])


async def test_the_command_prints_the_models_and_writes_a_page(command, wb, ozon, tmp_path):
    wb.sell(1, "Робот-пылесос Domio R5 \x1b[31m", 15_000, rating=4.8, review_count=120, delivery_days=1)
    code, output = await command("models", NEED, "до", 20_000, "--html", tmp_path / "page.html")
    assert (code, "\x1b" in output, "Domio R5" in (tmp_path / "page.html").read_text("utf-8")) == (0, False, True)
    assert all(part in output for part in ("up to 20 000 ₽", "rated 4.8, 120 reviews", "delivery tomorrow"))
    wb.error = ozon.error = RynokError("timeout", "Late.")
    code, output = await command("models", NEED, "--json")
    assert (code, json.loads(output)["items"]) == (1, [])
