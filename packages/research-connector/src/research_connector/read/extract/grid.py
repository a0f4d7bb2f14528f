"""Cells as a Markdown table, for pages, spreadsheets and CSV alike."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

LONGEST_REPEAT = 200
WIDEST_PADDED = 50  # columns; one very wide row must not widen all the others


class Cell(NamedTuple):
    row: int
    column: int
    text: str
    height: int = 1
    width: int = 1


def table(cells: Iterable[Cell]) -> str:
    """A merged cell is repeated in every place that it covers, so each row reads alone. Empty lines are left out."""
    filled = sorted(cell._replace(text=text) for cell in cells if (text := " ".join(cell.text.split())))
    rows = [list(row) for _, row in groupby(filled, lambda cell: cell.row)]
    titles = 0
    while titles < len(rows) - 1 and _is_title(rows[titles], rows[titles + 1]):
        titles += 1
    body = [cell for row in rows[titles:] for cell in row]
    columns = {column: place for place, column in enumerate(sorted({cell.column for cell in body}))}
    grid: dict[int, dict[int, str]] = {cell.row: {} for cell in body}
    for cell in body:
        text = cell.text.replace("|", "\\|")
        repeat = text if len(text) <= LONGEST_REPEAT else f"{text[:LONGEST_REPEAT]}…"
        places = [columns[column] for column in range(cell.column, cell.column + cell.width) if column in columns]
        for row in filter(grid.__contains__, range(cell.row, cell.row + cell.height)):
            grid[row] |= dict.fromkeys(places[:1] if len(places) == len(columns) else places, repeat)
        grid[cell.row][places[0]] = text
    widths = [
        len(columns) if len(columns) <= WIDEST_PADDED or not n else max(row) + 1 for n, row in enumerate(grid.values())
    ]
    padded = ([row.get(place, "") for place in range(width)] for row, width in zip(grid.values(), widths, strict=True))
    lines = [f"| {' | '.join(row)} |" for row in padded]
    ruled = [*lines[:1], "|" + " --- |" * len(columns), *lines[1:]] if lines else []
    return "\n\n".join([*(row[0].text for row in rows[:titles]), "\n".join(ruled)]).strip()


def _is_title(row: list[Cell], below: list[Cell]) -> bool:
    """A lone cell above the headings. One that stands further right heads its own columns."""
    return len(row) == 1 and row[0].height == 1 and row[0].column <= below[0].column
