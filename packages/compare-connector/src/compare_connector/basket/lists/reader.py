"""From a file to the lines of a basket."""

from pathlib import Path
from typing import NamedTuple

from compare_connector.basket.lists.commas import read_by_commas
from compare_connector.basket.lists.entries import Entry, Reading
from compare_connector.basket.lists.lines import line_of
from compare_connector.basket.lists.plain import read_plain
from compare_connector.basket.lists.table import is_header, read_table
from compare_connector.basket.model import MOST_LINES, Line
from mcp_core.lists import read_rows, refusing_unreadable
from mcp_core.lists.problems import ticked_lines
from mcp_core.lists.rows import Contents, Unreadable
from mcp_core.notices import Notice, notice

LARGEST_KB = 256
LAYOUT = notice(
    "list.layout", "Write a product on each line as `name; quantity`, or head a table's columns Товар and Количество."
)


class ShoppingList(NamedTuple):
    lines: list[Line]
    warnings: list[Notice]


def read_list(path: Path) -> ShoppingList:
    with refusing_unreadable(path, LAYOUT):
        return _shopping_list(_reading(read_rows(path, is_header, largest_kb=LARGEST_KB)))


def _reading(contents: Contents) -> Reading:
    yield from contents.warnings
    if contents.header is not None:
        yield from read_table(contents.rows, contents.header)
    else:
        by_commas = contents.unsplit and read_by_commas(contents.unsplit, is_csv=contents.from_spreadsheet)
        yield from by_commas or read_plain(contents.rows, from_spreadsheet=contents.from_spreadsheet)


def _shopping_list(reading: Reading) -> ShoppingList:
    found = list(reading)
    entries = [each for each in found if isinstance(each, Entry)]
    warnings = list(dict.fromkeys(each for each in found if isinstance(each, Notice)))
    if ticked := [entry.number for entry in entries if entry.ticked]:
        warnings.append(ticked_lines(ticked))
    lines = [line_of(entry) for entry in entries if not entry.ticked]
    if not lines:
        raise Unreadable(notice("list.empty", "The list has nothing to buy.").then(*warnings))
    if len(lines) > MOST_LINES:
        problem = notice(
            "list.too_long", "A basket takes up to {most} products, not {n}.", most=MOST_LINES, n=len(lines)
        )
        raise Unreadable(problem, notice("list.split", "Split the list into several files."))
    return ShoppingList(lines, warnings)
