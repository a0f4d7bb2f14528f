"""A list's bytes as text."""

from typing import BinaryIO

from mcp_core.decoding import NOTEPAD_ENCODINGS, decoded
from mcp_core.lists.rows import Unreadable
from mcp_core.notices import notice

ENCODINGS = (*NOTEPAD_ENCODINGS, "cp866")  # Excel's "CSV (MS-DOS)"

NOT_A_LIST = notice("list.not_a_list", "The file is neither plain text nor an XLSX workbook.")
SAVE_AGAIN = notice("list.save_again", "Save the list as XLSX, or as text or CSV in UTF-8.")


def text_in(file: BinaryIO, largest_kb: int) -> str:
    data = file.read(largest_kb * 1024 + 1)
    if len(data) > largest_kb * 1024:
        raise Unreadable(notice("list.too_large", "The file is over {size} KB, too large for a list.", size=largest_kb))
    if (content := decoded(data, ENCODINGS)) is None:
        raise Unreadable(NOT_A_LIST, SAVE_AGAIN)
    return content
