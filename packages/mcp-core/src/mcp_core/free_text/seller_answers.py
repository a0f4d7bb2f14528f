"""Sellers paste one answer under many reviews, often with the buyer's name in it. A result gives it once."""

import re
from typing import Any

from mcp_core.notices import Reader, notice

SHORTEST_FOLDED = 60  # characters; a pointer to a shorter answer would save nothing
LONGEST_ASIDE = 3  # words, as in «Уважаемая Анна Петровна»


def folded(reviews: list[dict[str, Any]], reader: Reader) -> list[dict[str, Any]]:
    """A repeat points to the first review with that answer, counted from 1, and keeps the words that are its own.

    Those are usually a name, but they may be a «да» or a «нет», so they are never dropped. The two must have as many
    clauses, or the pointer would lend one of them a remark that only the other makes.
    """
    firsts: dict[object, tuple[int, dict[str, str]]] = {}
    for number, review in enumerate(reviews, 1):
        answer = review.get("answer") or ""
        if len(answer) < SHORTEST_FOLDED:
            continue
        clauses = _clauses(answer)
        first, known = firsts.setdefault((_body(clauses) or answer, len(clauses)), (number, clauses))
        if first != number:
            own = [written for plain, written in clauses.items() if plain not in known]
            same = notice("answer.same", "Same as in review {number}.", number=first)
            apart = notice("answer.apart", "Same as in review {number}, apart from «{words}».", number=first, words=own)
            review.update(answer=(apart if own else same).words(reader), same_answer_as=first)
    return reviews


def _clauses(answer: str) -> dict[str, str]:
    """Each in lower case, and as it was written."""
    parts = (part.strip(" ,.!") for part in re.split(r"[,.!](?!\d)", answer))
    return {part.casefold(): part for part in parts if part}


def _body(clauses: dict[str, str]) -> tuple[str, ...]:
    """The long clauses, if they are most of the answer."""
    body = tuple(clause for clause in clauses if len(clause.split()) > LONGEST_ASIDE)
    return body if 2 * sum(map(len, body)) > sum(map(len, clauses)) else ()
