"""Rows without a header: each is a name, and perhaps a quantity."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from compare_connector.basket.lists.entries import Entry, Reading
from compare_connector.basket.lists.headings import column_of
from compare_connector.basket.lists.lines import names_no_product
from compare_connector.basket.lists.quantities import is_count, typed
from mcp_core.lists.marks import address_in, is_ticked, unmarked
from mcp_core.lists.problems import no_header, unknown_header
from mcp_core.lists.rows import Row, Unreadable
from mcp_core.notices import Notice, notice

UNSPLIT_ROW = r",\d+,(?:[^\d\s]|[\d.,]*$)|^\d+,[^\d\s]"  # «чай,2,шт», «чай,2,99» and «2,чай»


def read_plain(rows: Sequence[Row], *, from_spreadsheet: bool) -> Reading:
    entries = list(entries_of(rows))
    wanted = [entry for entry in entries if not entry.ticked]
    if from_spreadsheet and len(wanted) > 2 and not wanted[0].quantity and all(e.quantity for e in wanted[1:]):
        problem = notice("list.title", "Only line {line} has no quantity, so it may be a title.", line=wanted[0].number)
        raise Unreadable(problem, notice("list.title_fix", "Remove that line, or give it a quantity."))
    yield from entries
    yield from (_shared_text(above) for above, below in pairwise(wanted) if _may_be_one_product(above, below))


def entries_of(rows: Sequence[Row]) -> Iterator[Entry]:
    is_first = True
    for row in rows:
        name, *rest = list(filter(None, map(unmarked, row.cells))) or [""]
        if names_no_product(name, alone=not rest):
            continue
        if is_ticked(row.filled[0]):
            yield Entry(row.number, name, ticked=True)
            continue
        if is_first and _looks_like_header(name, rest):
            raise unknown_header(row)
        is_first = False
        if rest and address_in(row.number, rest[0]):
            name, *rest = rest
        if len(rest) > 1 or (not rest and re.search(UNSPLIT_ROW, name)):
            raise no_header(row)
        yield Entry(row.number, name, rest[0]) if rest else typed(row.number, name)


def _looks_like_header(name: str, rest: list[str]) -> bool:
    if rest:
        return not re.search(r"\d|://", "".join([name, *rest]))
    words = name.replace(",", " ").split()  # columns lined up with spaces
    return len(words) > 1 and not any(map(is_count, words)) and all(column_of(word).role for word in words)


def _may_be_one_product(above: Entry, below: Entry) -> bool:
    """An app shares a product as its title and, on the next line, its link."""
    is_words = not above.quantity and not address_in(above.number, above.name)
    return is_words and below.number == above.number + 1 and address_in(below.number, below.name) == below.name


def _shared_text(above: Entry) -> Notice:
    return notice(
        "list.name_above_link",
        "Line {line} of the file and the link under it count as two products. If they are one, remove line {line}.",
        line=above.number,
    )
