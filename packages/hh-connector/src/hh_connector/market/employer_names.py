"""An employer as people name it, turned into its id."""

import re
from typing import Any

from hh_connector.access.client import Client
from hh_connector.market.lookup import Entry, fitting, unclear
from mcp_core import Fetch, Notice, notice
from mcp_core.parsing import Shape, count, https_url, text

MOST_READ = 100
LEGAL_FORMS = r"(?i)\b(?:ооо|оао|зао|пао|ао|ип|llc|ltd)\b|[«»\"“”„,]"


class _Row(Shape):
    id: str
    name: str
    open_vacancies: Any = None
    alternate_url: Any = None


class _Found(Shape):
    items: list[_Row]
    found: int


async def employer_named(fetch: Fetch, typed: str) -> tuple[Entry, Notice | None]:
    """The one employer that the name can mean, and a doubt if there is one.

    The suggests will not do: they list the companies in resumes, which need not be hh.ru's employers.
    """
    client, name = await Client.open(fetch), _plain(typed) or typed

    async def read() -> _Found:
        query = {"text": name, "sort_by": "by_vacancies_open", "per_page": MOST_READ, "page": 0}
        return _Found.read(await client.get("/employers", query))

    answer = await client.remember(("employers", name), read)
    offered, whole = list(map(_entry, answer.items)), answer.found <= len(answer.items)
    fits = fitting(name, offered, _plain)
    if len(fits) == 1 and whole:
        return fits[0], None
    # The search also looks in descriptions, so a well-known name brings more employers than one request can read.
    if len(fits) == 1 and _plain(fits[0].name).casefold() == name.casefold():
        doubt = notice(
            "hh.namesakes",
            "{name} was taken to be employer {id}. Smaller employers with the same name may exist.",
            name=fits[0].name,
            id=fits[0].id,
        )
        return fits[0], doubt
    raise unclear("employer", typed, fits, offered, notice("hh.next.employer", "Find its id with hh_employer_search."))


def _entry(row: _Row) -> Entry:
    vacancies, url = count(row.open_vacancies), https_url(row.alternate_url)
    return Entry(id=row.id, name=text(row.name) or row.id, open_vacancies=vacancies, url=url)


def _plain(name: str) -> str:
    return " ".join(re.sub(LEGAL_FORMS, " ", name).split())
