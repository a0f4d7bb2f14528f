"""CSV and TSV as a Markdown table."""

import csv
import io
import re
from collections import Counter

from research_connector.read.extract.grid import Cell, table

LIBRARIES = ("bs4",)
SEPARATORS = "\t;,|"  # in a tie the comma loses, since it also stands in numbers
SAMPLE_LINES = 200


def csv_text(body: bytes, charset: str | None) -> str:
    from bs4 import UnicodeDammit

    text = UnicodeDammit(body, user_encodings=["utf-8", charset or "cp1251", "cp1251"]).unicode_markup or ""
    lines = list(io.StringIO(re.sub(r"\Asep=.\r?\n", "", text), newline=""))
    separator = max(SEPARATORS, key=lambda each: _even_rows(lines[:SAMPLE_LINES], each))
    if (
        separator == ","
        and "," not in lines[0]
        and all(re.fullmatch(r"[-\d\s]*(?:,\d+)?\s*", line) for line in lines[1:])
    ):
        return text  # one column of numbers with decimal commas
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:  # a stray quote would swallow the rows after it
        return text
    return table(Cell(row, column, value) for row, values in enumerate(rows) for column, value in enumerate(values))


def _even_rows(lines: list[str], separator: str) -> int:
    """How many rows this separator cuts into the same number of cells."""
    try:
        widths = Counter(
            len(row) for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if len(row) > 1
        )
    except csv.Error:
        return 0
    return max(widths.values(), default=0)
