"""Which tables hold data, and where each of their cells stands."""

import re
from collections.abc import Iterator

from research_connector.read.extract import grid
from research_connector.read.extract.html.tree import Tree

WIDEST_SPAN = 100
LONGEST_CELL = 1000  # without headings, a table with a longer cell only lays the page out


def holds_data(table: Tree) -> bool:
    rows = [row for group in _groups(table) for row in group]
    if table.get("role") == "presentation" or len(rows) < 2 or not any(row.xpath("(td | th)[2]") for row in rows):
        return False
    if table.get("role") == "table" and sum(len(row.xpath("td | th")) for row in rows) < len(
        table.xpath(".//td | .//th")
    ):
        return False  # its cells lie in wrappers
    if any(row.xpath("th[2]") for row in rows) and not table.xpath(".//h1 | .//table//th"):
        return True
    return not table.xpath(f".//table | .//h1 | .//pre | .//td[string-length(normalize-space()) > {LONGEST_CELL}]")


def _groups(table: Tree) -> list[list[Tree]]:
    """The rows of each group, in the order in which they are shown."""
    groups = sorted((table, *table), key=lambda group: (group.tag != "thead", group.tag == "tfoot"))
    return [group.findall("tr") for group in groups]


def placed(table: Tree) -> Iterator[tuple[Tree, grid.Cell]]:
    """Each cell at the row and column where a browser puts it."""
    row = 0
    for lines in _groups(table):
        end = row + len(lines)
        taken_until: dict[int, int] = {}
        for line in lines:
            column = 0
            for node in line.iterchildren("td", "th"):
                while taken_until.get(column, 0) > row:
                    column += 1
                height = min(number_in(node, "rowspan") or end, end - row)
                width = min(number_in(node, "colspan") or 1, WIDEST_SPAN)
                taken_until |= dict.fromkeys(range(column, column + width), row + height)
                yield node, grid.Cell(row, column, "", height, width)
                column += width
            row += 1


def number_in(node: Tree, attribute: str, otherwise: int = 1) -> int:
    found = re.match(r"\s*([0-9]{1,9})", node.get(attribute, ""))
    return int(found[1]) if found else otherwise
