"""Vacancies: search rows and whole descriptions."""

import re
import time
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field

from hh_connector.access.client import Client
from hh_connector.market.markup import markdown, snippet
from hh_connector.market.search import (
    EXPERIENCE_OF_ID,
    VACANCY_DEPTH,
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
from hh_connector.market.window import GRAIN, Since, Window, date_from, end_after, iso_time, seconds_of
from mcp_core import Fetch, Page, Result, bad_request, drift, notice
from mcp_core.arguments import Cursor, Limit, Words
from mcp_core.models import Money
from mcp_core.notices import Warnings
from mcp_core.parsing import Shape, count, dig, flag, https_url, iso_date, money, rating, rows, text

PAGE_SIZE = 50
ISO_CURRENCIES = {"RUR": "RUB", "BYR": "BYN"}  # hh.ru keeps the codes from before the redenominations
ORDERS = {"relevance": "relevance", "newest": "publication_time", "salary": "salary_desc"}
TOO_MANY_NEW = notice(
    "hh.too_many_new", "More vacancies are new than hh.ru can show, so there is no next_since. Narrow the search."
)
FUTURE = notice("hh.future", "`since` is in the future. A time without an offset is read as Moscow time.")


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
    employer_rating: float | None  # 0 to 5
    employer_reviews: int | None
    area: str | None
    pay: Pay | None
    experience: str | None
    work_format: list[str] | None
    published: str | None
    published_at: int | None = Field(exclude=True)  # Unix seconds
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
    next_since: str | None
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
    employer: Annotated[str | None, Field(description="Name, id or link", max_length=4000), Words] = None,
    days: Days = None,
    since: Since = None,
    title_only: bool = False,
    with_pay: bool = False,
    sort: Literal["relevance", "newest", "salary"] = "relevance",
    limit: Limit = 20,
    cursor: Cursor = None,
) -> Vacancies:
    """Search jobs on hh.ru. Experience is in years. `pay` is for one `per`, before tax if `gross`."""
    if since and days:
        raise bad_request("since", notice("hh.since_or_days", "Give either `since` or `days`, not both."))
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
    start, order = seconds_of(since), "newest" if since and sort == "relevance" else sort
    parameters = search.parameters | {
        "label": "with_salary" if with_pay else None,
        "order_by": ORDERS[order],
        "date_from": start and date_from(start),
    }
    client = await Client.open(fetch)
    page = await client.paginate(partial(_read, client, parameters, start), limit, cursor, first="0")
    out_of_reach = since and (page.total or 0) > VACANCY_DEPTH
    doubts = [TOO_MANY_NEW if out_of_reach else None, FUTURE if start and start > time.time() + GRAIN else None]
    return Vacancies(
        items=list(page.rows),
        total=len(page.rows) if since and not (cursor or page.next or out_of_reach) else page.total,
        next_cursor=page.next,
        next_since=None if out_of_reach else iso_time(page.extra["end"]),
        filters=search.understood | ({"since": since} if since else {}) or None,
        warnings=[*search.warnings, *page.warnings, *filter(None, doubts)],
    )


async def _read(client: Client, parameters: dict[str, Any], start: int | None, token: str) -> Page[Vacancy]:
    """A token is a page's number and the end of the window, which the first page sets for all the others."""
    if not re.fullmatch(r"0|\d{1,2} \d{1,11}", token, re.ASCII):
        raise bad_request("cursor", notice("hh.bad_cursor", "It is not a cursor of this search."))
    number, *carried = map(int, token.split())
    page = await read_page(client, "/vacancies", parameters, vacancy_of, number=number, size=PAGE_SIZE)
    published = [row.published_at for row in page.rows]
    if start and None in published:
        raise drift(notice("hh.drift.times", "hh.ru lists vacancies without times."), ["items[].published_at"])
    has_newest = parameters["order_by"] == ORDERS["newest"] or page.next is None
    window = Window(start, carried[0] if carried else end_after(start, published, has_newest=has_newest))
    within = [row for row in page.rows if window.holds(row.published_at)]
    return replace(page, rows=within, next=page.next and f"{page.next} {window.end}", extra={"end": window.end})


async def vacancy(fetch: Fetch, vacancy: Reference) -> WholeVacancy:
    """One hh.ru vacancy in full, with its skills and description."""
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
        employer_rating=rating(dig(item, "employer.employer_rating.total_rating")),
        employer_reviews=count(dig(item, "employer.employer_rating.reviews_count")) or None,
        area=text(dig(item, "area.name")),
        pay=_pay(item),
        experience=EXPERIENCE_OF_ID.get(text(dig(item, "experience.id")) or "") or text(dig(item, "experience.name")),
        work_format=formats or (["remote"] if dig(item, "schedule.id") == "remote" else None),
        published=iso_date(item.get("published_at")),
        published_at=seconds_of(item.get("published_at")),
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
