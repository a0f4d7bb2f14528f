"""Text with no header, in which a comma may part columns or belong to a name."""

import re
from collections.abc import Sequence

from compare_connector.basket.lists.entries import Reading
from compare_connector.basket.lists.lines import names_no_product
from compare_connector.basket.lists.plain import entries_of
from compare_connector.basket.lists.quantities import after_a_comma
from mcp_core.lists.problems import no_header, unknown_header
from mcp_core.lists.rows import Row
from mcp_core.lists.text import are_even, split

SEPARATING_COMMA = r"[^\d\s],\S|\d,[^\d\s]"  # neither punctuation nor a decimal comma


def read_by_commas(lines: Sequence[str], *, is_csv: bool) -> Reading | None:
    """None if the commas are part of the names."""
    rows = split(lines, ",", check_quotes=False)
    products = [row for row in rows if not names_no_product(row.cells[0], alone=len(row.filled) == 1)]
    if is_csv and all(map(_is_name_and_number, products)):
        return map(after_a_comma, entries_of(split(lines, ",")))
    _refuse_comma_table(products, lines, is_csv=is_csv)
    return None


def _is_name_and_number(row: Row) -> bool:
    return len(row.cells) > 1 and bool(re.fullmatch(r"(?:\d{1,9}(?:\.0+)?)?,*", ",".join(row.cells[1:])))


def _refuse_comma_table(rows: list[Row], lines: Sequence[str], *, is_csv: bool) -> None:
    """Names have commas too, but seldom the same number in every line, with no space after them or around a count."""
    rows = rows[next((n for n, row in enumerate(rows) if len(row.cells) > 1), len(rows)) :]  # from under any title
    if len(rows) < 2 or not are_even(rows):
        return
    first = rows[0]
    is_headed = not re.search(r"\d", "".join(first.cells))
    columns = zip(*(row.cells for row in (rows[1:] if is_headed else rows)), strict=True)
    has_counts = any(all(map(str.isdecimal, column)) for column in columns)
    is_tight = [bool(re.search(SEPARATING_COMMA, lines[row.number - 1])) for row in rows]
    if is_headed and (is_tight[0] or (has_counts and (is_csv or len(first.cells) > 2))):
        raise unknown_header(first)
    if (has_counts and len(first.cells) > 2) or (is_csv and all(is_tight)):
        raise no_header(first)
