"""What every format is read into: rows, one of which may be a header."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from mcp_core.notices import Notice

LONGEST_EXCERPT = 60
ROWS_ABOVE_HEADER = 10


class Row(NamedTuple):
    number: int  # in the file, as an editor shows it
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Contents(NamedTuple):
    rows: list[Row]  # without the empty ones
    header: int | None = None  # its place among the rows
    from_spreadsheet: bool = False
    warnings: Sequence[Notice] = ()
    unsplit: Sequence[str] = ()  # the lines of a text with no header, in which only a comma could part columns


class HeaderTest(Protocol):
    def __call__(self, row: Row, *, surely_columns: bool) -> bool:
        """The columns are not sure where the row may be a typed line with a comma in it."""


class Unreadable(Exception):
    def __init__(self, problem: Notice, next_step: Notice | None = None) -> None:
        super().__init__(problem)
        self.problem, self.next_step = problem, next_step


def header_among(rows: Sequence[Row], is_header: HeaderTest) -> int | None:
    return next((n for n, row in enumerate(rows[:ROWS_ABOVE_HEADER]) if is_header(row, surely_columns=True)), None)


def excerpt(cell: str) -> str:
    return cell if len(cell) <= LONGEST_EXCERPT else f"{cell[:LONGEST_EXCERPT]}…"
