import logging
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_core import Offer, RynokError, parsing
from mcp_core.cities import city_name, same_city
from mcp_core.cli.files import OutputFile
from mcp_core.cli.terminal import link, plain
from mcp_core.logs import SafeFormatter
from mcp_core.redaction import redact
from mcp_core.runtime.cache import Cache


@pytest.mark.parametrize(
    ("value", "amount"),
    [("53\u2009558\u00a0₽", 53558), ("115,50 ₽", 115.5), ("51140.000000", 51140), ("¥66.8", 66.8), (7.0, 7)],
)
def test_money(value, amount):
    assert parsing.money(value) == amount


@pytest.mark.parametrize(
    "value",
    ["1.2K", "19-99", "-5", "+5", "от 500", "1,234", "1.234", "12 34", "5%", "", "0", 0, -1, True, float("nan"), [5]],
)
def test_what_is_not_money(value):
    assert parsing.money(value) is None


@given(st.one_of(st.text(), st.text("0123456789 .,-+₽kK\u2009", max_size=14)))
def test_price_coercion_never_invents_a_number(value):
    if (amount := parsing.money(value)) is not None:
        (written,) = re.findall(r"\d[\d.,]*\d|\d", "".join(value.split()))
        assert amount == float(written.replace(",", ".")) > 0


@pytest.mark.parametrize(
    ("value", "number"),
    [
        ("3 244 отзыва", 3244),
        ("(30)", 30),
        (0, 0),
        ("2.9k", None),
        ("400+", None),
        ("2 тыс. отзывов", None),
        (True, None),
    ],
)
def test_count(value, number):
    assert parsing.count(value) == number


def test_ratings_dates_and_flags():
    assert [parsing.rating(value) for value in ("4,8", 4.599999904, 0, "0.0", 7)] == [4.8, 4.6, None, None, None]
    assert parsing.rating(98, out_of=100) == 4.9
    assert parsing.iso_date("2026-02-19T10:00:00.123456789Z") == "2026-02-19"
    assert [parsing.iso_date(value) for value in (1767214800, "вчера", 1e30)] == ["2026-01-01", None, None]
    assert [parsing.flag(value) for value in ("false", True, 1)] == [False, True, None]


def test_json_inside_a_script():
    assert parsing.json_after('x = JSON.parse("{\\"a\\": \\"});\\"}");', r"JSON\.parse\(") == {"a": "});"}
    for page in ("nothing", "x = {broken"):
        with pytest.raises(RynokError):
            parsing.json_after(page, "x =")


def test_a_description_is_plain_and_bounded():
    assert parsing.description("<p>Раз</p><script>alert(1)</script><p>два &amp; три</p>") == "Раз два & три"
    assert len(parsing.description("я" * 10_000)) == parsing.LONGEST_DESCRIPTION + 1


def test_an_offer_drops_prices_that_are_no_discount():
    offer = Offer(
        source="s", id="1", title="t", url=None, price=9, old_price=9, conditional_price=9, price_condition="club"
    )
    assert offer.as_dict() == {"source": "s", "id": "1", "title": "t", "price": 9, "currency": "RUB"}


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("спб", "Санкт-Петербург"),
        ("St. Petersburg", "Санкт-Петербург"),
        ("MOSCOW", "Москва"),
        ("г. москва", "Москва"),
        ("Yekaterinburg", "Екатеринбург"),
        ("Nizhny Novgorod", "Нижний Новгород"),
        ("Chelyabinsk", "Челябинск"),
        ("ростов на дону", "Ростов-на-Дону"),
        ("Урюпинск", "Урюпинск"),
    ],
)
def test_city_names(typed, name):
    assert city_name(typed) == name


def test_same_city():
    assert same_city("г Москва, ул. Тверская", "Moscow")
    assert not same_city("Омск", "Томск")


def test_the_cache_is_bounded_by_size_and_keeps_what_is_used():
    cache = Cache(max_bytes=4000)
    for key in "abc":
        cache.put(key, "x" * 1000, 60)
        cache.get("a")
    cache.put("huge", "x" * 5000, 60)
    assert [key for key in ("a", "b", "c", "huge") if cache.get(key)] == ["a", "c"]


def test_secrets_and_addresses_are_hidden(monkeypatch):
    monkeypatch.setenv("MCP_API_KEYS", "first-key-1, second-key-2")
    text = "second-key-2 socks5://me:p@ss@proxy 203.0.113.7 2001:db8::1 https://x/?a=1&api_key=abc Bearer abcdefgh1"
    assert (
        redact(text)
        == "[hidden] socks5://[hidden]@proxy [hidden] [hidden] https://x/?a=1&api_key=[hidden] Bearer [hidden]"
    )
    assert (
        redact("127.0.0.1:9222 Chrome/156.0.8078.73 at 10:20:30") == "127.0.0.1:9222 Chrome/156.0.8078.73 at 10:20:30"
    )
    record = logging.makeLogRecord({"msg": "a\nb\x1b[2J first-key-1"})
    assert SafeFormatter().format(record).endswith("a b [2J [hidden]")


def test_outside_text_cannot_drive_a_terminal():
    assert plain("\x1b]0;x\x07[red]a\u202eb\x9b").plain == "]0;x[red]ab"
    assert not link("a", "https://x/\x1b\\").spans
    assert not link("a", "javascript:alert(1)").spans


def test_csv_for_russian_excel(tmp_path):
    path = tmp_path / "out.csv"
    with OutputFile(path, overwrite=True).csv(["a", "b"]) as write:
        write(["=1+1", 1.5, " @x", -2, None, "a;b"])
    assert path.read_bytes() == "\ufeffa;b\r\n'=1+1;1,5;' @x;-2;;\"a;b\"\r\n".encode()
    with pytest.raises(ZeroDivisionError), OutputFile(path, overwrite=True).csv(["lost"]) as write:
        write([1 / 0])
    assert [file.name for file in tmp_path.iterdir()] == ["out.csv"]
    assert "a;b" in path.read_text(encoding="utf-8-sig")


def test_a_file_that_appears_during_the_work_is_not_replaced(tmp_path):
    output = OutputFile(tmp_path / "out.txt", overwrite=False)
    with pytest.raises(RynokError) as raised, output.text() as file:
        file.write("ours")
        output.path.write_text("theirs")
    assert (raised.value.message.kind, output.path.read_text()) == ("file.exists", "theirs")
    assert list(tmp_path.iterdir()) == [output.path]


def test_a_librarys_log_line_keeps_only_an_addresss_host():
    record = logging.makeLogRecord({"name": "httpcore", "msg": "Lost https://crm.test/rest/1/abcdefgh/x?a=1 again"})
    assert SafeFormatter().format(record).endswith("Lost https://crm.test again")
