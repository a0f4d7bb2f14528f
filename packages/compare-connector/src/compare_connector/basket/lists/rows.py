"""What every format is read into: a file has rows, and a row that names a product is an entry."""

from collections.abc import Iterator
from typing import NamedTuple

from mcp_core.notices import Notice

LONGEST_EXCERPT = 60


class Row(NamedTuple):
    number: int  # in the file, as an editor shows it
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Entry(NamedTuple):
    number: int
    name: str
    quantity: str = ""
    ticked: bool = False


Reading = Iterator[Entry | Notice]  # a notice is a warning


class Unreadable(Exception):
    def __init__(self, problem: Notice, next_step: Notice | None = None) -> None:
        super().__init__(problem)
        self.problem, self.next_step = problem, next_step


def excerpt(cell: str) -> str:
    return cell if len(cell) <= LONGEST_EXCERPT else f"{cell[:LONGEST_EXCERPT]}…"
