"""Reads a shopping list as people save it: typed lines, or a table from a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from compare_connector.basket.lines import (
    ADDRESS,
    LINK,
    NAME,
    Entry,
    Unreadable,
    after_a_comma,
    line_of,
    names_no_product,
    typed,
    unbulleted,
)
from compare_connector.basket.model import MOST_LINES, Line
from mcp_core import RynokError
from mcp_core.notices import Notice
from mcp_core.parsing import text

LARGEST_FILE = 2**18
ENCODINGS = ["utf_8", "utf_16", "cp1251"]  # the first that fits wins: a short list is too little to guess from
ROWS_ABOVE_HEADER = 10

PACKS = r"шт|штук[аи]?|уп|упак\w*|пач\w*|бут\w*|бан\w*|кор\w*|рул\w*|пар[аы]?|набор\w*|компл\w*|к-т|ед"
PACKS += r"|pcs?|pieces?|packs?|ea|each"
MEASURE = r"к?г|гр|(?:кило)?грамм\w*|м?л|литр\w*|k?g|m?l"
AMOUNT = rf"(?:количество|кол-?во|кол|шт|штук|quantity|qty|count)(?:[ ,(]+(?:{PACKS})\W*)?"
UNIT = r"ед(?:\W*изм\w*)?|единиц[аы](?: измерения)?|units?(?: of measure)?|uom"
OTHER_FIGURES = r"№.*|#|n|no|id|цена.*|price.*"

Cells = list[str]
Rows = Sequence[tuple[int, Cells]]


class ShoppingList(NamedTuple):
    lines: list[Line]
    warnings: list[Notice]


def read_list(path: Path) -> ShoppingList:
    try:
        lines = [line_of(*entry) for entry in _entries(_decoded(path), is_csv=path.suffix.lower() == ".csv")]
        if not 0 < len(lines) <= MOST_LINES:
            raise Unreadable(f"it has {len(lines)} products, and a basket takes from 1 to {MOST_LINES}")
    except (Unreadable, csv.Error) as error:
        advice = "Write a product on each line as `name; quantity`, or head a table's columns Товар and Количество."
        raise RynokError("bad_request", f"{path.name}: {error}.", next_step=advice) from None
    return ShoppingList(lines, [])


def _decoded(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise Unreadable(f"it is over {LARGEST_FILE // 1024} KB, too large for a list of {MOST_LINES} lines")
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=1)
    found = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    if found is None or "\0" in str(found):
        raise Unreadable("it is not text; save a spreadsheet as CSV")
    return str(found)


def _entries(content: str, *, is_csv: bool) -> Iterator[Entry]:
    for delimiter in ";\t,|":
        rows = _rows(content, delimiter)
        for position, (_, cells) in enumerate(rows[:ROWS_ABOVE_HEADER]):
            below = rows[position + 1 :]
            is_table = delimiter != "," or (is_csv and all(len(row) == len(cells) for _, row in below))
            if _is_header(cells, is_table=is_table):
                _refuse_products(rows[:position])
                return _under_header(cells, below)
    delimiter = max(";\t", key=content.count)
    if not is_csv:
        split = ([text(cell) or "" for cell in re.split("[;\t]", line)] for line in content.splitlines())
        return _without_header([(number, cells) for number, cells in enumerate(split, 1) if any(cells)])
    if delimiter not in content and _is_two_columns(content):  # otherwise a comma is part of the name
        entries = [after_a_comma(*entry) for entry in _without_header(_rows(content, ","))]
    else:
        entries = list(_without_header(_rows(content, delimiter)))
    if len(entries) > 2 and not entries[0][2] and all(quantity for *_, quantity in entries[1:]):
        raise Unreadable(f"line {entries[0][0]} alone has no quantity, so it may be a title: remove it or give it one")
    return iter(entries)


def _rows(content: str, delimiter: str) -> list[tuple[int, Cells]]:
    reader = csv.reader(io.StringIO(content, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [text(cell) or "" for cell in cells]) for cells in reader]
    return [(number, cells) for number, cells in rows if any(cells)]


def _is_two_columns(content: str) -> bool:
    rows = [cells for _, cells in _rows(content, ",") if not names_no_product(cells[0], alone=True)]
    return all(re.fullmatch(r"(?:\d{1,9}(?:\.0+)?)?,*", ",".join(cells[1:])) and cells[1:] for cells in rows)


def _column(header: Cells, names: str) -> int | None:
    plain = (cell.lower().replace("_", " ").strip(" .:*") for cell in header)
    return next((position for position, cell in enumerate(plain) if re.fullmatch(names, cell)), None)


def _is_header(cells: Cells, *, is_table: bool) -> bool:
    """A lone «Продукты» heads a section, and «Хлеб, продукты» is a line like any other."""
    headings = list(filter(None, cells))
    if len(headings) < 2 or _column(headings, f"{NAME}|{LINK}") is None or any(map(_is_count, headings)):
        return False
    known = sum(_column([cell], f"{NAME}|{LINK}|{AMOUNT}|{UNIT}|{OTHER_FIGURES}") is not None for cell in headings)
    return known > 1 or is_table


def _refuse_products(above_header: Rows) -> None:
    for number, cells in above_header:
        name, *rest = filter(None, cells)
        if len(rest) == 1 and _is_count(rest[0]) and not names_no_product(name, alone=True):
            raise Unreadable(f"line {number} looks like a product but is above the header: move it down or remove it")


def _under_header(header: Cells, rows: Rows) -> Iterator[Entry]:
    columns = [_column(header, names) for names in (NAME, LINK, AMOUNT, UNIT)]
    for number, cells in rows:
        name, link, quantity, unit = (cells[at] if at is not None and at < len(cells) else "" for at in columns)
        first, *rest = filter(None, cells)
        address = re.search(ADDRESS, link)
        if cells == header or names_no_product(first, alone=not rest):
            continue
        if not address and names_no_product(name, alone=False) and not name.startswith("#"):  # a numbered «Доставка»
            continue
        if any(cells[len(header) :]):
            raise Unreadable(f"line {number} has more cells than the header; put a name with a separator in quotes")
        if columns[2] is None and _has_count(header, cells):
            raise Unreadable(f"line {number} has a number, but no column is headed Количество or Quantity")
        if quantity and (measure := _measure(unit, cells[(columns[2] or 0) + 1 :])):
            fix = "put the pack's size in the name, and give the number of packs"
            raise Unreadable(f"line {number} asks for «{quantity[:20]} {measure[:20]}», but packs are counted: {fix}")
        yield number, address[0] if address else unbulleted(name) or link, quantity


def _measure(unit: str, after_quantity: Cells) -> str | None:
    """What the quantity is in, unless that is packs. The unit's column may have any heading, or none."""
    if unit:
        return unit if _column([unit], PACKS) is None else None
    return after_quantity[0] if _column(after_quantity[:1], MEASURE) is not None else None


def _is_count(cell: str) -> bool:
    return bool(re.fullmatch(r"\d{1,3}", cell))


def _has_count(header: Cells, cells: Cells) -> bool:
    """Under a heading that we do not know, a small number may well be the quantity."""
    known = f"{OTHER_FIGURES}|{NAME}"
    return any(_is_count(c) and _column([h], known) is None for h, c in zip(header, cells, strict=False))


def _without_header(rows: Rows) -> Iterator[Entry]:
    for number, cells in rows:
        name, *rest = filter(None, cells)
        name = unbulleted(name)
        if names_no_product(name, alone=not rest):
            continue
        if len(rest) > 1:
            raise Unreadable(f"line {number} has {len(rest) + 1} columns and no header says which is which")
        yield (number, name, rest[0]) if rest else typed(number, name)
