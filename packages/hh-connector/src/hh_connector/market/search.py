"""A vacancy search in people's words, and the pages of any search."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, Field

from hh_connector.access.client import Client
from hh_connector.market.employer_names import employer_named
from hh_connector.market.lookup import resolve
from hh_connector.settings import SITES
from mcp_core import Fetch, Notice, Page, bad_request, drift, notice
from mcp_core.arguments import Words
from mcp_core.links import find_id
from mcp_core.parsing import Shape
from mcp_core.transport.paging import Row

R = TypeVar("R", bound=Row)

VACANCY_DEPTH = 2000  # hh.ru refuses to page any deeper
LARGEST_PAGE = 100
LONGEST_NAME = 200
READING = notice("hh.reading", "Reading vacancies")
EXPERIENCE = {"none": "noExperience", "1-3": "between1And3", "3-6": "between3And6", "6+": "moreThan6"}
EXPERIENCE_OF_ID = {code: name for name, code in EXPERIENCE.items()}
_RUSSIAN = {"нет опыта": "none", "без опыта": "none", "от 1 года до 3 лет": "1-3", "от 3 до 6 лет": "3-6"}
_SPELLINGS = {"более 6 лет": "6+", **_RUSSIAN, **{code.lower(): name for code, name in EXPERIENCE_OF_ID.items()}}


def _experience(value: object) -> object:
    return _SPELLINGS.get(value.strip().lower(), value) if isinstance(value, str) else value


Name = Annotated[str, Field(max_length=LONGEST_NAME), Words]
Query = Annotated[str | None, Field(description="AND, OR, NOT and quotes work", max_length=1000), Words]
Areas = Annotated[list[Name] | None, Field(description="Place names or ids", max_length=10)]
Role = Annotated[Name | None, Field(description="Russian name or id")]
Experience = Annotated[Literal["none", "1-3", "3-6", "6+"] | None, BeforeValidator(_experience)]
WorkFormat = Literal["remote", "hybrid", "on_site", "field_work"]
Days = Annotated[int | None, Field(description="Published in the last N days", ge=1, le=30)]
Reference = Annotated[str, Field(description="Id or link", max_length=4000)]


@dataclass(frozen=True)
class Search:
    parameters: dict[str, Any]
    understood: dict[str, Any]  # what the names were taken to mean, to show with the answer
    warnings: list[Notice]


class _Envelope(Shape):
    items: list[dict[str, Any]]
    found: int
    pages: int


async def compose(
    fetch: Fetch,
    *,
    query: str | None = None,
    area: Sequence[str] | None = None,
    role: str | None = None,
    experience: str | None = None,
    work_format: str | None = None,
    employer: str | None = None,
    days: int | None = None,
    title_only: bool = False,
) -> Search:
    employer_id, employer_name, doubt = await _employer(fetch, employer) if employer else (None, None, None)
    areas = dict([await resolve(fetch, "area", name) for name in area or ()])
    role_id, role_name = await resolve(fetch, "role", role) if role else (None, None)
    parameters = {
        "text": query,
        "search_field": "name" if title_only and query else None,
        "area": list(areas),
        "professional_role": role_id,
        "experience": experience and EXPERIENCE[experience],
        "work_format": work_format and work_format.upper(),
        "employer_id": employer_id,
        "period": days,
        "no_magic": True,  # else hh.ru turns words of the text into filters of its own choosing
    }
    understood: dict[str, Any] = {"area": list(areas.values()), "role": role_name, "employer": employer_name}
    understood["title_only"] = title_only and bool(query)
    return Search(parameters, {name: value for name, value in understood.items() if value}, [doubt] if doubt else [])


async def _employer(fetch: Fetch, typed: str) -> tuple[str | None, str | None, Notice | None]:
    """Its id, its name if one was looked up, and any doubt. «Ozon.ru» is a name: a link has a path."""
    if re.search(r"(?i)^\d+$|^/|://|\.[a-z]{2,}(?::443)?/", typed):
        return id_in(typed, "employer"), None, None
    if len(typed) > LONGEST_NAME:
        raise bad_request("employer", notice("hh.long_name", "It is too long for a name."))
    entry, doubt = await employer_named(fetch, typed)
    return entry.id, entry.name, doubt


def require_subject(query: str | None, role: str | None) -> None:
    if not (query or role):
        raise bad_request("query", notice("hh.no_subject", "Name the job in `query` or `role`."))


def id_in(reference: str, kind: Literal["vacancy", "employer"]) -> str:
    path = r"/(?:vacancy|vacancies)/(\d{1,15})/?$" if kind == "vacancy" else r"/employers?/(\d{1,15})/?$"
    return find_id(reference, SITES, bare=r"\d{1,15}", path=path, argument=kind)


async def read_page(
    client: Client,
    path: str,
    parameters: Mapping[str, Any],
    row: Callable[[dict[str, Any]], R],
    *,
    number: int = 0,
    size: int = LARGEST_PAGE,
    depth: int = VACANCY_DEPTH,
) -> Page[R]:
    page = _Envelope.read(await client.get(path, {**parameters, "per_page": size, "page": number}))
    if page.found and not page.items and not number:
        raise drift(notice("hh.drift.rows", "hh.ru counts results but lists none."), ["items[]"])
    has_next = number + 1 < min(page.pages, depth // size)
    cut = notice(
        "hh.cut", "hh.ru shows only the first {most} of {total}: narrow the search.", most=depth, total=page.found
    )
    warnings = [cut] if not has_next and page.found > depth else []
    return Page([row(item) for item in page.items], number + 1 if has_next else None, page.found, warnings=warnings)
