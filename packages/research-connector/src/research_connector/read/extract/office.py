"""Word and Excel files and CSV as Markdown."""

import csv
import io
import re
import zipfile
from collections import Counter
from datetime import datetime, time
from typing import Any

from mcp_core import Notice, notice
from mcp_core.parsing import parse_html
from research_connector.providers import Text
from research_connector.read.extract.grid import Cell, table
from research_connector.read.extract.html.blocks import blocks_of, joined
from research_connector.read.extract.html.tree import tree_of

LIBRARIES = ("mammoth", "openpyxl", "lxml.html", "selectolax.lexbor", "bs4")
SEPARATORS = "\t;,|"  # in a tie the comma loses, since it also stands in numbers
SAMPLE_LINES = 200
RENUMBERED = notice("research.renumbered", "Each list is numbered from 1, so clause numbers may differ from Word's.")
NO_VALUES = notice("research.no_values", "Some formulas were saved without their values, so those cells are empty.")


class Damaged(Exception):
    """The file does not open."""


class TooLarge(Exception):
    """Its unpacked text is over the cap."""


def office_text(body: bytes, url: str, max_bytes: int) -> Text | None:
    """None for an archive that is neither DOCX nor XLSX. Pictures are never read, so they do not count to the cap."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(body))
        folders = {name.partition("/")[0] for name in archive.namelist() if not name.endswith(".bin")}
        if not folders & {"word", "xl"} or "xl/workbook.bin" in archive.namelist():
            return None
        parts = [
            part for part in archive.infolist() if not re.search(r"(?i)/media/.*\.(?!xml|rels)\w+$", part.filename)
        ]
        if sum(part.file_size for part in parts) > max_bytes:
            raise TooLarge
        bare = _repacked(archive, parts)
        content, doubts = _document(bare, url) if "word" in folders else _workbook(bare)
    except TooLarge:
        raise
    except Exception:  # the libraries trip in many ways over a broken file
        raise Damaged from None
    return Text(content, url=url, verbatim=True, doubts=doubts)


def csv_text(body: bytes, charset: str | None) -> str:
    from bs4 import UnicodeDammit

    text = UnicodeDammit(body, user_encodings=["utf-8", charset or "cp1251", "cp1251"]).unicode_markup or ""
    lines = list(io.StringIO(re.sub(r"\Asep=.\r?\n", "", text), newline=""))
    separator = max(SEPARATORS, key=lambda each: _even_rows(lines[:SAMPLE_LINES], each))
    try:
        rows = list(csv.reader(lines, delimiter=separator, strict=True))
    except csv.Error:  # a stray quote would swallow the rows after it
        return text
    return table(Cell(row, column, value) for row, values in enumerate(rows) for column, value in enumerate(values))


def _even_rows(lines: list[str], separator: str) -> int:
    """How many rows this separator cuts into the same number of cells."""
    try:
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=separator) if len(row) > 1)
    except csv.Error:
        return 0
    return max(widths.values(), default=0)


def _repacked(archive: zipfile.ZipFile, parts: list[zipfile.ZipInfo]) -> io.BytesIO:
    """Only the counted parts, each no longer than it claims, so the libraries cannot unpack more than the cap."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as bare:
        for part in parts:
            with archive.open(part) as packed:
                bare.writestr(part.filename, packed.read(part.file_size))
    return file


def _document(file: io.BytesIO, url: str) -> tuple[str, tuple[Notice, ...]]:
    import mammoth  # type: ignore[import-untyped]

    plain = ["b =>", "i =>", "p[style-name='Title'] => h1:fresh"]  # emphasis may begin in the middle of a number
    markup = mammoth.convert_to_html(file, style_map="\n".join(plain), convert_image=lambda image: []).value
    return joined(blocks_of(tree_of(parse_html(markup)), url)), (RENUMBERED,) if markup.count("<ol>") > 1 else ()


def _workbook(file: io.BytesIO) -> tuple[str, tuple[Notice, ...]]:
    from openpyxl import load_workbook  # type: ignore[import-untyped, unused-ignore]

    sheets = [(sheet.title, table(_cells(sheet))) for sheet in load_workbook(file, data_only=True).worksheets]
    lacks_values = re.search(rb'<c (?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>', file.getvalue())
    content = "\n\n".join(f"## {title}\n\n{rows}" for title, rows in sheets if rows)
    return content, (NO_VALUES,) if lacks_values else ()


def _cells(sheet: Any) -> list[Cell]:
    spans = {(span.min_row, span.min_col): (span.size["rows"], span.size["columns"]) for span in sheet.merged_cells}
    stored = sheet._cells.items()  # `iter_rows` would make every empty cell up to the last styled one
    filled = ((row, column, _shown(cell)) for (row, column), cell in stored if cell.value is not None)
    return [Cell(row, column, text, *spans.get((row, column), (1, 1))) for row, column, text in filled]


def _shown(cell: Any) -> str:
    """A format counts where it changes the meaning: a percentage, or the leading zeros of a code."""
    value, pattern = cell.value, cell.number_format
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    elif type(value) in (int, float) and "%" in re.sub(r'"[^"]*"|\\.', "", pattern):
        value = f"{value * 100:.15g}%"
    elif type(value) is int and re.fullmatch("0+", pattern):
        value = str(value).zfill(len(pattern))
    elif isinstance(value, float):
        value = f"{value:.15g}"
    return f"~~{value}~~" if cell.font.strike else str(value)
