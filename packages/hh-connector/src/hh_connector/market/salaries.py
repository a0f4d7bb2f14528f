"""What employers offer for a job, from the pay that their vacancies state."""

import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from hh_connector.access.client import Client
from hh_connector.market.lookup import rates
from hh_connector.market.search import (
    EXPERIENCE,
    LARGEST_PAGE,
    READING,
    VACANCY_DEPTH,
    Areas,
    Days,
    Experience,
    Query,
    Role,
    WorkFormat,
    compose,
    read_page,
    require_subject,
)
from hh_connector.market.vacancies import ISO_CURRENCIES, Pay, Vacancy, vacancy_of
from mcp_core import Fetch, Notice, Page, Result, drift, notice
from mcp_core.notices import Warnings

FEWEST_FOR_QUARTILES = 4
SMALL_SAMPLE = 30
METHOD = notice(
    "hh.pay_method",
    "Monthly pay that open vacancies offer, in roubles at hh.ru's rates. A range counts as its middle; a one-sided "
    "range as the bound it states. Vacancies with the same employer, title, experience and pay count once.",
)
NO_RATES = notice("hh.no_rates", "Could not read hh.ru's exchange rates.")
NO_NEXT_PAGE = notice("hh.no_next_page", "Could not read the next page of vacancies.")
FEW_VACANCIES = notice(
    "hh.few_vacancies", "Fewer than {least} vacancies stand behind each figure: widen the search.", least=SMALL_SAMPLE
)


class Figures(Result):
    count: int
    q1: int | None = None
    median: int
    q3: int | None = None


class Breakdown(Figures):
    from_only: int  # how many of them state only a lower bound
    to_only: int
    by_experience: dict[str, Figures]


class SalaryStats(Result):
    vacancies: int  # all that match, with or without pay
    with_pay: int
    read: int
    left_out: dict[str, int]
    sample: int
    percent_of_vacancies: float | None
    currency: str = "RUB"
    net: Breakdown | None
    gross: Breakdown | None
    filters: dict[str, Any] | None
    method: Notice
    warnings: Warnings


class _Point(NamedTuple):
    roubles: float
    pay: Pay
    experience: str


async def salary_stats(
    fetch: Fetch,
    query: Query = None,
    area: Areas = None,
    role: Role = None,
    experience: Experience = None,
    work_format: WorkFormat | None = None,
    days: Days = None,
    title_only: bool = True,
    tax_percent: Annotated[float | None, Field(description="Deduct from gross and pool with net", ge=0, le=60)] = None,
    sample: Annotated[int, Field(description="Newest vacancies to read", ge=100, le=VACANCY_DEPTH)] = 1000,
) -> SalaryStats:
    """Median and quartiles of a job's monthly pay on hh.ru, by years of experience. `net` (after tax) and `gross` are
    separate sets of vacancies. Quote the counts too."""
    require_subject(query, role)
    search = await compose(
        fetch,
        query=query,
        area=area,
        role=role,
        experience=experience,
        work_format=work_format,
        days=days,
        title_only=title_only,
    )
    client, warnings = await Client.open(fetch), list[Notice]()
    total = (await _page(client, search.parameters, size=1)).total or 0
    per_rouble = await fetch.optional(rates(fetch), NO_RATES, warnings) or {}
    paid, with_pay = await _read_paid(client, search.parameters, sample, warnings) if total else ([], 0)
    points, left_out = _points(paid, {ISO_CURRENCIES.get(code, code): rate for code, rate in per_rouble.items()})
    net, gross = _split_by_tax(points, tax_percent)
    if len(paid) < with_pay:
        warnings.append(
            notice(
                "hh.newest_only",
                "Of the {total} vacancies that state pay, only the newest {read} were read.",
                read=len(paid),
                total=with_pay,
            )
        )
    if max(len(net), len(gross)) < SMALL_SAMPLE:
        warnings.append(FEW_VACANCIES)
    return SalaryStats(
        vacancies=total,
        with_pay=with_pay,
        read=len(paid),
        left_out=left_out,
        sample=len(points),
        percent_of_vacancies=round(100 * len(points) / max(total, len(paid)), 2) if total else None,
        net=_breakdown(net),
        gross=_breakdown(gross),
        filters=search.understood or None,
        method=_method(tax_percent),
        warnings=warnings,
    )


