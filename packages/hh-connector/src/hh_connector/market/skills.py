"""The skills that employers ask for. A search row has none, so each vacancy costs a request."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from pydantic import Field

from hh_connector.access.client import Client
from hh_connector.market.search import (
    READING,
    Areas,
    Experience,
    Query,
    Role,
    compose,
    id_in,
    read_page,
    require_subject,
)
from hh_connector.market.vacancies import Vacancy, names, vacancy_of
from mcp_core import Fetch, Notice, Result, RynokError, notice
from mcp_core.notices import Warnings
from mcp_core.parsing import Shape

HALF_AN_HOUR = 1800
MOST_SKILLS = 30
METHOD = notice(
    "hh.skills_method",
    "The key skills of the most relevant vacancies, one for each employer and title. "
    "`percent` is of the vacancies read that list any skills.",
)
NO_MORE = notice("hh.no_more_vacancies", "Could not read more vacancies.")


class Skill(Result):
    skill: str
    count: int
    percent: int


class Skills(Result):
    items: list[Skill]
    vacancies: int | None
    sample: int
    with_skills: int
    filters: dict[str, Any] | None
    method: Notice = METHOD
    warnings: Warnings


class _Card(Shape):
    key_skills: list[dict[str, Any]]


async def skills(
    fetch: Fetch,
    query: Query = None,
    area: Areas = None,
    role: Role = None,
    experience: Experience = None,
    title_only: bool = True,
    sample: Annotated[int, Field(description="Vacancies to read, a request each", ge=1, le=100)] = 20,
) -> Skills:
    """The skills most asked for in a job, from a small sample of hh.ru vacancies. Quote its size."""
    require_subject(query, role)
    search = await compose(fetch, query=query, area=area, role=role, experience=experience, title_only=title_only)
    client, warnings = await Client.open(fetch), list[Notice]()
    page = await client.remember(
        ("skills", repr(search.parameters)), lambda: read_page(client, "/vacancies", search.parameters, vacancy_of)
    )
    lists = await _read_skills(client, _distinct(page.rows)[:sample], warnings)
    filled = [listed for listed in lists if listed]
    if lists and not filled:
        warnings.append(notice("hh.no_skills", "These vacancies list no key skills; their descriptions may name some."))
    return Skills(
        items=_ranked(filled),
        vacancies=page.total,
        sample=len(lists),
        with_skills=len(filled),
        filters=search.understood or None,
        warnings=warnings,
    )


def _distinct(vacancies: Iterable[Vacancy]) -> list[Vacancy]:
    first: dict[object, Vacancy] = {}
    for vacancy in vacancies:
        first.setdefault((vacancy.employer_id or vacancy.employer, (vacancy.title or "").casefold()), vacancy)
    return list(first.values())


async def _read_skills(client: Client, vacancies: Sequence[Vacancy], warnings: list[Notice]) -> list[list[str]]:
    lists: list[list[str]] = []
    for done, vacancy in enumerate(vacancies):
        client.fetch.call.report(READING, done, len(vacancies))
        reading = _skills_of(client, id_in(vacancy.id, "vacancy"))
        # With nothing read yet, a failure must not pass for "no skills".
        found = await (client.fetch.optional(reading, NO_MORE, warnings) if lists else reading)
        if found is None:
            read = notice("hh.read_part", "Read {read} of {total}.", read=len(lists), total=len(vacancies))
            warnings.append(read.then(notice("hh.next.repeat", "Ask again in a minute to read further.")))
            break
        lists += found
    if vacancies and not lists:
        message = notice("hh.none_opens", "hh.ru lists these vacancies but opens none.")
        raise RynokError("not_found", message, next_step=notice("hh.next.later", "Try again later."))
    return lists


async def _skills_of(client: Client, number: str) -> list[list[str]]:
    """One list of skills, or no list if the vacancy was removed since the search."""

    async def read() -> list[list[str]]:
        try:
            item = await client.get(f"/vacancies/{number}")
        except RynokError as error:
            if error.code != "not_found":
                raise
            return []
        _Card.read(item)
        return [names(item, "key_skills") or []]

    return await client.remember(("skills of", number), read, HALF_AN_HOUR)


def _ranked(lists: Sequence[Sequence[str]]) -> list[Skill]:
    """Spellings that differ only in case are one skill, shown in the commonest."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for listed in lists:
        for key, name in {name.casefold(): name for name in listed}.items():
            spellings[key][name] += 1
    ranked = sorted(spellings.values(), key=lambda counts: -counts.total())[:MOST_SKILLS]
    return [
        Skill(skill=counts.most_common(1)[0][0], count=counts.total(), percent=round(100 * counts.total() / len(lists)))
        for counts in ranked
    ]
