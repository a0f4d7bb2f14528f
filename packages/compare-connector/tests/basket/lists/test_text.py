import pytest

from mcp_core import RynokError

WANTED = [("Молоко 3,2% 1 л", 2), ("iPhone 16 128", 1)]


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
        "Бутылка 0,6, розовая",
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
    ("content", "kind", "line"),
    [
        ("чай\npoco x6", "doubt", 2),
        ("чай\nхлеб,3", "doubt", 2),
        ("чай;1,5", "bad_quantity", 1),
        ("Май\nчай;1\nкофе;2", "title", 1),
        ("123456;2", "only_a_number", 1),
        ("чай;0", "bad_quantity", 1),
        ("чай;1.000", "bad_quantity", 1),
        ("1;чай;2", "no_header", 1),
        ("Товар;Надо\nчай;2", "no_quantity_column", 2),
        ("Товар,Количество\nМолоко 3,2,1", "extra_cells", 2),
        ("Товар;Количество\n;2", "no_product", 2),
        ("\n\n", "empty", None),
        ("", "empty", None),
        ("чай\n" + "я" * 9000, "long_line", 2),
        ("чай\n" * 21, "too_long", None),
        pytest.param("чай\n" * 100_000, "too_large", None, id="large"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00\x98\xff", "not_a_list", None),
    ],
)
def test_what_cannot_be_read_for_sure_is_named(refusal, content, kind, line):
    assert refusal(content) == (f"list.{kind}", line)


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
    with pytest.raises(RynokError) as raised:
        read(f"чай\n{line}\n", suffix)
    problem, fix, figure = raised.value.message, raised.value.next_step, line.split()[-1]
    assert (problem.kind, problem.params) == ("list.doubt", {"line": 2, "text": figure})
    assert (fix.kind, fix.params) == (
        "list.either_reading",
        {"name": line.removesuffix(figure).rstrip(" ,-—"), "figure": figure},
    )


@pytest.mark.parametrize("row", ["кроссовки Nike Air Max 90, 42", "iPhone,16", "кеды,38"])
def test_a_size_is_no_count_in_a_column_either(refusal, row):
    assert refusal(f"чай,1\n{row}\n") == ("list.doubt", 2)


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
    ("content", "kind", "line"),
    [
        ("Товар;Количество;Ед. изм.\nСыр;300;г", "measure", 2),
        ("Товар;Единица измерения;Количество\nКабель;м;30", "measure", 2),
        ("Товар;Количество;В чём\nСыр;2;кг.", "measure", 2),
        ("Товар;Количество, г\nСыр;300", "no_quantity_column", 2),
        ("чай;2\nТовар;Количество\nкофе;1", "outside_table", 1),
    ],
)
def test_a_table_that_would_be_misread_is_refused(refusal, content, kind, line):
    assert refusal(content) == (f"list.{kind}", line)
