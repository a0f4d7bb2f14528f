"""Queries as people write them."""

import subprocess
import sys

import pytest

from compare_connector.matching import Candidate, Matcher, Quantity, split_query, without_amount


@pytest.mark.parametrize(
    ("query", "title", "corrections"),
    [
        ("наушнеки sony", "Наушники Sony", {"наушнеки": "наушники"}),
        ("скатерть лняная", "Скатерть льняная", {"лняная": "льняная"}),
        ("huwaei nova 12", "Смартфон HUAWEI nova 12", {"huwaei": "huawei"}),
        ("айфн 15", "Apple iPhone 15", {"айфн": "айфон"}),
        ("чайник ketfort", "Чайник Kitfort", {"ketfort": "kitfort"}),
        ("чайник китфорт", "Чайник Kitfort", {}),
    ],
)
def test_a_typo_is_corrected_against_the_offers(query, title, corrections):
    matcher = Matcher(query)
    assert matcher.judge([Candidate(title)])[0].verdict == "match"
    assert matcher.corrections == corrections


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("варенье малина", "Варенье калина"),
        ("lego 42115", "LEGO 42116"),
        ("makita df333dwye", "Makita DF333DWAE"),
        ("чайник bosch twkp420", "Чайник Bosch TWKM420"),
    ],
)
def test_a_real_word_a_number_and_a_code_are_never_corrected(query, title):
    matcher = Matcher(query)
    assert matcher.judge([Candidate(title)])[0].verdict != "match"
    assert matcher.corrections == {}


def test_a_correction_is_withdrawn_when_an_offer_has_the_word_as_typed():
    matcher = Matcher("диван aventos")
    offers = [Candidate("Диван Avantos"), Candidate("Диван Aventos")]
    matcher.judge(offers[:1])
    assert matcher.corrections == {"aventos": "avantos"}
    assert matcher.judge(offers)[1].verdict == "match"
    assert matcher.corrections == {}


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Где дешевле rtx 5070?", ("rtx 5070", None, None)),
        ("купить айфон 15 до 60 000 руб", ("айфон 15", None, 60000)),
        ("чайник от 5 до 10 тыс", ("чайник", 5000, 10000)),
        ("ноутбук до 50к для учебы", ("ноутбук для учебы", None, 50000)),
        ("мышь до 2000 игровая", ("мышь игровая", None, 2000)),
        ("ручка не дороже 90 ₽", ("ручка", None, 90)),
    ],
)
def test_the_question_and_the_budget_are_no_part_of_the_name(text, parts):
    assert split_query(text) == parts


@pytest.mark.parametrize(
    "text",
    [
        "стиралка до 6 кг",
        "роутер до 1200 Мбит",
        "лампа до 4000К",
        "подгузники от 4 до 8 кг",
        "весы до 5000 г",
        "купить",
    ],
)
def test_a_limit_is_no_budget(text):
    assert split_query(text) == (text, None, None)


@pytest.mark.parametrize(
    ("query", "parts"),
    [
        ("сахар 2 кг", ("сахар", Quantity(2000, "g"))),
        ("яйца 10 шт С1", ("яйца С1", Quantity(10, "pcs"))),
        ("вода 0,5 л 12 шт", ("вода 0,5 л 12 шт", None)),
        ("чайник 1,7 л", ("чайник 1,7 л", None)),
    ],
)
def test_an_amount_of_goods_can_be_taken_out(query, parts):
    assert without_amount(query) == parts


def test_nothing_is_loaded_before_the_first_use():
    program = """
import sys
from compare_connector.matching.language import usage, vocabulary
import compare_connector
assert "pymorphy3" not in sys.modules
assert vocabulary.vocabulary.cache_info().currsize == usage._table.cache_info().currsize == 0
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
