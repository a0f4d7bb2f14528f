"""From a file of any format to its rows."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mcp_core.errors import RynokError
from mcp_core.lists.decoding import NOT_A_LIST, SAVE_AGAIN, text_in
from mcp_core.lists.rows import Contents, HeaderTest, Unreadable
from mcp_core.lists.text import read_text
from mcp_core.notices import Notice, notice

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".fods", ".numbers")
OTHER_DOCUMENT = r"""\s*+(?:<[?!a-zA-Z]|%PDF|\{\\rtf|[\[{][\s{]*")"""  # HTML, XML, PDF, RTF, JSON


def read_rows(path: Path, is_header: HeaderTest, *, largest_kb: int) -> Contents:
    """`largest_kb` limits the list as text. A workbook may be as large as one that holds so much text."""
    suffix = path.suffix.lower()
    if suffix in OTHER_SPREADSHEETS:
        raise Unreadable(notice("list.format", "Rynok does not read {suffix} files.", suffix=suffix), SAVE_AGAIN)
    with path.open("rb") as file:
        start = file.peek()
        if start.startswith(OLD_OFFICE):
            problem = notice("list.old_office", "The file is in an old Office format, or has a password.")
            raise Unreadable(problem, SAVE_AGAIN)
        if start.startswith(ZIP):
            from mcp_core.lists.workbook import read_workbook

            return read_workbook(file, is_header, largest_kb)
        if re.match(OTHER_DOCUMENT, content := text_in(file, largest_kb)):
            raise Unreadable(NOT_A_LIST, SAVE_AGAIN)
        return read_text(content, is_header, is_csv=suffix == ".csv")


@contextmanager
def refusing_unreadable(path: Path, layout: Notice) -> Iterator[None]:
    """Names the file in the error. `layout` says how to write such a list, and is the advice where none is better."""
    try:
        yield
    except Unreadable as error:
        raise RynokError("bad_request", error.problem.about(path.name), next_step=error.next_step or layout) from None
