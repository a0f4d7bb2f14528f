"""A file of links or articles, each with an optional recommended price."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mcp_core.lists import Row, Unreadable, excerpt, refusing_unreadable
from mcp_core.lists.damage import refuse_lost_values
from mcp_core.lists.marks import address_in, label, unmarked
from mcp_core.lists.problems import no_header
from mcp_core.models import Money
from mcp_core.notices import Notice, notice
from mcp_core.parsing import money
from report_connector.lists.columns import EMPTY, Column, Role, no_column, read_file

LAYOUT = notice(
    "products.layout",
    "Write `link; recommended price` on each line, or head the columns Ссылка or Артикул, Магазин and РРЦ.",
)
HEADINGS = notice("products.headings", "Ссылка, Артикул, Link or Article")
ARTICLE = r"(?=.*\d)[A-Za-z\d_-]{4,40}"
BLANK = r"[-–—]*|0(?:[.,]0+)?|нет"
SURELY_A_PRICE = 1_000_000  # a larger number beside an article may be another article
PRICE_AT_END = r"(\S+?)(?:,\s*|\s+(?:[-–—]\s+)?)\"?(\d[\d ]*(?:[.,]\d\d?)?(?: ?(?:₽|руб\.?|р\.))?)\"?"


class Listed(NamedTuple):
    line: int  # 0 if it is not from a file
    product: str  # a link or an article
    shop: str | None = None  # as the file names it
    recommended: Money | None = None


def read_products(path: Path) -> tuple[list[Listed], list[Notice]]:
    with refusing_unreadable(path, LAYOUT):
        contents, columns = read_file(path)
        if columns and not {Role.LINK, Role.ARTICLE, Role.PRODUCT} & {column.role for column in columns}:
            raise no_column(HEADINGS)
        if len(columns) > 1:
            listed = [each for row in contents.rows for each in _in_table(row, columns)]
        else:
            first, *others = contents.rows
            rows = others if others and _is_title(first) else contents.rows
            listed = [_in_line(row, columns[0].shop if columns else None) for row in rows]
        if not listed:
            raise Unreadable(EMPTY)
        return listed, [*contents.warnings, *_about_prices(columns)]


def _in_table(row: Row, columns: list[Column]) -> Iterator[Listed]:
    """A row may have a link for each shop. Its articles count for the shops that no link is known to be of."""

    def cells(*roles: Role) -> list[tuple[Column, str]]:
        own = [(column, row.at(n)) for n, column in enumerate(columns) if column.role in roles]
        return [(column, cell) for column, cell in own if not re.fullmatch(BLANK, cell)]

    named = cells(Role.LINK, Role.ARTICLE, Role.PRODUCT)
    links = [(column, link) for column, cell in named if (link := address_in(row.number, cell))]
    linked = {column.shop for column, _ in links}
    articles = [
        (column, _article(row.number, cell))
        for column, cell in named
        if not address_in(row.number, cell) and _is_read(column, columns)
        if not links or (column.shop and linked.isdisjoint((None, column.shop)))
    ]
    prices = cells(Role.RECOMMENDED)
    if not links and not articles and prices:
        raise Unreadable(notice("products.none", "Line {line} has no link and no article.", line=row.number))
    shop = next((label(cell) for _, cell in cells(Role.SHOP)), None)
    for column, product in links + articles:
        stated = {_price(row.number, cell) for priced, cell in prices if priced.shop in (None, column.shop)}
        if len(stated) > 1:
            raise Unreadable(notice("products.two_prices", "Line {line} has two recommended prices.", line=row.number))
        yield Listed(row.number, product, column.shop or shop, next(iter(stated), None))


def _is_read(column: Column, columns: list[Column]) -> bool:
    """Beside «Артикул WB», a plain «Артикул» is the seller's own. Beside either, «Товар» is a name."""
    if column.shop or column.role is Role.LINK:
        return True
    others = [other for other in columns if other is not column and other.role in (Role.LINK, Role.ARTICLE)]
    if column.role is Role.PRODUCT:
        return not others and not any(other.shop for other in columns)
    return not any(other.shop and other.role is Role.ARTICLE for other in others)


def _is_title(row: Row) -> bool:
    return len(row.filled) == 1 and not re.search(
        rf"^{ARTICLE}(?:,|$)|\d{{5}}|\d \d{{3}}\b|\w\.\w+/|E\+", row.filled[0]
    )


def _in_line(row: Row, shop: str | None) -> Listed:
    cells = [unmarked(cell).rstrip(",") for cell in row.filled]
    if len(cells) == 1 and (typed := re.fullmatch(PRICE_AT_END, cells[0])):
        if "://" not in typed[1] and not re.fullmatch(r"\d{6,}|\D.*", typed[1]):  # «123 456» may be one article
            raise no_header(row)
        cells = list(typed.groups())
    product, *rest = cells
    price = _price(row.number, rest[0]) if len(rest) == 1 and not re.search("://", rest[0]) else None
    link = address_in(row.number, product)
    if (rest and price is None and not re.fullmatch(BLANK, "".join(rest))) or (
        not link and (price or 0) >= SURELY_A_PRICE
    ):
        raise no_header(row)
    return Listed(row.number, link or _article(row.number, product), shop, price)


def _article(line: int, cell: str) -> str:
    refuse_lost_values(line, cell)
    article = re.sub(r"[.,]0+$", "", unmarked(label(cell)))
    if re.fullmatch(r"(?i)\d(?:[.,]\d+)?e\+\d+", article):
        raise Unreadable(
            notice(
                "products.rounded",
                "In line {line}, the spreadsheet has cut the article to {text}.",
                line=line,
                text=article,
            ),
            notice("products.next.as_text", "Set that column's format to Text, enter the articles again and save."),
        )
    if re.fullmatch(r"\d{1,3}(?: \d{3})+", article):
        return article.replace(" ", "")
    if not re.fullmatch(ARTICLE, article):
        problem = notice(
            "products.no_article", "Line {line} has «{text}» for a link or an article.", line=line, text=excerpt(cell)
        )
        raise Unreadable(problem)
    return article


def _price(line: int, cell: str) -> Money | None:
    refuse_lost_values(line, cell)
    if (price := money(label(cell))) is None and not re.fullmatch(BLANK, cell):
        problem = notice(
            "products.bad_price", "Line {line} has «{text}» for a price in roubles.", line=line, text=excerpt(cell)
        )
        raise Unreadable(problem)
    return price


def _about_prices(columns: list[Column]) -> Iterator[Notice]:
    roles = [column.role for column in columns]
    if Role.PRICE in roles and Role.RECOMMENDED not in roles:
        yield notice(
            "products.other_price",
            "The column «{heading}» was not read. If it has the recommended prices, head it РРЦ.",
            heading=excerpt(columns[roles.index(Role.PRICE)].heading),
        )
