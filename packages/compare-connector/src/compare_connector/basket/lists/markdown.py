"""Tables as Markdown and assistants write them."""

import re
from itertools import pairwise

from compare_connector.basket.lists.lines import names_no_product
from compare_connector.basket.lists.marks import unmarked
from compare_connector.basket.lists.plain import read_plain, unknown_header
from compare_connector.basket.lists.rows import Reading, Row
from compare_connector.basket.lists.table import is_header, outside_table, read_table
from mcp_core.parsing import text

BORDER = r"(?<!\\)\|"


def has_markdown_table(lines: list[str]) -> bool:
    return any(map(_is_rule, lines[1:]))


def read_markdown(lines: list[str]) -> Reading:
    rows: list[Row] = []
    header = None
    for number, (line, below) in enumerate(pairwise([*lines, ""]), 1):
        row = Row(number, cells_of(line))
        if _is_rule(line) or not row.filled:
            continue
        if _is_rule(below) and len(row.cells) > 1:
            if not is_header(row, surely_columns=True):
                raise unknown_header(row)
            header = len(rows) if header is None else header
        elif header is not None and "|" not in line and not names_no_product(unmarked(row.cells[0]), alone=True):
            raise outside_table(row)
        rows.append(row)
    return read_plain(rows, from_spreadsheet=False) if header is None else read_table(rows, header)


def cells_of(line: str) -> list[str]:
    inside = line.strip().removeprefix("|").removesuffix("|")
    return [
        text(re.sub(r"\\(?=[^\w\s])", "", re.sub(r"<br ?/?>", " ", cell))) or "" for cell in re.split(BORDER, inside)
    ]


def _is_rule(line: str) -> bool:
    return "|" in line and "-" in line and not line.strip("|-:+ \t")
