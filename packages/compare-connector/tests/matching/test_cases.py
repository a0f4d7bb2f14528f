"""Queries and titles written for these tests. In `cases/`, "? query" is followed by "verdict | title | brand"."""

from pathlib import Path

import pytest

from compare_connector.matching import Candidate, judge, query_for


def load_cases():
    for path in sorted((Path(__file__).parent / "cases").glob("*.txt")):
        for block in path.read_text(encoding="utf-8").split("\n\n"):
            query, *lines = block.strip().splitlines()
            rows = [line.split(" | ") for line in lines]
            yield pytest.param(query[2:], [(row[0], Candidate(*row[1:])) for row in rows], id=query[2:])


CASES = list(load_cases())


@pytest.mark.parametrize(("query", "rows"), CASES)
def test_each_title_gets_its_verdict(query, rows):
    judgements = judge(query, [candidate for _, candidate in rows])
    wrong = [
        f"{candidate.title}: {judgement.verdict} ({judgement.reason}), not {verdict}"
        for (verdict, candidate), judgement in zip(rows, judgements, strict=True)
        if judgement.verdict != verdict
    ]
    assert not wrong


@pytest.mark.parametrize(("query", "rows"), CASES)
def test_a_title_matches_the_query_made_from_it(query, rows):
    for _, candidate in rows:
        made = query_for(candidate.title, candidate.brand)
        assert judge(made, [candidate])[0].verdict == "match", (made, candidate.title)
