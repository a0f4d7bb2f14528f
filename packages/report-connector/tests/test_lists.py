import pytest
from openpyxl import Workbook

from mcp_core import RynokError
from report_connector.lists import read_keywords, read_products

WB = "https://www.wildberries.ru/catalog/12345678/detail.aspx"
OZON = "https://www.ozon.ru/product/chay-987654321/"
PRICED = [(WB, None, 1990), (OZON, None, None)]


@pytest.fixture
def saved(tmp_path):
    def save(content, suffix=".csv", encoding="utf-8"):
        path = tmp_path / f"list{suffix}"
        if isinstance(content, str):
            path.write_bytes(content.encode(encoding))
        else:
            book = Workbook()
            for row in content:
                book.active.append(row)
            book.save(path := path.with_suffix(".xlsx"))
        return path

    return save


def products(path):
    return [tuple(each[1:]) for each in read_products(path)[0]]


def refusal(read, path):
    with pytest.raises(RynokError) as raised:
        read(path)
    return raised.value.message.kind, raised.value.message.params.get("line")


@pytest.mark.parametrize("suffix", [".csv", ".txt"])
@pytest.mark.parametrize(
    "content",
    [
        f"{WB};1990\n{OZON}",
        f"{WB},1990\n{OZON},\n",
        f"{WB} 1 990 ₽\n{OZON}",
        f"- {WB} — 1990\n- {OZON}",
        f"\ufeffСсылка;РРЦ\r\n{WB};1 990,00\r\n;\r\n{OZON};\r\n",
        f'LINK,Recommended price\n{WB},"1990.00"\n{OZON},0\n',
        f"Прайс на 31.12.2026;;\n\nТовар;ССЫЛКА;РРЦ, руб.\nЧай;{WB};1990\nКофе;{OZON};-\nИтого;;1990\n",
        f"Артикул\tСсылка\tМРЦ\nSKU-1\t{WB}\t1990\nSKU-2\t{OZON}\t\n",
        f"Мои товары\n{WB};1990\n{OZON}",
        f"| Ссылка | РРЦ |\n|---|---|\n| [Чай]({WB}) | 1990 |\n| {OZON} | |",
        [["Цены"], [], ["№", "Ссылка на товар", "Рекомендованная цена"], [1, WB, 1990], [2, OZON]],
    ],
)
def test_a_price_list_reads_alike_however_it_is_saved(saved, content, suffix):
    assert products(saved(content, suffix)) == PRICED


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16"])
def test_windows_encodings(saved, encoding):
    assert products(saved(f"Ссылка;РРЦ\n{WB};1990\n{OZON};", encoding=encoding)) == PRICED


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("12345678\n23456789.0\n", [("12345678", None, None), ("23456789", None, None)]),
        ("Артикул WB\n12345678\n", [("12345678", "wb", None)]),
        ("Артикул;Магазин;РРЦ\n12 345 678;Озон;500\n", [("12345678", "Озон", 500)]),
        ("Артикул;Артикул продавца;Артикул WB\n1001;A-17;12345678\n", [("12345678", "wb", None)]),
        ("Товар;WB;Ozon ID;РРЦ\nЧай;12345678;987654321;90", [("12345678", "wb", 90), ("987654321", "ozon", 90)]),
        (f"Ссылка на WB;Ссылка Озон;РРЦ WB;РРЦ Ozon\n{WB};{OZON};90;95", [(WB, "wb", 90), (OZON, "ozon", 95)]),
        ([["nmID", "РРЦ"], [12345678, 99.5]], [("12345678", None, 99.5)]),
    ],
)
def test_articles_and_their_shops(saved, content, expected):
    assert products(saved(content)) == expected


def test_a_plain_price_is_not_taken_for_the_recommended_one(saved):
    listed, warnings = read_products(saved(f"Ссылка;Цена\n{WB};1990"))
    assert (listed[0].recommended, [each.kind for each in warnings]) == (None, ["products.other_price"])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Артикул;РРЦ\n1,23457E+11;90", ("products.rounded", 2)),
        ("Артикул;РРЦ\n12345678;от 90", ("products.bad_price", 2)),
        ("Артикул;РРЦ\n12345678;#Н/Д", ("list.lost_value", 2)),
        ("Артикул;РРЦ\n12345678;90\n;95", ("products.none", 3)),
        ("Артикул;РРЦ;МРЦ\n12345678;90;85", ("products.two_prices", 2)),
        ("Товар;РРЦ\nЧай чёрный;90", ("products.no_article", 2)),
        ("12345678;23456789", ("list.no_header", 1)),
        ("12345678, 23456789", ("list.no_header", 1)),
        ("12345678;90;80", ("list.no_header", 1)),
        (f"{WB};{OZON}", ("list.no_header", 1)),
        ("Запрос;Частота\nчай;100", ("seller_list.no_column", None)),
        ("Ссылка;РРЦ\n;\n", ("seller_list.empty", None)),
    ],
)
def test_what_is_in_doubt_is_refused_with_its_line(saved, content, expected):
    assert refusal(read_products, saved(content)) == expected


def test_two_thousand_long_links_fit(saved):
    rows = [["Ссылка", "РРЦ"], *([f"{OZON}?n={n}&{'a' * 300}", n + 1] for n in range(2000))]
    for content in (rows, "\n".join(f"{link};{price}" for link, price in rows)):
        assert [price for _, _, price in products(saved(content))] == list(range(1, 2001))


@pytest.mark.parametrize(
    "content",
    [
        "чайник 1,5 л\nдоставка\nтовары для дома",
        "\ufeffКЛЮЧЕВЫЕ СЛОВА\r\nчайник 1,5 л\r\n\r\nдоставка\r\nтовары для дома\r\n",
        "Семантика на декабрь\nЗапрос\nчайник 1,5 л\nдоставка\nтовары для дома",
        "1. чайник 1,5 л\n2. доставка\n3. товары для дома",
        "чайник 1,5 л;12 000\nдоставка;500\nтовары для дома;7\nИтого;12 507",
        'Keyword,Frequency\n"чайник 1,5 л",12000\nдоставка,500\nтовары для дома,7',
        [["Артикул", "Ключевая фраза"], [12345678, "чайник 1,5 л"], [None, "доставка"], [None, "товары для дома"]],
    ],
)
def test_keywords_read_alike_however_they_are_saved(saved, content):
    assert read_keywords(saved(content)) == (["чайник 1,5 л", "доставка", "товары для дома"], [])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("чай, кофе, какао", ("keywords.comma", 1)),
        ("чай;кофе", ("list.no_header", 1)),
        ("Артикул;РРЦ\n12345678;90", ("seller_list.no_column", None)),
        ("Р§Р°Р№ С‡С‘СЂРЅС‹Р№", ("list.garbled", 1)),
    ],
)
def test_keywords_in_doubt_are_refused(saved, content, expected):
    assert refusal(read_keywords, saved(content)) == expected


def test_a_line_that_may_be_data_is_not_dropped_as_a_heading(saved):
    assert read_keywords(saved("набор ключей\nключи\nозон"))[0] == ["набор ключей", "ключи", "озон"]
    assert [each[0] for each in products(saved("1234\n12345678"))] == ["1234", "12345678"]


def test_one_table_gives_both_products_and_keywords(saved):
    path = saved("Артикул;Запрос\n12345678;чай\n;кофе")
    assert (products(path), read_keywords(path)[0]) == ([("12345678", None, None)], ["чай", "кофе"])
