from pathlib import Path

import pytest

from mcp_core import RynokError
from mcp_core.runtime.call import Caller
from mcp_core.testing import kind, kinds


async def test_a_hundred_prices_are_one_request(tools, wb, sites, read):
    links = [wb.sell(article, 100 + article) for article in range(1, 201)]
    result = await tools.call("report_prices", products=[*links, links[0]])
    assert [row["Price"] for row in read(result)["Prices"]] == list(range(101, 301))
    assert len(sites.asked("__internal")) == 2


async def test_each_line_says_what_is_known(tools, wb, bazaar, read):
    bazaar.cards = {"a": (500, 450), "b": RynokError("transport_down", "Refused.")}
    products = [wb.sell(1), "https://bazaar.test/a", wb.sell(2, 0), wb.link(3), "https://bazaar.test/b"]
    result = await tools.call("report_prices", products=[*products, "https://www.wildberries.ru/seller/5"])
    assert [(row["Status"], row["Price"]) for row in read(result)["Prices"]] == [
        ("On sale", 1000),
        ("On sale", 500),
        ("Sold out", None),
        ("Not found", None),
        ("Not read", None),
        ("Not read", None),
    ]
    assert not result["summary"]["complete"]


async def test_the_change_and_a_column_a_day(tools, wb, read, later):
    for hours, price in [(0, 1000), (24, 1100), (0, 1200), (24, 0), (24, 900.5)]:
        later(hours)
        book = read(await tools.call("report_prices", products=[wb.sell(1, price)]))
    assert book["Prices"][0]["Price change"] == -299.5
    days = {day: price for day, price in book["By day"][0].items() if not isinstance(day, str)}
    assert list(days.values()) == [900.5, 1200, 1000]
    assert list(days) == sorted(days, reverse=True)


async def test_another_city_has_a_past_of_its_own(tools, wb, read):
    await tools.call("report_prices", products=[wb.sell(1, 1000)])
    result = await tools.call("report_prices", products=[wb.sell(1, 1300)], city="Казань")
    assert read(result)["Prices"][0]["Price change"] is None


async def test_every_seller_under_the_recommended_price(tools, wb, read):
    ours = wb.sell(1, 990, "Кружка 450 мл", matchId=7, supplier="Мы")
    wb.sell(2, 800, "кружка, 450мл", matchId=7, supplier="Дешево")
    wb.sell(3, 500, "Кружка 300 мл", matchId=7, supplier="Похоже")
    wb.sell(4, 1000, "Кружка 450 мл", matchId=7, supplier="Честно")
    book = read(await tools.call("report_prices", products=[{"product": ours, "recommended": 1000}]))
    under = [(row["Seller"], row["Under by"], row["Same product"]) for row in book["Under recommended"]]
    assert under == [("Дешево", 200, "Yes"), ("Мы", 10, "Yes"), ("Похоже", 500, "Check it")]
    assert book["Prices"][0]["Sellers under it"] == 3


async def test_a_card_holders_price_is_never_a_breach(tools, bazaar, read):
    bazaar.cards = {"a": (1000, 900), "b": (1010, 950), "c": (980, 930)}
    bazaar.others = [("b", 950), ("c", 930), ("d", 1000)]
    result = await tools.call("report_prices", products=[{"product": "bazaar.test/a", "recommended": 1000}])
    assert [(row["Seller"], row["Price"]) for row in read(result)["Under recommended"]] == [("Seller c", 980)]
    assert bazaar.asked == ["a", "b", "c"]


async def test_unread_sellers_are_not_no_sellers(tools, wb, sites, read, too_many_requests):
    sites.on("duplicates", too_many_requests)
    products = [{"product": wb.sell(1), "recommended": 900}, {"product": wb.sell(2, matchId=7), "recommended": 900}]
    result = await tools.call("report_prices", products=products)
    assert [row["Sellers under it"] for row in read(result)["Prices"]] == [0, None]
    assert not result["summary"]["complete"]


async def test_a_file_as_excel_saves_it(tools, wb, read):
    wb.sell(10001, 700)
    Path("цены.csv").write_text("Прайс\r\n\r\nАртикул WB;РРЦ\r\n10001;1 000,00\r\n", "utf-8-sig")
    book = read(await tools.call("report_prices", file="цены.csv"))
    assert book["Under recommended"][0]["Under by"] == 300
    for file in ("нет.csv", "~никто/нет.csv"):
        assert kind((await tools.error("report_prices", file=file))["message"]) == "system.missing"
    for file in (".env", "a\0.csv", "/\\share/a.csv"):
        assert kind((await tools.error("report_prices", file=file))["message"]) == "report.file_kind"


@pytest.mark.parametrize("caller", [Caller(key_id="a" * 64), Caller(headers={"host": "localhost"})])
async def test_a_remote_caller_names_no_file(tools, wb, caller):
    Path("list.txt").write_text(wb.sell(1))
    with pytest.raises(RynokError) as refusal:
        await tools.runtime.call(tools.runtime.operation("report_prices"), {"file": "list.txt"}, caller)
    assert refusal.value.message.kind == "report.remote_file"


async def test_bad_lists_are_refused_before_any_request(tools, wb, sites):
    Path("long.txt").write_text("\n".join(map(wb.link, range(1, 2002))))
    twice = [{"product": wb.link(1), "recommended": price} for price in (100, 200)]
    for arguments, cause in [
        ({}, "report.no_list"),
        ({"products": ["12345"]}, "id_without_source"),
        ({"products": twice}, "prices.twice"),
        ({"products": list(map(wb.link, range(1, 2002)))}, "invalid.many"),
        ({"file": "long.txt"}, "report.too_many"),
    ]:
        assert kind((await tools.error("report_prices", **arguments))["message"]) == cause
    assert not sites.requests


async def test_another_currency_is_neither_a_breach_nor_a_change(tools, bazaar, read):
    bazaar.cards, products = {"a": (1000, None)}, [{"product": "bazaar.test/a", "recommended": 1000}]
    await tools.call("report_prices", products=products)
    bazaar.cards, bazaar.currency = {"a": (90, None)}, "CNY"
    result = await tools.call("report_prices", products=products)
    assert read(result)["Prices"][0].items() >= {"Price": 90, "Currency": "CNY", "Price change": None}.items()
    assert "under_recommended" not in result["summary"]["figures"]
    assert kind(result["warnings"][0]) == "prices.not_roubles"
    assert "90 CNY" in result["summary"]["findings"][-1]
    assert read(result)["By day"][0]["Currency"] == "CNY"


async def test_a_doubt_is_said_even_when_no_site_refused(tools, bazaar, read):
    bazaar.cards, bazaar.others = {"a": (1000, 900)}, [("b", 950)]
    ours = {"product": "bazaar.test/a", "recommended": 1000}
    result = await tools.call("report_prices", products=[ours])
    assert (kinds(result["warnings"]), result["summary"]["complete"]) == (["prices.unconfirmed"], False)
    assert read(result)["Under recommended"] == []
    result = await tools.call("report_prices", products=["bazaar.test/a", "wildberries.ru/seller/5"])
    assert (kinds(result["warnings"]), result["summary"]["complete"]) == (["prices.unread"], False)