def _method(tax_percent: float | None) -> Notice:
    if tax_percent is None:
        return METHOD
    return METHOD.then(
        notice("hh.taxed", "Gross pay is reduced by a flat {tax:g}% and counted as net.", tax=tax_percent)
    )


async def _page(
    client: Client, parameters: Mapping[str, Any], number: int = 0, size: int = LARGEST_PAGE
) -> Page[Vacancy]:
    return await client.remember(
        (repr(parameters), number, size),
        lambda: read_page(client, "/vacancies", parameters, vacancy_of, number=number, size=size),
    )


async def _read_paid(
    client: Client, parameters: Mapping[str, Any], sample: int, warnings: list[Notice]
) -> tuple[list[Vacancy], int]:
    """The newest vacancies that state pay, and how many there are. The order must not depend on the pay."""
    parameters = {**parameters, "label": "with_salary", "order_by": "publication_time"}
    page = first = await _page(client, parameters)
    paid = list(first.rows)
    if paid and not any(vacancy.pay for vacancy in paid):
        message = notice("hh.drift.pay", "hh.ru lists vacancies with pay, but the pay is not where it used to be.")
        raise drift(message, ["items[].salary_range"])
    while page.next and len(paid) < sample:
        client.fetch.call.report(READING, len(paid), min(sample, first.total or 0))
        following = await client.fetch.optional(_page(client, parameters, page.next), NO_NEXT_PAGE, warnings)
        if following is None:
            break
        page = following
        paid += page.rows
    return paid[:sample], first.total or 0


def _points(vacancies: Iterable[Vacancy], per_rouble: Mapping[str, float]) -> tuple[list[_Point], dict[str, int]]:
    points, left_out, seen = list[_Point](), Counter[str](), set[object]()
    per_rouble = {**per_rouble, "RUB": 1}
    for vacancy in vacancies:
        pay = vacancy.pay
        if pay is None:
            left_out["no_pay"] += 1
            continue
        title = (vacancy.title or "").casefold()
        marks = {vacancy.id, (vacancy.employer_id or vacancy.employer, title, vacancy.experience, pay.as_json())}
        if problem := "duplicate" if marks & seen else _unusable(pay, per_rouble):
            left_out[problem] += 1
        else:
            middle = statistics.fmean(bound for bound in (pay.min, pay.max) if bound)
            points.append(_Point(middle / per_rouble[pay.currency or ""], pay, vacancy.experience or "unknown"))
        seen |= marks
    return points, dict(left_out)


def _unusable(pay: Pay, per_rouble: Mapping[str, float]) -> str | None:
    if pay.per != "month":
        return "not_monthly" if pay.per else "period_unknown"
    if pay.currency not in per_rouble:
        return "no_exchange_rate"
    return "gross_or_net_unknown" if pay.gross is None else None


def _split_by_tax(points: Sequence[_Point], tax_percent: float | None) -> tuple[list[_Point], list[_Point]]:
    net = [point for point in points if not point.pay.gross]
    gross = [point for point in points if point.pay.gross]
    if tax_percent is None:
        return net, gross
    return net + [point._replace(roubles=point.roubles * (1 - tax_percent / 100)) for point in gross], []


def _breakdown(points: Sequence[_Point]) -> Breakdown | None:
    if not points:
        return None
    levels = dict.fromkeys([*EXPERIENCE, *(point.experience for point in points)])
    groups = {level: [point for point in points if point.experience == level] for level in levels}
    return Breakdown(
        **dict(_figures(points)),
        from_only=sum(point.pay.max is None for point in points),
        to_only=sum(point.pay.min is None for point in points),
        by_experience={level: _figures(group) for level, group in groups.items() if group},
    )


def _figures(points: Sequence[_Point]) -> Figures:
    amounts = [point.roubles for point in points]
    if len(amounts) < FEWEST_FOR_QUARTILES:
        return Figures(count=len(amounts), median=round(statistics.median(amounts)))
    q1, median, q3 = map(round, statistics.quantiles(amounts, method="inclusive"))
    return Figures(count=len(amounts), q1=q1, median=median, q3=q3)
