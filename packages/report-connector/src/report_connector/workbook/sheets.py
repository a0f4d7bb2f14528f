"""A sheet as a report describes it, with nothing of any file format."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import date
from enum import Enum, auto
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from mcp_core import Notice

T = TypeVar("T")


class Style(Enum):
    TEXT = auto()
    PROSE = auto()  # wrapped over several lines
    NUMBER = auto()
    MONEY = auto()
    RATING = auto()
    SHARE = auto()  # 0.25 shows as 25%
    CHANGE = auto()  # with its sign
    SHARE_CHANGE = auto()
    MONTH = auto()


class Tone(Enum):
    GOOD = auto()
    BAD = auto()
    DOUBT = auto()


class Link(NamedTuple):
    text: str | None
    url: str | None


class Marked(NamedTuple):
    value: Notice | str | float | date | None
    tone: Tone | None


Cell = Notice | str | float | date | Link | Marked | None


@dataclass(frozen=True)
class Column(Generic[T]):
    heading: str | date
    cell: Callable[[T], Cell]
    style: Style = Style.TEXT
    _: KW_ONLY
    width: int = 12  # in characters
    optional: bool = False  # left out when no row has a value


class Chart(NamedTuple):
    """Its categories are the sheet's first column."""

    title: str
    kind: Literal["column", "bar", "stacked"]
    series: Sequence[str]  # the headings of their columns
    rows: int = 15  # how many of the first rows it shows


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Sequence[Any]
    columns: Sequence[Column[Any]]
    _: KW_ONLY
    chart: Chart | None = None
    frozen: int = 1  # columns that stay in view
    is_table: bool = True  # so it has filters
    shown_first: bool = False

    @classmethod
    def of(cls, name: str, rows: Sequence[T], columns: Iterable[Column[T]], **options: Any) -> "Sheet":
        shown = [each for each in columns if not each.optional or any(_filled(each.cell(row)) for row in rows)]
        return cls(name, rows, shown, **options)


def _filled(cell: Cell) -> bool:
    return (cell[0] if isinstance(cell, Link | Marked) else cell) is not None
