import pytest

from compare_connector.basket.lists import read_list
from mcp_core import RynokError

WANTED = [("Молоко 3,2% 1 л", 2), ("iPhone 16 128", 1)]


@pytest.fixture
def read(tmp_path):
    def run(content, suffix=".csv", encoding="utf-8"):
        path = tmp_path / f"list{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return [(line.query, line.quantity) for line in read_list(path)]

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
