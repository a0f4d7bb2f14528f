"""Cells that a spreadsheet or a wrong encoding has spoilt."""

import re

from mcp_core.lists.decoding import SAVE_AGAIN
from mcp_core.lists.rows import Unreadable, excerpt
from mcp_core.notices import notice

# A spreadsheet's error, a formula that was never calculated, or «8/12» turned into a date.
LOST_VALUE = r"#(?:N/A|Н/Д|[A-ZА-Я/0]+[!?])|=[\w(].*|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"
# Signs that no product's name has, and that Russian turns into when it is opened in the wrong encoding.
GARBLED = r"[ЂЃЅЈ-ЌЎЏђѓѕј-ќџҐґЄЇ¤¦§¬‚†‡‰‹\u2550-\u256c\u2591-\u2593\ufffd]|[а-я]Ё|[а-яЁ][«®©][а-я]|\?{4}"


def refuse_lost_values(number: int, *cells: str) -> None:
    for cell in cells:
        if re.fullmatch(LOST_VALUE, cell):
            problem = notice(
                "list.lost_value", "Line {line} has «{text}» for a value.", line=number, text=excerpt(cell)
            )
            raise Unreadable(
                problem, notice("list.retype", "Type the value into that cell as text, and save the file.")
            )


def refuse_garbled(number: int, cell: str) -> None:
    if re.search(GARBLED, cell):
        problem = notice(
            "list.garbled", "Line {line} reads «{text}», so its encoding is in doubt.", line=number, text=excerpt(cell)
        )
        raise Unreadable(problem, SAVE_AGAIN)
