import pytest

LINK = "https://wb.test/1"


@pytest.mark.parametrize(
    ("header", "row", "name"),
    [
        ("Наименование;Бренд;Модель", "iPhone;Apple;16 Pro 256 ГБ", "Apple iPhone 16 Pro 256 ГБ"),
        (
            "Colour;Storage (GB);Model;Brand;Product",
            "black;256;iPhone 16;Apple;phone",
            "Apple phone iPhone 16 256 GB black",
        ),
        (
            "Цвет;Память, ГБ;Товар;Производитель",
            "синий;256;Смартфон Galaxy S24;Samsung",
            "Смартфон Samsung Galaxy S24 256 ГБ синий",
        ),
        ("Бренд;Модель", "Apple;iPhone 16", "Apple iPhone 16"),
        ("Марка и модель;Объём памяти ТБ", "Samsung T7;1", "Samsung T7 1 ТБ"),
        ("Товар;Бренд;Модель", "Apple iPhone 16;APPLE;iPhone 16 Pro", "Apple iPhone 16 Pro"),
        ("Товар;Память;Цвет", "iPhone 16 256GB чёрный;256 ГБ;Черный", "iPhone 16 256GB чёрный"),
        ("Товар;Память", "iPhone 16 256;256", "iPhone 16 256"),
        ("Товар;Модель;Память", "флешка USB;3.0;64.0", "флешка USB 3.0 64 ГБ"),
        ("Товар;Память;ОЗУ", "MacBook Pro 16;512;16", "MacBook Pro 16 16 ГБ 512 ГБ"),
        ("Товар;Размер;Цвет", "кеды белые;42;белый", "кеды белые размер 42"),
        ("Товар;Размер", "кеды размер 42;42", "кеды размер 42"),
        ("Товар;Размер", "Air Max 90;90", "Air Max 90"),
        ("Товар;Объём, л;Бренд", "молоко;1,5;Простоквашино", "молоко Простоквашино 1,5 л"),
        ("Товар;Бренд;Цвет;Размер", "чайник;-;любой;", "чайник"),
    ],
)
def test_columns_that_describe_the_product_are_part_of_its_name(read, warned, header, row, name):
    table = f"Кол-во;{header}\n2;{row}\n"
    assert (read(table), warned(table)) == ([(name, 2)], {})


def test_a_size_beside_the_quantity_is_no_unit(read):
    assert read("Товар;Количество;Размер\nфутболка;2;L") == [("футболка размер L", 2)]


def test_skipped_columns_are_named_if_they_hold_anything(warned):
    table = "№;Товар;Артикул;Кол-во;Цена;Заметка;\n1;чай;A-1;2;99;;срочно\n"
    assert warned(table)["list.skipped_columns"]["headings"] == ("«Артикул»", "«Цена»", "№7")


def test_a_link_says_what_it_overrides(read, warned):
    table = f"Товар;Размер;Ссылка\nкеды;42;{LINK}\n"
    assert (read(table), warned(table)) == ([(LINK, 1)], {"list.link_alone": {"line": 2, "headings": ("«Размер»",)}})


def test_a_brands_link_is_not_the_products(read):
    assert read(f"Товар;Бренд\nкеды;[Nike]({LINK})") == [("кеды Nike", 1)]


def test_a_forms_blank_rows_are_skipped(read):
    assert read("№;Товар;Кол-во;Сумма;Куплено\n1;чай;2;10;FALSE\n2;;;0;FALSE\n") == [("чай", 2)]


def test_a_second_table_has_its_own_header(read):
    assert read("Товар;Кол-во\nчай;2\n\nQty;Item\n3;кофе\n") == [("чай", 2), ("кофе", 3)]


@pytest.mark.parametrize("suffix", [".txt", ".csv"])
@pytest.mark.parametrize(
    ("content", "kind", "line"),
    [
        ("position,needed,unit\niphone 16 128,2,pcs\nrtx 5070,1,pcs", "unknown_header", 1),
        ("position, needed, unit\niphone 16 128, 2, pcs", "unknown_header", 1),
        ("Заказ офиса\nвещь,надо\nчай,2\nrtx 5070,1", "unknown_header", 2),
        ("вещь,кому\nчай,маме", "unknown_header", 1),
        ("Вещь;Количество\nчай;2", "unknown_header", 1),
        ("Вещь\tНадо\tЗачем\nчай\t2\tпить", "unknown_header", 1),
        ("Вещь|Надо\nчай|2", "unknown_header", 1),
        ("| Вещь | Надо |\n|---|---|\n| чай | 2 |", "unknown_header", 1),
        ("Товар    Количество\nчай      2", "unknown_header", 1),
        ("iphone 16 128,2,pcs", "no_header", 1),
        ("rtx 5070, 2, pcs\nrtx 5060, 1, pcs", "no_header", 1),
        ("2,чай\n1,кофе", "no_header", 1),
        ("Товар;Цвет;Кол-во\n;синий;1", "no_product", 2),
        ("Товар;Кол-во\n#ССЫЛКА!;1", "lost_value", 2),
        ("- хлеб\nТовар;Кол-во\nчай;1", "outside_table", 1),
        ("|Товар|Кол-во|\n|-|-|\n|чай|1|\n\n- хлеб", "outside_table", 5),
    ],
)
def test_a_header_or_a_whole_row_is_never_searched(refusal, content, suffix, kind, line):
    assert refusal(content, suffix) == (f"list.{kind}", line)


@pytest.mark.parametrize(
    "content",
    [
        "| Товар | Количество |\n|---|---|\n| чай | 2 |\n| кофе | |\n",
        "# Закупка\nВот список:\n\n**Товар** | **Кол-во**\n:-- | --:\n**чай** | 2 шт\n`кофе` | 1\n**Итого** | 3\n",
        "## Утро\n|Товар|Кол-во|\n|-|-|\n|чай|2|\n\n## Вечер\n|№|Item|\n|-|-|\n|1|кофе|\n",
        "```\n| чай | 2 |\n| кофе | 1 |\n```",
        "чай | 2\nкофе",
    ],
)
def test_markdown(read, content):
    assert read(content, ".md") == [("чай", 2), ("кофе", 1)]


def test_a_bar_may_be_part_of_a_name(read):
    assert read("Идиот | Достоевский", ".md") == read("|Товар|Кол-во|\n|-|-|\n|Идиот \\| Достоевский|1|", ".md")


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ('Товар;Количество\n"кефир;1\nхлеб;3\n', 2),
        ('Товар;Количество\nхлеб;3\n\n"кефир;1', 4),
        ('Товар;Количество\n"кефир;1\nмонитор 27";3\n', 2),
        ('Товар;Количество\n"кефир;1\nсыр "Ламбер";3\n', 2),
        ('чай,1\n"кефир,1\nхлеб,3\n', 2),
        ('чай;1\nкефир;"1\nхлеб;3\n', 2),
    ],
)
def test_an_unclosed_quote_names_its_line(refusal, content, line):
    assert refusal(content) == ("list.open_quote", line)


def test_a_cell_may_run_over_lines(read):
    table = 'Товар;"Кол-во,\nшт";Заметка\n"чай\nчёрный";2;"утром; и\nвечером"\n"Домик" кефир;1;\n'
    assert read(table) == [("чай чёрный", 2), ("Домик кефир", 1)]
