"""An Excel workbook, read as the person who saved it saw it."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple
from zipfile import ZipFile

from openpyxl import load_workbook  # type: ignore[import-untyped]
from openpyxl.worksheet.cell_range import CellRange  # type: ignore[import-untyped]

from mcp_core.lists.decoding import NOT_A_LIST, SAVE_AGAIN
from mcp_core.lists.rows import Contents, HeaderTest, Row, Unreadable, header_among
from mcp_core.notices import Notice, counted, notice
from mcp_core.parsing import text

MOST_UNPACKED = 32 * 2**20
MARKUP_TO_TEXT = 8  # how much larger a list is as the XML of a workbook
MOST_CELLS = 200_000
# openpyxl makes an object of each cell in these ranges.
RANGES = rb"""<(?:\w+:)?(?:mergeCell|hyperlink)\s[^<>]*?\bref=["']([^"'<>]+)"""
LINK_FORMULA = r'(?i)=HYPERLINK\(\s*"(https?://[^"]+)"\s*[,)]'

TOO_LARGE = notice("list.large_workbook", "The workbook is too large for a list.")
COPY_OUT = notice("list.copy_out", "Copy the list into a new workbook.")


class Sheet(NamedTuple):
    title: str
    rows: list[Row]
    hidden: list[int]  # rows that are not empty
    is_open: bool


def read_workbook(file: BinaryIO, is_header: HeaderTest, largest_kb: int) -> Contents:
    try:
        _check_size(ZipFile(file), largest_kb * 1024 * MARKUP_TO_TEXT)
        sheets = [sheet for sheet in _visible_sheets(file) if sheet.rows or sheet.hidden]
    except Unreadable:
        raise
    except Exception as error:  # a damaged archive fails with whatever the parser met
        raise Unreadable(NOT_A_LIST, SAVE_AGAIN) from error
    if not sheets:
        return Contents([])
    sheet = max(sheets, key=lambda each: (header_among(each.rows, is_header) is not None, each.is_open))
    skipped = []
    if others := [f"«{each.title}»" for each in sheets if each is not sheet]:
        skipped.append(
            notice("list.one_sheet", "Only the sheet «{read}» was read, not {others}.", read=sheet.title, others=others)
        )
    if sheet.hidden:
        skipped.append(_hidden(sheet.hidden))
    return Contents(sheet.rows, header_among(sheet.rows, is_header), from_spreadsheet=True, warnings=skipped)


def _check_size(archive: ZipFile, most_markup: int) -> None:
    parts = archive.infolist()
    markup = [part for part in parts if not part.filename.startswith("xl/media/")]
    for some, most in ((parts, MOST_UNPACKED), (markup, most_markup)):
        if sum(part.file_size for part in some) > most:
            raise Unreadable(TOO_LARGE, COPY_OUT)
    ranges = (CellRange(found.decode()) for part in markup for found in re.findall(RANGES, archive.read(part)))
    if sum(each.size["rows"] * each.size["columns"] for each in ranges) > MOST_CELLS:
        raise Unreadable(TOO_LARGE, COPY_OUT)


def _visible_sheets(file: BinaryIO) -> Iterator[Sheet]:
    with warnings.catch_warnings(action="ignore"):  # of styles and extensions that would be lost on saving
        values, formulas = (load_workbook(file, data_only=only, keep_links=False) for only in (True, False))
    for sheet in values.worksheets:
        if sheet.sheet_state == "visible":
            rows = _rows(sheet, formulas[sheet.title])
            hidden = {row.number for row in rows if sheet.row_dimensions[row.number].hidden}
            shown = [row for row in rows if row.number not in hidden]
            yield Sheet(text(sheet.title) or "", shown, sorted(hidden), sheet is values.active)


def _rows(sheet: Any, formulas: Any) -> list[Row]:
    grid: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), cell in sheet._cells.items():  # `iter_rows` would make every empty cell up to the farthest
        if written := _written(cell, formulas.cell(row, column)):
            grid[row][column] = written
    for merged in sheet.merged_cells.ranges:  # a name merged down several rows belongs to each
        if top := grid.get(merged.min_row, {}).get(merged.min_col):
            for row in range(merged.min_row, merged.max_row + 1):
                if row in grid:
                    grid[row][merged.min_col] = top
    width = max(map(max, grid.values()), default=0)
    if width * len(grid) > MOST_CELLS:
        raise Unreadable(TOO_LARGE, COPY_OUT)
    return [Row(row, [grid[row].get(column + 1, "") for column in range(width)]) for row in sorted(grid)]


def _written(cell: Any, source: Any) -> str:
    """A cell's link and its striking out are written as in Markdown, and so read by the same rules."""
    formula = str(source.value) if source.data_type == "f" else ""
    by_formula = re.match(LINK_FORMULA, formula)
    link = by_formula[1] if by_formula else cell.hyperlink and cell.hyperlink.target
    never_calculated = cell.value is None and cell.data_type == "n" and not link
    written = text(formula if never_calculated else _shown(cell)) or ""
    if link and link.startswith("http"):
        written = f"[{re.sub(r'[][]', '', '' if '://' in written else written)}]({text(link)})"
    return f"~~{written}~~" if written and cell.font.strike else written


def _shown(cell: Any) -> str:
    if type(cell.value) not in (int, float):
        return "" if cell.value is None else str(cell.value)
    style = cell.number_format.partition(";")[0]
    if style.endswith("%"):
        return f"{cell.value * 100:.15g}%"
    return " ".join([f"{cell.value:.15g}", *re.findall(r'"([^"]*)"', style)])  # 0" кг" shows a unit


def _hidden(rows: list[int]) -> Notice:
    return counted(
        "list.hidden_rows",
        "Row {rows} is hidden, so it was skipped.",
        "Rows {rows} are hidden, so they were skipped.",
        count=len(rows),
        rows=rows,
    )
