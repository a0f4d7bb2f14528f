"""Writes a report's files. Each appears whole, under a name that was free."""

import itertools
import re
import shutil
import time
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from mcp_core.cli.files import OutputFile
from mcp_core.environment.home import private_folder
from mcp_core.notices import phrase
from report_connector.workbook.sheets import Cell, Link, Marked, Sheet
from report_connector.workbook.xlsx import write_xlsx

DRAFT, ABANDONED_AFTER = ".draft-", 3600


def write_files(folder: Path, name: str, sheets: list[Sheet], *, csv: bool) -> list[Path]:
    """One workbook, or a CSV file for each sheet."""
    for left in private_folder(folder).glob(f"{DRAFT}*"):  # by a process that was killed while it wrote
        if left.name < f"{DRAFT}{time.time() - ABANDONED_AFTER:.0f}":
            shutil.rmtree(left, ignore_errors=True)
    with TemporaryDirectory(prefix=f"{DRAFT}{time.time():.0f}-", dir=folder) as drafts:
        if not csv:
            write_xlsx(draft := Path(drafts, f"{_slug(name)}.xlsx"), sheets)
            return [_publish(draft, folder)]
        paths = [Path(drafts, f"{_slug(name)}-{_slug(sheet.name)}.csv") for sheet in sheets]
        for path, sheet in zip(paths, sheets, strict=True):
            _write_csv(path, sheet)
        return [_publish(path, folder) for path in paths]


def _write_csv(path: Path, sheet: Sheet) -> None:
    """A CSV has no links, so an address gets a column after its text."""
    linked = [any(isinstance(column.cell(row), Link) for row in sheet.rows) for column in sheet.columns]
    columns = list(zip(sheet.columns, linked, strict=True))
    header = [text for column, has_link in columns for text in [str(column.heading), phrase("Link")][: 1 + has_link]]
    with OutputFile(path, overwrite=False).csv(header) as write:
        for row in sheet.rows:
            write(value for column, has_link in columns for value in _text_and_url(column.cell(row))[: 1 + has_link])


def _text_and_url(cell: Cell) -> tuple[object, str | None]:
    if isinstance(cell, Link):
        return cell
    value = cell.value if isinstance(cell, Marked) else cell
    return f"{value:%Y-%m-%d %H:%M}" if isinstance(value, datetime) else value, None


def _publish(draft: Path, folder: Path) -> Path:
    numbers, path = itertools.count(2), folder / draft.name
    while True:
        try:
            path.touch(exist_ok=False)
            return draft.replace(path)
        except FileExistsError:
            path = folder / f"{draft.stem}-{next(numbers)}{draft.suffix}"


def _slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.lower()))
