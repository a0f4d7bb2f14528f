import pytest

from compare_connector.basket.lists import read_list
from mcp_core import RynokError

WANTED = [("Молоко 3,2% 1 л", 2), ("iPhone 16 128", 1)]


@pytest.fixture
def read(tmp_path):
    def run(content, suffix=".csv", encoding="utf-8"):
        path = tmp_path / f"list{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return [(line.query, line.quantity) for line in read_list(path).lines]

    return run


@pytest.mark.parametrize(
    "content",
    [
        "Молоко 3,2% 1 л;2\niPhone 16 128",
        "Товар;Количество\r\nМолоко 3,2% 1 л;2,00\r\n;\r\niPhone 16 128;\r\nИтого;3\r\n",
        'sep=,\nQTY,Product\n2,"Молоко 3,2% 1 л"\n1,iPhone 16 128\n',
        "Закупка на май;;\n\n№;Наименование;Кол-во, шт.;Заметка\n1;Молоко 3,2% 1 л;2 шт;\n2;iPhone 16 128;1;срочно\n",
        "sep=;\nМолоко 3,2% 1 л;2\niPhone 16 128;1\n",
        '"Молоко 3,2% 1 л",2\niPhone 16 128,1\n',
        '"Молоко 3,2% 1 л",2.0,\niPhone 16 128,1.0,\n',
        "\tМолоко\u00a03,2% 1 л\t2\n\tiPhone 16 128\t1\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_a_table_reads_alike_however_it_was_saved(read, content, encoding):
    assert read(content, encoding=encoding) == WANTED


@pytest.mark.parametrize("first", ["{}; 2", "{} — 2 шт.", "{}, 2", "{} x 2", "{} ×2", "2 x {}", "1. {} - 2", "- {}\t2"])
def test_a_typed_list(read, first):
    assert read(f"Список покупок\n# на субботу\n{first.format(WANTED[0][0])}\n\n• iPhone 16 128 \n", ".txt") == WANTED


@pytest.mark.parametrize(
    "name",
    [
        "POCO X6",
        "Яйца С0, 10 шт",
        "коврик 60 x 90",
        "Молоко 3,2",
        "1.5 л воды",
        'Монитор 27"',
        "4 x 4 джип",
        "чай 👩\u200d🔬 ✅",
    ],
)
@pytest.mark.parametrize("suffix", [".txt", ".csv"])
def test_a_number_in_a_name_is_no_quantity(read, name, suffix):
    assert read(f"чай\n{name}\n", suffix) == [("чай", 1), (name, 1)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("чай\npoco x6", "line 2, «x6» may be a quantity"),
        ("чай\nхлеб,3", "line 2, «,3» may be a quantity"),
        ("чай;1,5", "line 1, the quantity «1,5»"),
        ("Май\nчай;1\nкофе;2", "line 1 alone has no quantity"),
        ("123456;2", "line 1 has only a number"),
        ("чай;0", "the quantity «0»"),
        ("чай;1.000", "the quantity «1.000»"),
        ("1;чай;2", "line 1 has 3 columns"),
        ("Товар;Надо\nчай;2", "no column is headed"),
        ("Товар,Количество\nМолоко 3,2,1", "line 2 has more cells"),
        ("Товар;Количество\n;2", "line 2 names no product"),
        ("\n\n", "has 0 products"),
        ("чай\n" * 21, "has 21 products"),
        pytest.param("чай\n" * 100_000, "too large", id="large"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00\x98\xff", "not text"),
    ],
)
def test_what_cannot_be_read_for_sure_is_named(read, content, cause):
    with pytest.raises(RynokError, match=cause):
        read(content)


@pytest.mark.parametrize(
    "line",
    [
        "iPhone 16 - 128",
        "кроссовки Nike Air Max 90, 42",
        "телевизор Samsung — 55",
        "кеды, 38",
        "памперсы Huggies - 4",
        "подгузники - 4",
        "PlayStation - 5",
        "rtx 5060 - 8",
        "яйца, 10",
    ],
)
@pytest.mark.parametrize("suffix", [".txt", ".csv"])
def test_a_bare_number_that_may_be_a_size_or_a_model_is_refused_with_the_fix(read, line, suffix):
    with pytest.raises(RynokError, match=r"line 2, «(\d+)» may be a quantity.*; \1» for that many.* \1; 1» for one"):
        read(f"чай\n{line}\n", suffix)


@pytest.mark.parametrize("row", ["кроссовки Nike Air Max 90, 42", "iPhone,16", "кеды,38"])
def test_a_size_is_no_count_in_a_column_either(read, row):
    with pytest.raises(RynokError, match=r"line 2, .* may be a quantity"):
        read(f"чай,1\n{row}\n")


def test_plain_counts_are_read(read):
    lines = "хлеб - 2\nмолоко, 3\nrtx 5070 - 2\nfairy 900 ml, 4\nкеды - 38 шт\nкеды; 38\nhttps://wb.test/1 - 40"
    assert [quantity for _, quantity in read(lines, ".txt")] == [2, 3, 2, 4, 38, 38, 40]
    assert read("кофе Lavazza,2\nтетрадь,12\n") == [("кофе Lavazza", 2), ("тетрадь", 12)]


@pytest.mark.parametrize(
    "content",
    [
        "Продукты:\n1. {milk}; 2\nХимия:\n- {phone}\n",
        "Покупки на неделю\n{milk}; 2\n{phone}; 1\nИтого к оплате: 178 руб.\n",
        "Товары, которые нужны\n{milk} - 2\n{phone}\n",
        "{milk};2\nПродукты;\n{phone};\n",
        "Товар\n{milk} - 2\n{phone}\n",
        "Товар;Кол-во, уп.;Цена\nПродукты;;\n{milk};2;89\nТехника:;;\n- {phone};1;9\nИтого к оплате;;187\n",
        "№;Товар;Кол-во;Ед. изм.\n1;{milk};2;бут.\n2;{phone};1;шт\n3;Доставка;1;усл.\nВсего наименований 2;;;\n",
    ],
)
@pytest.mark.parametrize("suffix", [".txt", ".csv"])
def test_titles_sections_and_totals_are_no_products_and_hide_none(read, content, suffix):
    assert read(content.format(milk=WANTED[0][0], phone=WANTED[1][0]), suffix) == WANTED


@pytest.mark.parametrize("suffix", [".txt", ".csv"])
def test_a_product_that_sounds_like_a_heading_or_a_total_is_kept(read, suffix):
    names = ["Total Quartz 9000", "Хлеб, продукты", "Всего один день"]
    assert read("\n".join(names), suffix) == [(name, 1) for name in names]


def test_a_link_is_more_exact_than_a_name(read):
    table = "Товар;Ссылка;Кол-во\nкеды;https://wb.test/1;2\nчай;нет;1\nкофе;;1\n"
    assert read(table) == [("https://wb.test/1", 2), ("чай", 1), ("кофе", 1)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Товар;Количество;Ед. изм.\nСыр;300;г", "line 2 asks for «300 г»"),
        ("Товар;Единица измерения;Количество\nКабель;м;30", "line 2 asks for «30 м»"),
        ("Товар;Количество;В чём\nСыр;2;кг.", "line 2 asks for «2 кг.»"),
        ("Товар;Количество, г\nСыр;300", "no column is headed"),
        ("чай;2\nТовар;Количество\nкофе;1", "line 1 looks like a product"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(read, content, cause):
    with pytest.raises(RynokError, match=cause):
        read(content)
