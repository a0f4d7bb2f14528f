import pytest

from mcp_core.testing import kind, kinds
from mcp_core.transport.scripted import Reply

URL = "https://site.example/terms"
FILLER = "Прочие условия остаются прежними.\n" * 20


@pytest.fixture
def find(research, sites):
    async def result(words, *lines, **arguments):
        sites.on(
            "site",
            Reply(FILLER.join(["", *(f"{line}\n" for line in lines), ""]), headers={"Content-Type": "text/plain"}),
        )
        return await (await research()).call("read_page", url=URL, find=words, **arguments)

    return result


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("возврат товара", "О ВОЗВРАТЕ товаров"),
        ("кредит", "по кредитам"),
        ("доставка", "пять доставок"),
        ("платёж", "два платежа"),
        ("день", "семь дней"),
        ("штраф за просрочку", "Просрочка влечёт штрафы"),
        ("3490", "Цена 3 490 ₽"),
        ("3490", "Цена 3\xa0490 ₽"),
        ("неустойки", "Неус\xadтойка"),
        ("замок", "за\u0301мок"),
        ("чайник", "Чаи\u0306ник"),
        ("К-17", "Чайник К17"),
        ("warranty", "Warranties"),
    ],
)
async def test_words_are_found_in_any_form(find, words, line):
    result = await find(words, "Цена 34900, [а](https://a.example/warranty)", line)
    assert ([line in passage["text"] for passage in result["passages"]], result["warnings"]) == ([True], [])


@pytest.mark.parametrize(("words", "count", "warning"), [("штраф пеня", 1, "some_words"), ("пеня", 0, "no_match")])
async def test_words_that_are_missing_are_said_to_be(find, words, count, warning):
    result = await find(words, "Штраф")
    assert (len(result["passages"]), kinds(result["warnings"])) == (count, [f"research.{warning}"])


async def test_many_passages_come_in_parts(find):
    lines, found, offset = [f"Штраф {number}." for number in range(9)], [], 0
    while offset is not None:
        result = await find("штрафы", *lines, max_chars=700, offset=offset)
        assert sum(len(passage["text"]) for passage in result["passages"]) <= 700
        found += [line for passage in result["passages"] for line in lines if line in passage["text"]]
        offset = result.get("next_offset")
    assert found == lines


async def test_a_search_from_an_offset_finds_a_word_close_to_an_earlier_one(find):
    [passage] = (await find("штраф", "Штраф один. Штраф два.", offset=len(FILLER) + 12))["passages"]
    assert passage["text"].startswith("Штраф два.")


async def test_a_batch_is_searched_too_and_signs_alone_are_refused(research, sites, page):
    sites.on("site", page("<p>Штрафов нет.</p>"))
    tools = await research()
    [item] = (await tools.call("read_pages", urls=[URL], find="штраф"))["items"]
    assert item["passages"] == [{"offset": 0, "text": "Штрафов нет."}]
    assert kind((await tools.error("read_page", url=URL, find="?!"))["message"]) == "research.bad_find"
