"""Vacancies: search rows and whole descriptions."""

from typing import Annotated, Any, Literal

from pydantic import Field

from hh_connector.access.client import Client
from hh_connector.market.markup import markdown, snippet
from hh_connector.market.search import (
    EXPERIENCE_OF_ID,
    Areas,
    Days,
    Experience,
    Query,
    Reference,
    Role,
    WorkFormat,
    compose,
    id_in,
    read_page,
)
from mcp_core import Fetch, Page, Result
from mcp_core.arguments import Cursor, Limit
from mcp_core.models import Money
from mcp_core.notices import Warnings
from mcp_core.parsing import Shape, dig, flag, https_url, iso_date, money, rows, text

PAGE_SIZE = 50
ISO_CURRENCIES = {"RUR": "RUB", "BYR": "BYN"}  # hh.ru keeps the codes from before the redenominations
ORDERS = {"relevance": "relevance", "newest": "publication_time", "salary": "salary_desc"}


class Pay(Result):
    min: Money | None
    max: Money | None
    currency: str | None
    gross: bool | None  # before tax
    per: str | None  # month, shift, hour, fly_in_fly_out or service


class Vacancy(Result):
    id: str
    title: str | None
    employer: str | None
    employer_id: str | None
    area: str | None
    pay: Pay | None
    experience: str | None
    work_format: list[str] | None
    published: str | None
    url: str | None
    archived: bool | None


class Posting(Vacancy):
    """A row of an export."""

    roles: list[str] | None
    employment: str | None
    address: str | None
    requirements: str | None = None
    duties: str | None = None


class WholeVacancy(Posting):
    schedule: list[str] | None
    skills: list[str] | None
    has_test: bool | None
    apply_url: str | None
    description: str | None


class Vacancies(Result):
    items: list[Vacancy]
    total: int | None
    next_cursor: str | None
    filters: dict[str, Any] | None
    warnings: Warnings


class _Row(Shape):
    id: str
    name: str


class _Card(_Row):
    description: str


async def vacancy_search(
    fetch: Fetch,
    query: Query = None,
    area: Areas = None,
    role: Role = None,
    experience: Experience = None,
    work_format: WorkFormat | None = None,
    employer: Annotated[str | None, Field(description="Employer's id or link", max_length=4000)] = None,
    days: Days = None,
    title_only: bool = False,
    with_pay: bool = False,
    sort: Literal["relevance", "newest", "salary"] = "relevance",
    limit: Limit = 20,
    cursor: Cursor = None,
) -> Vacancies:
    """Search jobs on hh.ru. Experience is in years. `pay` is for one `per` (month, shift, hour), before tax if
    `gross`."""
    search = await compose(
        fetch,
        query=query,
        area=area,
        role=role,
        experience=experience,
        work_format=work_format,
        employer=employer,
        days=days,
        title_only=title_only,
    )
    parameters = search.parameters | {"label": "with_salary" if with_pay else None, "order_by": ORDERS[sort]}
    client = await Client.open(fetch)

    async def read(number: int) -> Page[Vacancy]:
        return await read_page(client, "/vacancies", parameters, vacancy_of, number=number, size=PAGE_SIZE)

    page = await client.paginate(read, limit, cursor)
    return Vacancies(
        items=list(page.rows),
        total=page.total,
        next_cursor=page.next,
        filters=search.understood or None,
        warnings=list(page.warnings),
    )


async def vacancy(fetch: Fetch, vacancy: Reference) -> WholeVacancy:
    """One hh.ru vacancy in full: pay, skills, and the description as Markdown."""
    number = id_in(vacancy, "vacancy")
    client = await Client.open(fetch)

    async def read() -> WholeVacancy:
        item = await client.get(f"/vacancies/{number}")
        return WholeVacancy(
            description=markdown(_Card.read(item).description),
            schedule=names(item, "work_schedule_by_days", "working_hours"),
            skills=names(item, "key_skills"),
            has_test=flag(item.get("has_test")),
            apply_url=https_url(item.get("apply_alternate_url")),
            **dict(posting_of(item)),
        )

    return await client.remember(("vacancy", number), read)


def vacancy_of(item: dict[str, Any]) -> Vacancy:
    named = _Row.read(item)
    formats = [code.lower() for entry in rows(item, "work_format") if (code := text(entry.get("id")))]
    return Vacancy(
        id=named.id,
        title=text(named.name),
        employer=text(dig(item, "employer.name")),
        employer_id=text(dig(item, "employer.id")),
        area=text(dig(item, "area.name")),
        pay=_pay(item),
        experience=EXPERIENCE_OF_ID.get(text(dig(item, "experience.id")) or "") or text(dig(item, "experience.name")),
        work_format=formats or (["remote"] if dig(item, "schedule.id") == "remote" else None),
        published=iso_date(item.get("published_at")),
        url=https_url(item.get("alternate_url")),
        archived=flag(item.get("archived")) or None,
    )


def posting_of(item: dict[str, Any]) -> Posting:
    return Posting(
        roles=names(item, "professional_roles"),
        employment=text(dig(item, "employment_form.name", "employment.name")),
        address=text(dig(item, "address.raw", "address.city")),
        requirements=snippet(dig(item, "snippet.requirement")),
        duties=snippet(dig(item, "snippet.responsibility")),
        **dict(vacancy_of(item)),
    )


def names(item: dict[str, Any], *lists: str) -> list[str] | None:
    return [name for key in lists for entry in rows(item, key) if (name := text(entry.get("name")))] or None


def _pay(item: dict[str, Any]) -> Pay | None:
    """`salary` repeats a sum whatever it pays for. It means a month only in replies older than `salary_range`."""
    stated = dig(item, "salary_range", "salary")
    low, high = money(dig(stated, "from")), money(dig(stated, "to"))
    if not (low or high):
        return None
    mode = text(dig(item, "salary_range.mode.id")) if "salary_range" in item else "month"
    code = text(stated.get("currency"))
    currency = code and ISO_CURRENCIES.get(code, code)
    return Pay(min=low, max=high, currency=currency, gross=flag(stated.get("gross")), per=mode and mode.lower())
