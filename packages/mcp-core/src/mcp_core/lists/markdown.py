"""Tables as Markdown and assistants write them."""

import re
from itertools import pairwise

from mcp_core.lists.marks import unmarked
from mcp_core.lists.problems import outside_table, unknown_header
from mcp_core.lists.remarks import is_remark
from mcp_core.lists.rows import Contents, HeaderTest, Row
from mcp_core.parsing import text

BORDER = r"(?<!\\)\|"


def has_markdown_table(lines: list[str]) -> bool:
    return any(map(_is_rule, lines[1:]))


def read_markdown(lines: list[str], is_header: HeaderTest) -> Contents:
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
        elif header is not None and "|" not in line and not is_remark(unmarked(row.cells[0]), alone=True):
            raise outside_table(row)
        rows.append(row)
    return Contents(rows, header)


def cells_of(line: str) -> list[str]:
    inside = line.strip().removeprefix("|").removesuffix("|")
    return [
        text(re.sub(r"\\(?=[^\w\s])", "", re.sub(r"<br ?/?>", " ", cell))) or "" for cell in re.split(BORDER, inside)
    ]


def _is_rule(line: str) -> bool:
    return "|" in line and "-" in line and not line.strip("|-:+ \t")
