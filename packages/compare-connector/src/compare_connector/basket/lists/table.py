"""Rows under a header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from compare_connector.basket.lists.entries import Entry, Reading
from compare_connector.basket.lists.headings import MEASURE, NAME_PARTS, NAMING, PACKS, Column, Role, column_of, is_word
from compare_connector.basket.lists.lines import names_no_product
from compare_connector.basket.lists.names import LEFT_OPEN, full_name
from compare_connector.basket.lists.quantities import is_count
from mcp_core.lists.damage import refuse_lost_values
from mcp_core.lists.marks import TICK, address_in, is_ticked, label, unmarked
from mcp_core.lists.problems import extra_cells, outside_table, skipped_columns
from mcp_core.lists.rows import Row, Unreadable, excerpt
from mcp_core.notices import Notice, notice

YES = rf"да|yes|true|истина|куплено|done|[1+xхv]|{TICK}"
VARIANT_PARTS = (Role.RAM, Role.MEMORY, Role.SIZE, Role.COLOUR)


def is_header(row: Row, *, surely_columns: bool) -> bool:
    """A lone «Продукты» heads a section, and «Хлеб, продукты» is a line like any other."""
    if len(row.filled) < 2 or any(map(is_count, row.filled)):
        return False
    roles = [role for cell in row.filled if (role := column_of(cell).role)]
    return any(role in NAMING for role in roles) and (len(roles) > 1 or surely_columns)


def read_table(rows: Sequence[Row], header: int) -> Reading:
    for row in rows[:header]:
        _refuse_product(row)
    tables = [Table(list(map(column_of, rows[header].cells)))]
    for row in rows[header + 1 :]:
        if row.cells == rows[header].cells or is_header(row, surely_columns=False):
            tables.append(Table(list(map(column_of, row.cells))))
        else:
            yield from tables[-1].read(row)
    if headings := list(dict.fromkeys(heading for table in tables for heading in table.skipped())):
        yield skipped_columns(headings)


@dataclass
class Table:
    columns: list[Column]
    filled: set[int] = field(default_factory=set)  # the columns in which a product has a value

    def read(self, row: Row) -> Reading:
        parts = [(c, unmarked(label(row.at(n)))) for n, c in enumerate(self.columns) if c.role in NAME_PARTS]
        titles = self._cells(row, Role.LINK) + self._cells(row, Role.NAME) + self._cells(row, Role.MODEL)
        if not self._names_product(row, titles):
            return
        if self._is_ticked(row, titles):
            yield Entry(row.number, "", ticked=True)
            return
        if any(row.cells[len(self.columns) :]):
            raise extra_cells(row)
        self.filled |= {n for n, cell in enumerate(row.cells) if cell}
        address = next(filter(None, (address_in(row.number, cell) for cell in titles)), None)
        if not address:
            refuse_lost_values(row.number, *(cell for _, cell in parts))
        elif unused := [c.heading for c, cell in parts if c.role in VARIANT_PARTS and not is_word(cell, LEFT_OPEN)]:
            yield _link_alone(row.number, unused)
        # A size or a colour alone is no name.
        name = (full_name(parts) or label(titles[0])) if any(titles) else ""
        yield Entry(row.number, address or name, self._quantity(row))

    def skipped(self) -> list[str]:
        """Headings, or the numbers of columns that have none."""
        unread = {*self._where(None), *self._where(Role.FIGURE), *self._where(Role.QUANTITY)[1:]} & self.filled
        return [
            f"«{excerpt(self.columns[n].heading)}»" if self.columns[n].heading else f"№{n + 1}" for n in sorted(unread)
        ]

    def _where(self, role: Role | None) -> list[int]:
        return [n for n, column in enumerate(self.columns) if column.role is role]

    def _cells(self, row: Row, role: Role | None) -> list[str]:
        return list(filter(None, map(row.at, self._where(role))))

    def _names_product(self, row: Row, titles: list[str]) -> bool:
        first, *rest = row.filled
        if names_no_product(unmarked(first), alone=not rest):
            return False
        if not titles:  # a form's blank row may still have its number, its checkbox and a sum of 0
            said = (cell for role in (*NAME_PARTS, Role.QUANTITY) for cell in self._cells(row, role))
            return any(said) or any(re.search(r"[^\W\d]", cell) for cell in self._cells(row, None))
        name = unmarked(titles[0])
        return name.startswith("#") or not names_no_product(name, alone=False)  # a numbered «Доставка»

    def _is_ticked(self, row: Row, titles: list[str]) -> bool:
        is_bought = any(is_word(cell, YES) for cell in self._cells(row, Role.BOUGHT))
        return is_bought or bool(re.fullmatch(TICK, row.filled[0])) or any(map(is_ticked, titles))

    def _quantity(self, row: Row) -> str:
        if not (where := self._where(Role.QUANTITY)):
            if any(map(is_count, self._cells(row, None))):
                raise Unreadable(
                    notice(
                        "list.no_quantity_column",
                        "Line {line} has a number, but no column is headed Количество or Quantity.",
                        line=row.number,
                    )
                )
            return ""
        quantity, beside = label(row.at(where[0])), row.at(where[0] + 1)
        # The unit's column may have any heading, or none.
        unit = next(iter(self._cells(row, Role.UNIT)), beside if self._is_measure(where[0] + 1, beside) else "")
        if quantity and unit and not is_word(unit, PACKS):
            text = excerpt(f"{quantity} {unit}")
            raise Unreadable(
                notice(
                    "list.measure", "Line {line} asks for «{text}», but packs are counted.", line=row.number, text=text
                ),
                notice("list.measure_fix", "Put the pack's size in the name, and give the number of packs."),
            )
        return quantity

    def _is_measure(self, column: int, cell: str) -> bool:
        return is_word(cell, MEASURE) and self.columns[column].role is None  # under «Размер», L is no litre


def _refuse_product(above_header: Row) -> None:
    name, *rest = above_header.filled
    listed = re.match(r"[-*•]\s+\S", name) or (len(rest) == 1 and is_count(rest[0]))
    if listed and not names_no_product(unmarked(name), alone=True):
        raise outside_table(above_header)


def _link_alone(line: int, headings: list[str]) -> Notice:
    return notice(
        "list.link_alone",
        "Line {line} of the file is priced by its link, whatever it says under {headings}.",
        line=line,
        headings=[f"«{excerpt(heading)}»" for heading in headings],
    )
