"""What a page says must come back unchanged, and what is no page must not come back."""

import subprocess
import sys

import pytest

from mcp_core.transport.scripted import Reply

URL = "https://site.example/"
CAUTIONS = "<h2>Противопоказания</h2><ul><li>Детский возраст</li><li>Высокая влажность</li></ul>"


@pytest.fixture
def read(research, sites):
    async def content(reply):
        sites.on("site.example", reply)
        return (await (await research(READ_REMOTE="false")).call("read_page", url=URL))["content"]

    return content


@pytest.mark.parametrize(
    ("frame", "section", "words"),
    [
        ("article", CAUTIONS, ["Противопоказания", "Высокая влажность"]),
        ("main", "<p>Цена: 4990</p>", ["Цена: 4990"]),
        ("div", CAUTIONS, ["Противопоказания", "Высокая влажность"]),
    ],
)
async def test_a_section_beside_the_prose_is_kept(read, page, prose, frame, section, words):
    text = f'<div class="text"><p>{prose}</p><p>Далее. {prose}</p></div>'
    content = await read(page(f'<{frame} class="post"><h1>Прибор</h1>{text}<section>{section}</section></{frame}>'))
    assert [word for word in words if word not in content] == []


@pytest.mark.parametrize("is_article", [True, False])
async def test_raised_and_lowered_digits_stay_apart(read, page, prose, is_article):
    numbers = (
        "10<sup>5</sup> Па, <span>1299</span><sup><span>90</span></sup> рублей, 10<sup>-3</sup>, 2<sup>3</sup>4, "
        "101<sub>2</sub>, H<sub>2</sub>O, 1<sup>st</sup>"
    )
    content = await read(page(f"<p>{prose if is_article else ''} {numbers}</p>"))
    assert "10^5 Па, 1299^90 рублей, 10^-3, 2^3 4, 101_2, H" in content
    assert content.count("^") == 4


@pytest.mark.parametrize(
    "body",
    [
        "The requested URL was rejected. Please consult with your administrator.<br>Your support ID is: 12345",
        "<p>Доступ с вашего IP-адреса временно ограничен. Введите символы с картинки</p>",
        "<p>Магазин</p><h1>Доступ ограничен</h1><p>Повторите позже.</p>",
        "<h1>Магазин</h1><h2>Доступ ограничен</h2><p>Повторите позже.</p>",
        "<h1>Shop</h1><h2>Access denied</h2><h2>What now?</h2><p>Write to us. Your IP: 192.0.2.1</p>",
        "<p>Shop</p><p>Your IP address 192.0.2.1 has been blocked.</p>",
        f"<header><h1>Доступ ограничен</h1></header><main><p>{'Повторите позже, или напишите нам. ' * 20}</p></main>",
    ],
)
async def test_a_block_page_with_status_200_is_an_error(research, sites, page, body):
    sites.on("site.example", page(body))
    assert (await (await research(READ_REMOTE="false")).error("read_page", url=URL))["reason"] == "blocked"


@pytest.mark.parametrize(
    "body",
    [
        "<h1>Контакты</h1><p>Тверь, Советская, 1.</p><form><p>Введите символы с картинки</p></form>",
        "<h1>Errors</h1><h2>Access denied</h2><p>Renew the key.</p><h2>Not found</h2><p>Check the id.</p>",
        "<h1>Заказ</h1><h2>Почти готово</h2><p>Заберите его завтра.</p>",
        "<h1>Парк</h1><p>Доступ ограничен до мая: идёт ремонт.</p>",
    ],
)
async def test_a_short_real_page_with_such_words_is_content(read, page, body):
    assert (await read(page(body))).startswith("# ")


@pytest.mark.parametrize(
    ("kind", "text", "encoding"),
    [
        ("text/plain; charset=windows-1251", "Цена: 500 руб.", "cp1251"),
        ('application/json;Charset="KOI8-R"', '{"city":"Москва"}', "koi8-r"),
        ("text/plain; charset=utf-16le", "цена", "utf-16"),
        ("text/plain; charset=iso-8859-1", "5 €", "cp1252"),
        ("text/plain; charset=windows-1251", "Цена", "utf-8"),
        ("text/plain; charset=unheard-of", "Price", "ascii"),
        ("text/plain; charset=zlib", "Price", "ascii"),
        ("application/xml", '<?xml version="1.0" encoding="windows-1251"?><a>Юань</a>', "cp1251"),
        ("text/plain", "", "utf-8-sig"),
    ],
)
async def test_a_short_text_is_read_in_its_charset(read, kind, text, encoding):
    assert await read(Reply(text.encode(encoding), headers={"Content-Type": kind})) == text


@pytest.mark.parametrize(
    ("kind", "meta"),
    [
        ("text/html; charset=windows-1251", ""),
        ("text/html; charset=windows-1251", '<meta charset="koi8-r">'),
        ("text/html; charset=utf-8", '<meta charset="windows-1251">'),
        ("text/html", '<meta charset="windows-1251">'),
    ],
)
async def test_a_short_page_is_read_in_its_charset(read, kind, meta):
    body = f"<html><head>{meta}</head><body><p>500 руб.</p></body></html>".encode("cp1251")
    assert await read(Reply(body, headers={"Content-Type": kind})) == "500 руб."


async def test_a_stray_byte_spoils_only_itself(read):
    assert await read(Reply("Цена чая".encode()[:-1], headers={"Content-Type": "text/plain"})) == "Цена ча\ufffd"


def test_the_extractors_warn_nobody_and_stay_out_of_the_server():
    script = """
import sys
from research_connector import connector, service
from research_connector.read.extract.html.page import page_text
connector()
assert not {"trafilatura", "readability", "urllib3", "lxml", "pypdfium2", "mammoth", "openpyxl"} & sys.modules.keys()
assert page_text(b"<p>Some words, and more of them.</p>", "https://site.example/", 1).content
assert {"trafilatura", "readability"} <= sys.modules.keys()
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=30)
    assert (ended.returncode, ended.stderr) == (0, "")
