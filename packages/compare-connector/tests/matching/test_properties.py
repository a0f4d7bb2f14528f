import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compare_connector.matching import Candidate, Matcher, judge, pack_quantity, query_for, split_query, without_amount

quick = settings(derandomize=True, database=None, deadline=None, max_examples=60)

BLOCKS = [
    block.strip().splitlines()
    for path in sorted((Path(__file__).parent / "cases").glob("*.txt"))
    for block in path.read_text(encoding="utf-8").split("\n\n")
]
PIECES = ["iphone", "для", "с", "без", "pro", "x", "по", "размер", "гб", "кг", "г", "шт", "чехол", "8", "256", "1.2.3"]
PIECES += ["0", "9" * 30, " ", " ", " ", "-", "/", "+", "*", '"', ",", "½", "İ", "٣", "手机", "\x00"]
PIECES += ["до ", "набор ", "bosch ", "v ", "ассорти", "1:", "%", "(", ")", "/м", "сироп "]
noise = st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(max_size=20)


@st.composite
def searches(draw):
    query, *rows = draw(st.sampled_from(BLOCKS))
    prices = st.none() | st.sampled_from([900, 1000, 5000, 20000, 21000])
    offers = [Candidate(*row.split(" | ")[1:], price=draw(prices), classified=draw(st.booleans())) for row in rows * 2]
    return query[2:], offers


def rewritten(offers, change):
    return [Candidate(change(o.title), o.brand and change(o.brand), o.price, classified=o.classified) for o in offers]


@quick
@given(searches(), st.sampled_from([str.upper, str.lower, str.title, str.swapcase]))
def test_letter_case_changes_nothing(search, change):
    query, offers = search
    assert judge(change(query), rewritten(offers, change)) == judge(query, offers)


@quick
@given(searches(), st.text(" \t\n\u00a0\u2009", min_size=1, max_size=3))
def test_spacing_changes_nothing(search, space):
    def change(text):
        return space + text.replace(" ", space) + space

    query, offers = search
    assert judge(change(query), rewritten(offers, change)) == judge(query, offers)


@quick
@given(searches(), st.data())
def test_the_order_of_offers_changes_nothing(search, data):
    query, offers = search
    order = data.draw(st.permutations(range(len(offers))))
    judgements = judge(query, offers)
    assert judge(query, [offers[index] for index in order]) == [judgements[index] for index in order]


@settings(quick, max_examples=300)
@given(noise, noise, st.none() | noise)
def test_any_text_gets_an_answer(query, title, brand):
    (judgement,) = judge(query, [Candidate(title, brand, 100)])
    assert judgement.reason
    assert 0 <= judgement.closeness <= 1
    assert judgement.verdict != "match" or judgement.question is None
    card = Candidate(query, brand, 100, specs=((title, query), ("Объем, мл", title)), part_number=brand)
    linked, _ = Matcher("", reference=card).judge([card, Candidate(title, brand)])
    assert linked.verdict in ("match", "used")
    assert Matcher(query, everyday=True).judge([Candidate(title, brand, 100)] * 3)[0].reason
    assert isinstance(split_query(query)[0] + without_amount(query)[0], str)
    assert isinstance(query_for(title, brand), str)
    quantity = pack_quantity(title)
    assert quantity is None or quantity.amount > 0


@pytest.mark.parametrize("piece", ["iphone 14 iphone 15 pro ", "для чехла 8/256 гб 2 шт х ", "я", "1.", "- ", "aб"])
@pytest.mark.parametrize("query", ["iphone 15 pro 256", "Чехол кожаный для Apple iPhone 15 Pro Folio, 2 шт"])
def test_a_huge_title_takes_no_more_than_its_length_needs(piece, query):
    started = time.process_time()
    judge(query, [Candidate(piece * (100_000 // len(piece)))])
    assert time.process_time() - started < 2  # a quadratic step would take minutes
