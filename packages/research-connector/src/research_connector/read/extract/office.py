"""Word and Excel files as Markdown."""

import io
import re
import zipfile
from datetime import datetime, time
from typing import Any

from mcp_core import Notice, notice
from mcp_core.parsing import parse_html
from research_connector.providers import Text
from research_connector.read.extract.grid import Cell, table
from research_connector.read.extract.html.blocks import blocks_of, joined
from research_connector.read.extract.html.tree import tree_of

LIBRARIES = ("mammoth", "openpyxl", "lxml.html", "selectolax.lexbor")
RENUMBERED = notice("research.renumbered", "Each list is numbered from 1, so clause numbers may differ from Word's.")
EQUATIONS = notice("research.equations", "The document has equations, and they were not read.")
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


def _repacked(archive: zipfile.ZipFile, parts: list[zipfile.ZipInfo]) -> io.BytesIO:
    """Only the counted parts, each no longer than it claims, so the libraries cannot unpack more than the cap."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as bare:
        for part in parts:
            with archive.open(part) as packed:
                bare.writestr(part.filename, _respelled(packed.read(part.file_size)))
    return file


def _respelled(xml: bytes) -> bytes:
    """Mammoth passes over a double strike, and over the columns that a row skips, which shifts its values."""
    skipped = rb'<w:gridBefore w:val="(\d+)" ?/>(.{0,1000}?</w:trPr>)'
    empty_cell = rb'\2<w:tc><w:tcPr><w:gridSpan w:val="\1"/></w:tcPr></w:tc>'
    return re.sub(skipped, empty_cell, xml.replace(b"<w:dstrike/>", b"<w:strike/>"), flags=re.DOTALL)


def _document(file: io.BytesIO, url: str) -> tuple[str, tuple[Notice, ...]]:
    import mammoth  # type: ignore[import-untyped]

    plain = ["b =>", "i =>", "p[style-name='Title'] => h1:fresh"]  # emphasis may begin in the middle of a number
    markup = mammoth.convert_to_html(file, style_map="\n".join(plain), convert_image=lambda image: []).value
    doubts = {RENUMBERED: markup.count("<ol>") > 1, EQUATIONS: b"<m:oMath" in file.getvalue()}
    return joined(blocks_of(tree_of(parse_html(markup)), url)), tuple(filter(doubts.get, doubts))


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
    """A format counts where it changes the meaning: a percentage, a unit, or the leading zeros of a code."""
    value, pattern = cell.value, cell.number_format
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    elif type(value) in (int, float) and "%" in re.sub(r'"[^"]*"|\\.', "", pattern):
        value = f"{value * 100:.15g}%"
    elif type(value) is int and re.fullmatch("0+", pattern):
        value = str(value).zfill(len(pattern))
    elif type(value) in (int, float):
        value = f"{value:.15g} {_unit(pattern)}".strip()
    return f"~~{value}~~" if cell.font.strike else str(value)


def _unit(pattern: str) -> str:
    """The words and currency signs of a number format. One that scales to thousands names no unit of the value."""
    positive = re.sub(r"[_*].", "", pattern.partition(";")[0])
    parts = re.findall(r'"([^"]*)"|\[\$([^]-]*)[^]]*]|\[[^]]*]|\\([^\W\d]|[$€£¥₽.])|([$€£¥₽])', positive)
    return "" if re.search(r"[0#],(?![0#])", positive) else "".join(map("".join, parts)).strip()
