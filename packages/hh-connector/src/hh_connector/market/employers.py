"""Employers' public pages."""

from typing import Annotated, Any

from pydantic import Field

from hh_connector.access.client import Client
from hh_connector.market.lookup import resolve
from hh_connector.market.markup import markdown
from hh_connector.market.search import Name, Reference, id_in, read_page
from hh_connector.market.vacancies import names
from mcp_core import Fetch, Page, Result
from mcp_core.arguments import Cursor, Limit
from mcp_core.notices import Warnings
from mcp_core.parsing import Shape, count, dig, flag, https_url, text

PAGE_SIZE = 50
DEPTH = 5000


class Employer(Result):
    id: str
    name: str | None
    open_vacancies: int | None
    url: str | None


class WholeEmployer(Employer):
    type: str | None
    area: str | None
    industries: list[str] | None
    site: str | None
    trusted: bool | None
    accredited_it: bool | None
    description: str | None


class Employers(Result):
    items: list[Employer]
    total: int | None
    next_cursor: str | None
    filters: dict[str, Any] | None
    warnings: Warnings


class _Row(Shape):
    id: str
    name: str


async def employer_search(
    fetch: Fetch,
    query: Annotated[Name, Field(description="Words of its name or description")],
    area: Annotated[Name | None, Field(description="Where it is based: name or id")] = None,
    hiring_only: bool = False,
    limit: Limit = 20,
    cursor: Cursor = None,
) -> Employers:
    """Find employers on hh.ru, most open vacancies first."""
    area_id, area_name = await resolve(fetch, "area", area) if area else (None, None)
    parameters = {"text": query, "area": area_id, "only_with_vacancies": hiring_only, "sort_by": "by_vacancies_open"}
    client = await Client.open(fetch)

    async def read(number: int) -> Page[Employer]:
        return await read_page(client, "/employers", parameters, _row, number=number, size=PAGE_SIZE, depth=DEPTH)

    page = await client.paginate(read, limit, cursor, first=0)
    return Employers(
        items=list(page.rows),
        total=page.total,
        next_cursor=page.next,
        filters={"area": area_name} if area_name else None,
        warnings=list(page.warnings),
    )


async def employer(fetch: Fetch, employer: Reference) -> WholeEmployer:
    """One employer on hh.ru. `trusted` means checked by hh.ru; it is no rating."""
    number = id_in(employer, "employer")
    client = await Client.open(fetch)

    async def read() -> WholeEmployer:
        item = await client.get(f"/employers/{number}")
        return WholeEmployer(
            **dict(_row(item)),
            type=text(item.get("type")),
            area=text(dig(item, "area.name")),
            industries=names(item, "industries"),
            site=text(item.get("site_url")),
            trusted=flag(item.get("trusted")),
            accredited_it=flag(item.get("accredited_it_employer")),
            description=markdown(item.get("description")),
        )

    return await client.remember(("employer", number), read)


def _row(item: dict[str, Any]) -> Employer:
    named = _Row.read(item)
    return Employer(
        id=named.id,
        name=text(named.name),
        open_vacancies=count(item.get("open_vacancies")),
        url=https_url(item.get("alternate_url")),
    )
