import csv
import json

import pytest

from mcp_core import Reason, RynokError
from mcp_core.testing import kind, kinds, notice_of

PHONE, CARD, MOUSE = "Смартфон Apple iPhone 16 128 ГБ", "Видеокарта GeForce RTX 5070", "Мышь Logitech G102"
ITEMS = [{"query": "iphone 16 128"}, {"query": "rtx 5070", "quantity": 2}, {"query": "logitech g102", "quantity": 3}]
BLOCKED = RynokError("transport_down", "Refused.", reason=Reason.BLOCKED)


@pytest.fixture(autouse=True)
def goods(wb, ozon):
    wb.sell(1, PHONE, 60_000), wb.sell(2, CARD, 55_000), wb.sell(3, MOUSE, 1500.1), wb.sell(4, "Чехол iPhone 16", 99)
    ozon.sell(1, PHONE, 61_000), ozon.sell(2, CARD, 54_000, conditional_price=50_000, price_condition="card")


def places(basket):
    return [(item["source"], item["total"]) for item in basket["split"]["items"]]


async def test_the_split_the_single_shop_and_the_lines_not_found(start, era):
    basket = await (await start(mode=era)).call("compare_basket", items=[*ITEMS, "iphone 16 512"])
    assert places(basket) == [("wb", 60_000), ("ozon", 108_000), ("wb", 4500.3)]
    single = basket["single"]
    assert (basket["split"]["total"], basket["complete"]) == (172_500.3, True)
    assert (single["source"], single["total"], single["extra_cost"]) == ("wb", 174_500.3, 2000)
    assert [(item["line"], item["url"]) for item in single["instead"]] == [(2, "https://wb.test/2")]
    assert basket["not_found"] == [{"line": 4, "query": "iphone 16 512", "quantity": 1, "reason": f"Nearest: {PHONE}"}]
    assert "delivery" not in basket["split"]
    assert kind(basket["warnings"][0]) == "basket.delivery"


async def test_stated_delivery_duty_and_minimum_orders_count(start, wb, ozon):
    wb.sell(1, PHONE, 60_000, customs_duty=1500)
    ozon.sell(2, CARD, 54_000, delivery_fee=500)
    wb.sell(3, MOUSE, 1500, min_order=5)
    basket = await (await start()).call("compare_basket", items=ITEMS)
    assert places(basket) == [("ozon", 61_000), ("ozon", 108_500), ("wb", 7500)]
    assert (basket["split"]["delivery"], kind(basket["split"]["items"][2]["note"])) == (500, "basket.minimum")
    assert basket["single"]["instead"][0]["customs_duty"] == 1500


async def test_a_perk_lets_its_price_count_and_says_so(start):
    basket = await (await start()).call("compare_basket", items=ITEMS[1], perks=["ozon_card"])
    assert (places(basket), basket["split"]["items"][0]["price_condition"]) == ([("ozon", 100_000)], "card")


async def test_a_shop_that_lacks_a_line_is_not_called_cheaper(start, wb, ozon):
    del wb.goods["2"]
    single = (await (await start()).call("compare_basket", items=ITEMS))["single"]
    assert (single["source"], single["missing"], "extra_cost" in single) == ("wb", [2], False)


async def test_a_shop_crowded_out_of_the_comparison_still_counts(start, wb, ozon):
    for number in range(100, 201):
        wb.sell(number, PHONE, 59_000)
    del wb.goods["2"]
    assert (await (await start()).call("compare_basket", items=ITEMS[:2]))["single"]["total"] == 169_000


async def test_a_failure_is_never_not_found_and_is_not_remembered(start, wb):
    wb.error, tools, items = BLOCKED, await start(), [*ITEMS, "https://ozon.test/404"]
    basket = await tools.call("compare_basket", items=items)
    assert (basket["complete"], basket["not_found"]) == (False, [])
    assert kinds(line["reason"] for line in basket["not_checked"]) == ["silent_shops", "quoted"]
    silent = notice_of(basket["warnings"][1])
    assert (silent.kind, silent.subject.params["numbers"]) == ("no_answer", (1, 2, 3))
    wb.error = None
    assert len((await tools.call("compare_basket", items=items))["split"]["items"]) == 3


@pytest.mark.parametrize(
    "given",
    [
        {"items": []},
        {"items": ["чай"] * 21},
        {"items": [{"query": "чай", "quantity": -1}]},
        {"items": ["!"]},
        {"items": ["чай"], "sources": ["nowhere"]},
    ],
)
async def test_a_bad_basket_is_refused_before_any_request(start, wb, given):
    assert (await (await start()).error("compare_basket", **given))["code"] == "bad_request"
    assert not wb.asked


async def test_the_command_writes_a_sheet_for_russian_excel(command, wb, tmp_path):
    wb.sell(3, f"={MOUSE}", 1500.1)
    (tmp_path / "list.txt").write_text("rtx 5070; 2\nlogitech g102; 3\n@чайник\n", "utf-8")
    code, output = await command("basket", tmp_path / "list.txt", "--city", "спб")
    assert (code, "Cheapest split: 112 500.30 ₽" in output, "Not found: line 3" in output) == (0, True, True)
    assert (tmp_path / "list.prices.csv").read_bytes().startswith(b"\xef\xbb\xbfPlan;Line;")
    with (tmp_path / "list.prices.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(r["Plan"], r["Product"], r["Offer"], r["Total"]) for r in csv.DictReader(file, delimiter=";")]
    assert rows[:7] == [
        ("Split", "rtx 5070", CARD, "108000"),
        ("Split", "logitech g102", f"'={MOUSE}", "4500,3"),
        ("Split total", "", "", "112500,3"),
        ("Single", "rtx 5070", CARD, "110000"),
        ("Single", "logitech g102", f"'={MOUSE}", "4500,3"),
        ("Single total", "", "", "114500,3"),
        ("Not found", "'@чайник", "", ""),
    ]


async def test_the_command_fails_when_nothing_was_checked_and_spares_the_list(command, wb, ozon, tmp_path):
    path, wb.error, ozon.error = tmp_path / "list.csv", BLOCKED, BLOCKED
    path.write_text("rtx 5070", "utf-8")
    code, output = await command("basket", path, "--json")
    assert (code, len(json.loads(output)["not_checked"])) == (1, 1)
    with pytest.raises(RynokError, match="the list itself"):
        await command("basket", path, "--out", path)
