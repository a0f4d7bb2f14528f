"""hh.ru's dictionaries and suggests, and names turned into its ids."""

import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal

from pydantic import Field

from hh_connector.access.client import public
from mcp_core import Fetch, Notice, Result, RynokError, bad_request, drift, notice
from mcp_core.cities import city_name
from mcp_core.errors import not_among
from mcp_core.notices import Warnings
from mcp_core.parsing import Shape, dig, rows, text

HOUR = 3600
MOST_ENTRIES = 100
MOST_CANDIDATES = 15
SUGGESTS = {
    "area": "areas",
    "role": "professional_roles",
    "skill": "skill_set",
    "position": "vacancy_positions",
    "keyword": "vacancy_search_keyword",
    "company": "companies",
    "university": "educational_institutions",
    "field_of_study": "fields_of_study",
}
TREES = {"industry": "/industries", "language": "/languages", "metro": "/metro"}
Kind = Literal[
    "area",
    "role",
    "skill",
    "position",
    "keyword",
    "company",
    "university",
    "field_of_study",
    "industry",
    "language",
    "metro",
    "dictionary",
]


class Entry(Result):
    id: str | None = None
    name: str
    parent: str | None = None
    per_rouble: float | None = None  # of a currency
    open_vacancies: int | None = None  # of an employer, as is `url`
    url: str | None = None


class Entries(Result):
    items: list[Entry]
    total: int
    warnings: Warnings


class _Suggestions(Shape):
    items: list[dict[str, Any]]


async def lookup(
    fetch: Fetch,
    kind: Kind,
    query: Annotated[
        str | None, Field(description="Part of a Russian name, or a dictionary's key", max_length=200)
    ] = None,
) -> Entries:
    """Find hh.ru's ids and spellings, with no token. Without `query`, kind dictionary lists its keys."""
    if kind in SUGGESTS:
        found = await _suggested(fetch, kind, query or "")
    elif kind in TREES:
        found = [entry for entry in await _tree(fetch, TREES[kind]) if _fold(query or "") in _fold(entry.name)]
    else:
        found = await _dictionary(fetch, query)
    cut = notice("hh.entries_cut", "Only the first {most} are shown: narrow `query`.", most=MOST_ENTRIES)
    return Entries(items=found[:MOST_ENTRIES], total=len(found), warnings=[cut] if len(found) > MOST_ENTRIES else [])


async def resolve(fetch: Fetch, kind: Literal["area", "role"], typed: str) -> tuple[str, str]:
    """The id and the label of the one entry that the user can mean. A guess would answer about another place."""
    if re.fullmatch(r"[0-9]+", typed):
        return typed, f"id {typed}"
    name = city_name(typed) if kind == "area" else typed
    offered = await _suggested(fetch, kind, re.sub(r"\s*\(.*", "", name), argument=kind)
    fits = fitting(name, offered)
    if len(fits) == 1 and fits[0].id:
        return fits[0].id, fits[0].name
    advice = notice("hh.next.russian_name", "Try its Russian name, or find its id with hh_lookup.")
    raise unclear(kind, typed, fits, offered, advice)


def fitting(name: str, offered: list[Entry], plain: Callable[[str], str] = str) -> list[Entry]:
    """The entries with exactly this name, or else those that have its words. `plain` strips what does not count."""
    words = re.compile(rf"(?<!\w){re.escape(_fold(name))}(?!\w)")
    exact = [entry for entry in offered if _fold(plain(entry.name)) == _fold(name)]
    return exact or [entry for entry in offered if words.search(_fold(plain(entry.name).partition("(")[0]))]


def unclear(argument: str, typed: str, fits: list[Entry], offered: list[Entry], advice: Notice) -> RynokError:
    """The question to ask about a name. `advice` is for when there is nothing to choose from."""
    candidates = (fits or offered)[:MOST_CANDIDATES]
    several = notice("hh.ambiguous", "{name!r} may mean several things.", name=typed)
    problem = several if fits else notice("hh.unknown_name", "hh.ru does not know the name {name!r}.", name=typed)
    listed = [f"{entry.name} = {entry.id}" for entry in candidates]
    choice = notice("hh.next.candidate", "Pass the id of one of `candidates`.").for_assistant(
        notice("hh.next.listed_id", "Give the id of one of these: {candidates}.", candidates=listed)
    )
    return RynokError(
        "bad_request",
        problem.about(argument),
        next_step=choice if candidates else advice,
        candidates=[entry.as_dict() for entry in candidates] or None,
    )


async def rates(fetch: Fetch) -> dict[str, float]:
    """Units of each currency for one rouble."""
    currencies = (await _dictionaries(fetch)).get("currency", [])
    return {entry.id: entry.per_rouble for entry in currencies if entry.id and entry.per_rouble}


async def _suggested(fetch: Fetch, kind: str, query: str, argument: str = "query") -> list[Entry]:
    if len(query) < 2:
        raise bad_request(argument, notice("hh.too_short", "It needs at least two characters."))

    async def read() -> list[Entry]:
        answer = _Suggestions.read(await public(fetch, f"/suggests/{SUGGESTS[kind]}", {"text": query}))
        return [_entry(item, text(dig(item, "parent.text", "area.name"))) for item in answer.items]

    return await fetch.remember((kind, query), read, HOUR)


async def _tree(fetch: Fetch, path: str) -> list[Entry]:
    async def read() -> list[Entry]:
        if entries := list(_flattened(rows(await public(fetch, path)), None)):
            return entries
        raise drift(notice("hh.drift.tree", "hh.ru's {path} is no longer a list.", path=path))

    return await fetch.remember(path, read, HOUR)


def _flattened(nodes: list[dict[str, Any]], parent: str | None) -> Iterator[Entry]:
    for node in nodes:
        entry = _entry(node, parent)
        yield entry
        for key in ("industries", "lines", "stations"):
            yield from _flattened(rows(node, key), f"{parent}, {entry.name}" if parent else entry.name)


async def _dictionary(fetch: Fetch, key: str | None) -> list[Entry]:
    dictionaries = await _dictionaries(fetch)
    if key is None:
        return [Entry(name=name) for name in sorted(dictionaries)]
    if key.lower() not in dictionaries:
        raise not_among("query", sorted(dictionaries))
    return dictionaries[key.lower()]


async def _dictionaries(fetch: Fetch) -> dict[str, list[Entry]]:
    async def read() -> dict[str, list[Entry]]:
        answer = await public(fetch, "/dictionaries")
        return {
            name: [_entry({"name": row.get("id"), **row}) for row in rows(values)] for name, values in answer.items()
        }

    return await fetch.remember("dictionaries", read, HOUR)


def _entry(item: dict[str, Any], parent: str | None = None) -> Entry:
    name, rate = text(dig(item, "text", "name")), item.get("rate")
    if name is None:
        raise drift(notice("hh.drift.names", "hh.ru lists entries without names."), ["items[].text"])
    per_rouble = rate if type(rate) in (int, float) and rate and rate > 0 else None
    return Entry(id=text(dig(item, "id", "code")), name=name, parent=parent, per_rouble=per_rouble)


def _fold(name: str) -> str:
    return name.casefold().replace("ё", "е").strip()
