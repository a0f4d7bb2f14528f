"""Reads a shopping list as people save it: typed lines, or a table from a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from charset_normalizer import from_bytes
from pydantic import ValidationError

from compare_connector.basket.tools import MOST_LINES, MOST_OF_ONE, Line
from mcp_core import RynokError
from mcp_core.parsing import text

LARGEST_FILE = 2**18
ENCODINGS = ["utf_8", "utf_16", "cp1251"]  # the first that fits wins: a short list is too little to guess from
ROWS_ABOVE_HEADER = 10

NAME = r"(?:наименование|название)(?: товара)?|товары?|продукты?|запрос|что купить"
NAME += r"|query|(?:product|item)s?(?: name)?|name|title"
LINK = r"ссылка|link|url"
AMOUNT = r"(?:количество|кол-?во|кол|шт|штук|quantity|qty|count)(?:[ ,(]+(?:шт|pcs)\W*)?"
FOOTER = r"(?i)(?:итого|всего|total)\b[\W\d]*"
REMARK = r"(?i)#.*|sep=.?|[^;\t]*:|(?:список(?: покупок)?|покупки|shopping list)\b[\W\d]*"
BULLET = r"^(?:[-–—*•]|\d{1,2}[.)])\s+(?:\[.?\]\s*)?"
PIECES = r"(?:\s*(?:шт|pcs)\.?)?"
# "x6", "4 x 52" and ", 10 шт" are left alone: they name models and pack sizes.
TYPED_QUANTITY = (
    r"(?P<quantity>\d{1,3})\s*[xх×*]\s+(?P<name>\D.*)",
    rf"(?P<name>.+?)\s+[-–—]\s+(?P<quantity>\d{{1,3}}){PIECES}",
    r"(?P<name>.+?),\s+(?P<quantity>\d{1,3})",
    r"(?P<name>.*\D)\s(?:[xх×*]\s+|[×*])(?P<quantity>\d{1,3})",
    r"(?P<name>.*\d)\s×(?P<quantity>\d{1,3})",
)
DOUBTFUL_QUANTITY = r"\s[xх]\d{1,3}$|\d\s[xх×*]\s\d$"

Cells = list[str]
Entry = tuple[int, str, str]  # the number of the line in the file, the name, the quantity


class Unreadable(Exception):
    pass


def read_list(path: Path) -> list[Line]:
    try:
        lines = [_line(*entry) for entry in _entries(_decoded(path), is_csv=path.suffix.lower() == ".csv")]
        if not 0 < len(lines) <= MOST_LINES:
            raise Unreadable(f"it has {len(lines)} products, and a basket takes from 1 to {MOST_LINES}")
    except (Unreadable, csv.Error) as error:
        advice = "Write a product on each line as `name; quantity`, or head a table's columns Товар and Количество."
        raise RynokError("bad_request", f"{path.name}: {error}.", next_step=advice) from None
    return lines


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
            if _column(cells, f"{NAME}|{LINK}") is not None and (len(cells) > 1 or position == 0):
                return _under_header(cells, rows[position + 1 :])
    delimiter = max(";\t", key=content.count)
    if not is_csv:
        typed = ([text(cell) or "" for cell in re.split("[;\t]", line)] for line in content.splitlines())
        return _without_header([(number, cells) for number, cells in enumerate(typed, 1) if any(cells)])
    if delimiter not in content and _is_two_columns(content):  # otherwise a comma is part of the name
        delimiter = ","
    entries = list(_without_header(_rows(content, delimiter)))
    if len(entries) > 2 and not entries[0][2] and all(quantity for *_, quantity in entries[1:]):
        raise Unreadable(f"line {entries[0][0]} alone has no quantity, so it may be a title: remove it or give it one")
    return iter(entries)


def _rows(content: str, delimiter: str) -> list[tuple[int, Cells]]:
    reader = csv.reader(io.StringIO(content, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [text(cell) or "" for cell in cells]) for cells in reader]
    return [(number, cells) for number, cells in rows if any(cells)]


def _is_two_columns(content: str) -> bool:
    rows = [cells for _, cells in _rows(content, ",") if not re.fullmatch(REMARK, cells[0])]
    return all(len(cells) == 2 and re.fullmatch(r"\d*", cells[1]) for cells in rows)


def _column(header: Cells, names: str) -> int | None:
    plain = (cell.lower().replace("_", " ").strip(" .:*") for cell in header)
    return next((position for position, cell in enumerate(plain) if re.fullmatch(names, cell)), None)


def _under_header(header: Cells, rows: Sequence[tuple[int, Cells]]) -> Iterator[Entry]:
    columns = [_column(header, names) for names in (NAME, LINK, AMOUNT)]
    for number, cells in rows:
        if cells == header or cells[0].startswith("#") or re.fullmatch(FOOTER, next(filter(None, cells))):
            continue
        if any(cells[len(header) :]):
            raise Unreadable(f"line {number} has more cells than the header; put a name with a separator in quotes")
        name, link, quantity = (cells[at] if at is not None and at < len(cells) else "" for at in columns)
        if columns[2] is None and len(header) > 1 and _has_count(header, cells):
            raise Unreadable(f"line {number} has a number, but no column is headed Количество or Quantity")
        yield (number, name or link, quantity) if any(header[1:]) else _typed(number, name or link)


def _has_count(header: Cells, cells: Cells) -> bool:
    """Under a heading that we do not know, a small number may well be the quantity."""
    known = rf"(?i)№.*|#|n|no\.?|id|цена.*|price.*|{NAME}"
    return any(re.fullmatch(r"\d{1,3}", c) and not re.fullmatch(known, h) for h, c in zip(header, cells, strict=False))


def _without_header(rows: Sequence[tuple[int, Cells]]) -> Iterator[Entry]:
    for number, cells in rows:
        name, *rest = filter(None, cells)
        if re.fullmatch(FOOTER, name) or name.startswith("#") or (not rest and re.fullmatch(REMARK, name)):
            continue
        if len(rest) > 1:
            raise Unreadable(f"line {number} has {len(rest) + 1} columns and no header says which is which")
        name = re.sub(BULLET, "", name)
        yield (number, name, rest[0]) if rest else _typed(number, name)


def _typed(number: int, line: str) -> Entry:
    for pattern in TYPED_QUANTITY:
        if found := re.fullmatch(pattern, line):
            return number, found["name"], found["quantity"]
    if doubt := re.search(DOUBTFUL_QUANTITY, line):
        raise Unreadable(f"in line {number}, «{doubt[0].strip()}» may be a quantity or part of the name")
    return number, line, ""


def _line(number: int, name: str, quantity: str) -> Line:
    whole = re.fullmatch(rf"(?i)[xх×]?\s*([0-9]{{1,3}})(?:[.,]00?)?{PIECES}", quantity or "1")
    if not whole or not int(whole[1]):
        raise Unreadable(f"in line {number}, the quantity «{quantity[:40]}» is no whole number from 1 to {MOST_OF_ONE}")
    if name.isdigit():
        raise Unreadable(f"line {number} has only a number; give the product's name or its link")
    try:
        return Line(query=name, quantity=int(whole[1]))
    except ValidationError:
        raise Unreadable(f"line {number} names no product") from None
