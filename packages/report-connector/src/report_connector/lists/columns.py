"""The columns of a seller's table. One table may hold both products and keywords."""

import re
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from mcp_core.lists import Contents, Row, Unreadable, read_rows
from mcp_core.lists.marks import is_ticked, label
from mcp_core.lists.problems import extra_cells, ticked_lines
from mcp_core.lists.remarks import is_remark
from mcp_core.notices import Notice, notice
from mcp_core.runtime.registry import installed_shop

LARGEST_KB = 1024  # 2,000 links as people paste them
EMPTY = notice("seller_list.empty", "The file has nothing to read.")


class Role(Enum):
    """Each value is a pattern for headings. The seller's own «Артикул продавца» is not among them."""

    LINK = r"ссылк[аи](?: на (?:товары?|карточку))?|links?|urls?|product (?:link|url)"
    ARTICLE = r"артикулы?(?: товара)?|арт|код товара|номенклатура|nm ?id|sku|id(?: товара)?|articles?|product id"
    PRODUCT = r"товары?|products?"  # either of those, or only a name
    SHOP = r"магазин|площадка|маркетплейс|сайт|shop|source|marketplace"
    RECOMMENDED = (
        r"(?:цена )?(?:ррц|мрц|миц)|(?:рек\w*\.?|минимальная)(?: розничная| розн\.?)? цена"
        r"|rrp|msrp|map|recommended(?: retail)?(?: price)?"
    )
    PRICE = r"цена.*|price.*"  # may as well be today's
    KEYWORD = (
        r"ключ(?:и|евики?)?|ключев\w+ (?:слов|фраз|запрос)\w*|(?:поисков\w+ )?(?:запросы?|фраз[аы])"
        r"|key ?words?|(?:search )?(?:quer(?:y|ies)|terms?|phrases?)"
    )


NAMING = (Role.LINK, Role.ARTICLE, Role.PRODUCT, Role.KEYWORD)


class Column(NamedTuple):
    heading: str
    role: Role | None = None
    shop: str | None = None


def column_of(cell: str) -> Column:
    """«Артикул WB», «Ссылка на Озон» and a bare «Ozon» also name a shop."""
    heading = label(cell)
    title = re.sub(r"\W+(?:в )?(?:руб\w*|rub|р)?\W*$", "", heading.lower().replace("ё", "е").replace("_", " "))
    if role := _role(title):
        return Column(heading, role)
    words = [word for word in re.findall(r"[\w.]+", title) if word not in ("на", "в")]
    if len(title) < 60:
        for cut in range(len(words)):
            for rest, name in ((words[:cut], words[cut:]), (words[cut:], words[:cut])):
                role = _role(" ".join(rest)) if rest else Role.PRODUCT
                if role and (shop := installed_shop(" ".join(name))):
                    return Column(heading, role, shop.name)
    return Column(heading)


def is_header(row: Row, *, surely_columns: bool) -> bool:
    """A row with a number or a link is no header, though it may name a shop."""
    if any(re.fullmatch(r"\d+|.*://.*", cell) for cell in map(label, row.filled)):
        return False
    return any(column_of(cell).role in NAMING for cell in row.filled) and (surely_columns or len(row.filled) > 1)


def read_file(path: Path) -> tuple[Contents, list[Column]]:
    """The rows of data, and the columns if a header names them."""
    contents = read_rows(path, _heads_several_columns, largest_kb=LARGEST_KB)
    rows, header = contents.rows, contents.header
    if header is None:  # a single column's heading is known only by standing near the top
        lone = [n for n, row in enumerate(rows[:3]) if len(row.filled) == 1 and _heads_one_column(row)]
        header = lone[0] if lone and (lone[0] == 0 or not re.search(r"\d{5}|://", rows[0].filled[0])) else None
    columns = [] if header is None else list(map(column_of, rows[header].cells))
    below = list(_data(rows, header))
    ticked = [row.number for row in below if any(map(is_ticked, row.filled))]
    kept = [row for row in below if row.number not in ticked]
    if not kept:
        raise Unreadable(EMPTY)
    warnings = [*contents.warnings, *([ticked_lines(ticked)] if ticked else [])]
    return contents._replace(rows=kept, header=None, warnings=warnings), columns


def no_column(wanted: Notice) -> Unreadable:
    return Unreadable(notice("seller_list.no_column", "No column of the table is headed {wanted}.", wanted=wanted))


def _role(title: str) -> Role | None:
    return next((role for role in Role if re.fullmatch(role.value, title)), None)


def _heads_several_columns(row: Row, *, surely_columns: bool) -> bool:
    return len(row.filled) > 1 and is_header(row, surely_columns=surely_columns)


def _heads_one_column(row: Row) -> bool:
    column = column_of(row.filled[0])
    may_be_keyword = re.fullmatch("(?i)ключи?", column.heading) or (column.role is Role.PRODUCT and column.shop)
    return column.role in NAMING and not may_be_keyword


def _data(rows: list[Row], header: int | None) -> Iterator[Row]:
    for row in rows if header is None else rows[header + 1 :]:
        first, *rest = row.filled
        if header is not None and row.cells == rows[header].cells:
            continue
        # «Доставка» ends an invoice, but here it may be a keyword.
        if is_remark(first, alone=not rest) and not re.fullmatch(r"(?i)(?!итог|всего|total)[^\W\d][\w ]*", first):
            continue
        if header is not None and len(rows[header].filled) > 1 and any(row.cells[len(rows[header].cells) :]):
            raise extra_cells(row)
        yield row
