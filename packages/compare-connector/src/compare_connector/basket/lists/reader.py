"""From a file to the lines of a basket."""

import re
from pathlib import Path
from typing import NamedTuple

from compare_connector.basket.lists.decoding import NOT_A_LIST, SAVE_AGAIN, text_in
from compare_connector.basket.lists.lines import line_of
from compare_connector.basket.lists.rows import Entry, Reading, Unreadable
from compare_connector.basket.lists.text import read_text
from compare_connector.basket.model import MOST_LINES, Line
from mcp_core import RynokError
from mcp_core.notices import Notice, counted, notice

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".fods", ".numbers")
OTHER_DOCUMENT = r"""\s*+(?:<[?!a-zA-Z]|%PDF|\{\\rtf|[\[{][\s{]*")"""  # HTML, XML, PDF, RTF, JSON
LAYOUT = notice(
    "list.layout", "Write a product on each line as `name; quantity`, or head a table's columns Товар and Количество."
)


class ShoppingList(NamedTuple):
    lines: list[Line]
    warnings: list[Notice]


def read_list(path: Path) -> ShoppingList:
    try:
        return _shopping_list(_reading(path))
    except Unreadable as error:
        raise RynokError("bad_request", error.problem.about(path.name), next_step=error.next_step or LAYOUT) from None


def _reading(path: Path) -> Reading:
    suffix = path.suffix.lower()
    if suffix in OTHER_SPREADSHEETS:
        raise Unreadable(notice("list.format", "Rynok does not read {suffix} files.", suffix=suffix), SAVE_AGAIN)
    with path.open("rb") as file:
        start = file.peek()
        if start.startswith(OLD_OFFICE):
            problem = notice("list.old_office", "The file is in an old Office format, or has a password.")
            raise Unreadable(problem, SAVE_AGAIN)
        if start.startswith(ZIP):
            from compare_connector.basket.lists.workbook import read_workbook

            yield from read_workbook(file)
        elif re.match(OTHER_DOCUMENT, content := text_in(file)):
            raise Unreadable(NOT_A_LIST, SAVE_AGAIN)
        else:
            yield from read_text(content, is_csv=suffix == ".csv")


def _shopping_list(reading: Reading) -> ShoppingList:
    found = list(reading)
    entries = [each for each in found if isinstance(each, Entry)]
    warnings = list(dict.fromkeys(each for each in found if isinstance(each, Notice)))
    if ticked := [entry.number for entry in entries if entry.ticked]:
        warnings.append(_ticked(ticked))
    lines = [line_of(entry) for entry in entries if not entry.ticked]
    if not lines:
        raise Unreadable(notice("list.empty", "The list has nothing to buy.").then(*warnings))
    if len(lines) > MOST_LINES:
        problem = notice(
            "list.too_long", "A basket takes up to {most} products, not {n}.", most=MOST_LINES, n=len(lines)
        )
        raise Unreadable(problem, notice("list.split", "Split the list into several files."))
    return ShoppingList(lines, warnings)


def _ticked(lines: list[int]) -> Notice:
    return counted(
        "list.ticked",
        "Line {lines} of the file is ticked or struck out, so it was skipped.",
        "Lines {lines} of the file are ticked or struck out, so they were skipped.",
        count=len(lines),
        lines=lines,
    )
