"""A list in text: whether it is typed lines or a table, and what separates the columns."""

import csv
import re
from collections.abc import Sequence

from mcp_core.arguments import LONGEST_LINK
from mcp_core.lists.markdown import cells_of, has_markdown_table, read_markdown
from mcp_core.lists.rows import ROWS_ABOVE_HEADER, Contents, HeaderTest, Row, Unreadable
from mcp_core.notices import notice
from mcp_core.parsing import text

LONGEST_LINE = 2 * LONGEST_LINK
PIPED = r"^\s*\||\|\s*\d+\s*(?:шт\.?\s*)?(?:\||$)"  # elsewhere a bar is part of a title: «Идиот | Достоевский»


def read_text(content: str, is_header: HeaderTest, *, is_csv: bool) -> Contents:
    lines = content.splitlines()
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise Unreadable(notice("list.long_line", "Line {line} is too long for one product.", line=number))
    if has_markdown_table(lines):
        return read_markdown(lines, is_header)
    for delimiter in ";\t,|":
        rows = split(lines, delimiter, check_quotes=False)
        for position, row in enumerate(rows[:ROWS_ABOVE_HEADER]):
            if is_header(row, surely_columns=delimiter != "," or (is_csv and are_even(rows[position:]))):
                return Contents(split(lines, delimiter), position, is_csv)
    delimiter = max(";\t", key=content.count)
    rows = split(lines, delimiter) if is_csv else _typed_rows(lines)
    if any(re.search(PIPED, row.filled[0]) for row in rows):
        rows = [Row(row.number, cells_of("|".join(row.filled))) for row in rows]
    return Contents(rows, from_spreadsheet=is_csv, unsplit=() if delimiter in content else lines)


def _typed_rows(lines: list[str]) -> list[Row]:
    rows = (Row(n, [text(cell) or "" for cell in re.split("[;\t]", line)]) for n, line in enumerate(lines, 1))
    return [row for row in rows if row.filled]


def split(lines: Sequence[str], delimiter: str, *, check_quotes: bool = True) -> list[Row]:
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


def are_even(rows: list[Row]) -> bool:
    return len({len(row.cells) for row in rows}) == 1
