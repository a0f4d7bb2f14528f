"""What is said of a list of any kind: the refusals and the warnings."""

from mcp_core.lists.rows import Row, Unreadable, excerpt
from mcp_core.notices import Notice, counted, notice


def unknown_header(row: Row) -> Unreadable:
    return Unreadable(
        notice(
            "list.unknown_header",
            "Line {line} looks like a header, but Rynok cannot tell the product's column from «{headings}».",
            line=row.number,
            headings=excerpt(", ".join(row.filled)),
        )
    )


def no_header(row: Row) -> Unreadable:
    return Unreadable(notice("list.no_header", "Line {line} has columns, and no header names them.", line=row.number))


def outside_table(row: Row) -> Unreadable:
    return Unreadable(
        notice("list.outside_table", "Line {line} may be a product, but it is outside the table.", line=row.number),
        notice("list.outside_table_fix", "Move it into the table, or remove it."),
    )


def extra_cells(row: Row) -> Unreadable:
    return Unreadable(
        notice("list.extra_cells", "Line {line} has more cells than the header.", line=row.number),
        notice("list.quote_it", "Put a name that has a separator in quotes."),
    )


def skipped_columns(headings: list[str]) -> Notice:
    return counted(
        "list.skipped_columns",
        "The column {headings} was skipped.",
        "The columns {headings} were skipped.",
        count=len(headings),
        headings=headings,
    )


def ticked_lines(lines: list[int]) -> Notice:
    return counted(
        "list.ticked",
        "Line {lines} of the file is ticked or struck out, so it was skipped.",
        "Lines {lines} of the file are ticked or struck out, so they were skipped.",
        count=len(lines),
        lines=lines,
    )
