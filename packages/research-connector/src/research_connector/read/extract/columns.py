"""Puts columns of prose in reading order when a PDF draws them line by line across the page. Tables stay in rows."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

FEWEST_LINES = 3
FEWEST_WORDS = 3  # in a line of prose
RUN_ON_SHARE = 0.4  # of the lines of prose, at least so many go on with a sentence


class Piece(NamedTuple):
    """Words of one line with no wide gap among them."""

    text: str
    left: float
    right: float
    line: int


def in_reading_order(pieces: list[Piece]) -> Iterator[Piece]:
    start = 0
    while start < len(pieces):
        left, right, turns = _sides(pieces, start)
        end = start + max(1, len(left) + len(right))
        if turns >= 2 * FEWEST_LINES - 1 and _is_prose(left) and _is_prose(right):
            yield from left
            yield from in_reading_order(right)
        else:
            end = end if turns > 2 else start + 1  # the next piece may begin columns of its own
            yield from pieces[start:end]
        start = end


def _sides(pieces: list[Piece], start: int) -> tuple[list[Piece], list[Piece], int]:
    """The pieces left and right of the gap after the first one, until one crosses it, and the changes of side."""
    if start + 1 == len(pieces) or pieces[start + 1].left <= pieces[start].right:
        return [], [], 0
    left, right, turns, was_left = [], [], 0, True
    gap_from, gap_to = pieces[start].right, pieces[start + 1].left
    for piece in map(pieces.__getitem__, range(start, len(pieces))):
        if is_left := piece.left < gap_from and piece.right < gap_to:
            gap_from = max(gap_from, piece.right)
            left.append(piece)
        elif piece.left > gap_from and piece.right > gap_to:
            gap_to = min(gap_to, piece.left)
            right.append(piece)
        else:
            break
        turns, was_left = turns + (is_left != was_left), is_left
    return left, right, turns


def _is_prose(side: list[Piece]) -> bool:
    """Its lines are long and their sentences run on, while each row of a table starts anew."""
    goes_on = sum(after.text[0].islower() and not before.text[-1].isdigit() for before, after in pairwise(side))
    words = median(sum(word[0].isalpha() for word in piece.text.split()) for piece in side)
    return words >= FEWEST_WORDS and goes_on >= (len(side) - 1) * RUN_ON_SHARE
