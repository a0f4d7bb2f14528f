"""A list in text: whether it is typed lines or a table, and what separates the columns."""

import csv
import re

from compare_connector.basket.lists.lines import names_no_product
from compare_connector.basket.lists.markdown import cells_of, has_markdown_table, read_markdown
from compare_connector.basket.lists.plain import entries_of, no_header, read_plain, unknown_header
from compare_connector.basket.lists.quantities import after_a_comma
from compare_connector.basket.lists.rows import Reading, Row, Unreadable
from compare_connector.basket.lists.table import ROWS_ABOVE_HEADER, is_header, read_table
from mcp_core.arguments import LONGEST_LINK
from mcp_core.notices import notice
from mcp_core.parsing import text

LONGEST_LINE = 2 * LONGEST_LINK
PIPED = r"^\s*\||\|\s*\d+\s*(?:шт\.?\s*)?(?:\||$)"  # elsewhere a bar is part of a title: «Идиот | Достоевский»
SEPARATING_COMMA = r"[^\d\s],\S|\d,[^\d\s]"  # neither punctuation nor a decimal comma


def read_text(content: str, *, is_csv: bool) -> Reading:
    lines = content.splitlines()
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise Unreadable(notice("list.long_line", "Line {line} is too long for one product.", line=number))
    if has_markdown_table(lines):
        return read_markdown(lines)
    for delimiter in ";\t,|":
        rows = _rows(lines, delimiter, check_quotes=False)
        for position, row in enumerate(rows[:ROWS_ABOVE_HEADER]):
            if is_header(row, surely_columns=delimiter != "," or (is_csv and _are_even(rows[position:]))):
                return read_table(_rows(lines, delimiter), position)
    delimiter = max(";\t", key=content.count)
    if delimiter not in content:
        rows = _rows(lines, ",", check_quotes=False)
        products = [row for row in rows if not names_no_product(row.cells[0], alone=len(row.filled) == 1)]
        if is_csv and all(map(_is_name_and_number, products)):  # otherwise a comma is part of the name
            return map(after_a_comma, entries_of(_rows(lines, ",")))
        _refuse_comma_table(products, lines, is_csv=is_csv)
    rows = _rows(lines, delimiter) if is_csv else _typed_rows(lines)
    if any(re.search(PIPED, row.filled[0]) for row in rows):
        rows = [Row(row.number, cells_of("|".join(row.filled))) for row in rows]
    return read_plain(rows, from_spreadsheet=is_csv)


def _typed_rows(lines: list[str]) -> list[Row]:
    rows = (Row(n, [text(cell) or "" for cell in re.split("[;\t]", line)]) for n, line in enumerate(lines, 1))
    return [row for row in rows if row.filled]


def _rows(lines: list[str], delimiter: str, *, check_quotes: bool = True) -> list[Row]:
    lines = [f"{line}\n" for line in (*lines, "")]  # so a quote left open in the last line runs on too
    reader, rows, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [], 0
    try:
        for cells in reader:
            if check_quotes and _has_open_quote(lines[start : reader.line_num], cells, delimiter):
                raise csv.Error
            rows.append(Row(start + 1, [text(cell) or "" for cell in cells]))
            start = reader.line_num
    except csv.Error:
        raise Unreadable(
            notice("list.open_quote", "Line {line} opens a quote and does not close it.", line=start + 1),
            notice("list.open_quote_fix", "Close the quote, or remove it."),
        ) from None
    return [row for row in rows if row.filled]


def _has_open_quote(record: list[str], cells: list[str], delimiter: str) -> bool:
    """A cell may run over several lines, but not to the end of the file or through what are whole rows."""
    if len(record) == 1:
        return False
    list(csv.reader(record, delimiter=delimiter, skipinitialspace=True, strict=True))
    swallowed = any(delimiter in cell.partition("\n")[0] for cell in cells if "\n" in cell)
    return swallowed and record[0].count(delimiter) == len(cells) - 1


def _are_even(rows: list[Row]) -> bool:
    return len({len(row.cells) for row in rows}) == 1


def _is_name_and_number(row: Row) -> bool:
    return len(row.cells) > 1 and bool(re.fullmatch(r"(?:\d{1,9}(?:\.0+)?)?,*", ",".join(row.cells[1:])))


def _refuse_comma_table(rows: list[Row], lines: list[str], *, is_csv: bool) -> None:
    """Names have commas too, but seldom the same number in every line, with no space after them or around a count."""
    rows = rows[next((n for n, row in enumerate(rows) if len(row.cells) > 1), len(rows)) :]  # from under any title
    if len(rows) < 2 or not _are_even(rows):
        return
    first = rows[0]
    is_headed = not re.search(r"\d", "".join(first.cells))
    columns = zip(*(row.cells for row in (rows[1:] if is_headed else rows)), strict=True)
    has_counts = any(all(map(str.isdecimal, column)) for column in columns)
    is_tight = [bool(re.search(SEPARATING_COMMA, lines[row.number - 1])) for row in rows]
    if is_headed and (is_tight[0] or (has_counts and (is_csv or len(first.cells) > 2))):
        raise unknown_header(first)
    if (has_counts and len(first.cells) > 2) or (is_csv and all(is_tight)):
        raise no_header(first)
