import pytest

LINK = "https://wb.test/catalog/1?size=2"


@pytest.mark.parametrize("empty", ["- [ ] ", "- [x]", "-", "*", "•", "3.", "☐", "---", "- [ ] ;"])
def test_an_empty_bullet_is_skipped_in_silence(read, warned, empty):
    content = f"- [ ] чай\n{empty}\n☐ кофе\n"
    assert (read(content, ".md"), warned(content, ".md")) == ([("чай", 1), ("кофе", 1)], {})


@pytest.mark.parametrize(
    "content",
    [
        "- [ ] чай\n\n- [x] poco x6",
        "чай\n\n1. [Х] кофе; 2",
        "чай\n\n✅ кофе",
        "чай\n\n- ~~кофе~~ - 2",
        "|Товар|Кол-во|\n|-|-|\n|~~кофе~~|много|\n|чай|1|",
        ";Товар;Кол-во\n;чай;1\n[x];кофе;1",
        "Товар;Куплено\nчай;ЛОЖЬ\nкофе;ИСТИНА",
    ],
)
def test_a_ticked_line_is_skipped_with_a_note(read, warned, content):
    assert read(content, ".md") == [("чай", 1)]
    assert warned(content, ".md") == {"list.ticked": {"count": 1, "lines": (3,)}}


def test_ticked_lines_do_not_count(read, refusal):
    assert read("- [x] кофе\n" * 30 + "- [ ] чай", ".md") == [("чай", 1)]
    assert refusal("- [x] кофе", ".md") == ("list.empty", None)


@pytest.mark.parametrize(
    ("line", "quantity"),
    [
        ("Смотри, что я нашёл: Топор 600 г {}", 1),
        ("- [ ] [Топор]({})", 1),
        ("- [x]({})", 1),
        ("[Топор]({}) - 40", 40),
        ("2 x [Топор]({})", 2),
        ("Топор {}; 2", 2),
        ("Топор; {}; 2", 2),
        ("Топор; {}", 1),
        ("{} 2 шт", 2),
        ("{} x2", 2),
        ("|Товар|Кол-во|\n|-|-|\n|[Топор]({})|3|", 3),
    ],
)
def test_a_line_with_a_link_is_that_link(read, line, quantity):
    assert read(line.format(LINK), ".txt") == [(LINK, quantity)]


@pytest.mark.parametrize(
    ("line", "kind"),
    [("{0} или {0}3", "several_links"), ("Топор - 2 шт {}", "doubt"), ("2 шт {}", "doubt"), ("Топор x2 {}", "doubt")],
)
def test_nothing_that_matters_is_dropped_with_the_words_around_a_link(refusal, line, kind):
    assert refusal(line.format(LINK), ".txt") == (f"list.{kind}", 1)


def test_a_title_above_a_link_may_be_the_same_product(warned):
    assert warned(f"Топор\n{LINK}", ".txt") == {"list.name_above_link": {"line": 1}}
    assert warned(f"чай; 1\n{LINK}", ".txt") == {}
