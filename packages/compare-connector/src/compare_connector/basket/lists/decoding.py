"""A list's bytes as text."""

from typing import BinaryIO

from charset_normalizer import from_bytes

from compare_connector.basket.lists.rows import Unreadable
from mcp_core.notices import notice

LARGEST_TEXT_KB = 256
ENCODINGS = ["utf_8", "utf_16", "cp1251", "cp866"]  # what Notepad and Excel save in Russia

NOT_A_LIST = notice("list.not_a_list", "The file is neither plain text nor an XLSX workbook.")
SAVE_AGAIN = notice("list.save_again", "Save the list as XLSX, or as text or CSV in UTF-8.")


def decoded(file: BinaryIO) -> str:
    data = file.read(LARGEST_TEXT_KB * 1024 + 1)
    if len(data) > LARGEST_TEXT_KB * 1024:
        raise Unreadable(
            notice("list.too_large", "The file is over {size} KB, too large for a list.", size=LARGEST_TEXT_KB)
        )
    likeliest_first = from_bytes(data, cp_isolation=ENCODINGS, threshold=1)
    # Valid UTF-8 is seldom an accident, though a short text can score better as something else.
    content = min(likeliest_first, key=lambda reading: reading.encoding != "utf_8", default=None)
    if content is None or "\0" in str(content):
        raise Unreadable(NOT_A_LIST, SAVE_AGAIN)
    return str(content)
