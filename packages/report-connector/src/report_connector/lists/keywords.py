"""A file of search phrases."""

import re
from pathlib import Path

from mcp_core.arguments import LONGEST_QUERY
from mcp_core.lists import Row, Unreadable, refusing_unreadable
from mcp_core.lists.damage import refuse_garbled, refuse_lost_values
from mcp_core.lists.marks import label, unmarked
from mcp_core.lists.problems import no_header
from mcp_core.notices import Notice, notice
from report_connector.lists.columns import EMPTY, Role, no_column, read_file

LAYOUT = notice("keywords.layout", "Write a keyword on each line, or head their column Ключевое слово or Keyword.")
HEADINGS = notice("keywords.headings", "Ключевое слово or Keyword")
FIGURE = r"[\d\s.,]+"  # a row's number, or how often the phrase is searched for


def read_keywords(path: Path) -> tuple[list[str], list[Notice]]:
    with refusing_unreadable(path, LAYOUT):
        contents, columns = read_file(path)
        where = [n for n, column in enumerate(columns) if column.role is Role.KEYWORD]
        if columns and not where:
            raise no_column(HEADINGS)
        keywords = []
        for row in contents.rows:
            for cell in filter(None, map(row.at, where)) if len(columns) > 1 else [_lone_phrase(row)]:
                refuse_lost_values(row.number, cell)
                refuse_garbled(row.number, cell)
                if len(cell) > LONGEST_QUERY or "://" in cell:
                    raise Unreadable(notice("keywords.other", "Line {line} is not a search phrase.", line=row.number))
                keywords.append(unmarked(label(cell)))
        if not any(keywords):
            raise Unreadable(EMPTY)
        return list(filter(None, keywords)), list(contents.warnings)


def _lone_phrase(row: Row) -> str:
    phrases = [cell for cell in row.filled if not re.fullmatch(FIGURE, cell)] or row.filled
    if len(phrases) > 1:
        raise no_header(row)
    if re.search(r"\D,|,\D", phrase := phrases[0].rstrip(",")):
        problem = notice("keywords.comma", "Line {line} has a comma, so it may be several keywords.", line=row.number)
        raise Unreadable(problem)
    return phrase
