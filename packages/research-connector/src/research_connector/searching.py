"""Asks the search instances, and makes one list of their answers."""

import asyncio
from contextlib import suppress
from datetime import datetime

from mcp_core import Call, RynokError, drift
from mcp_core.errors import Code
from mcp_core.parsing import iso_date, joined
from research_connector.addresses import identity
from research_connector.failures import outline
from research_connector.instance import Instance
from research_connector.providers import Answer, Found, Query
from research_connector.results import Hit, Hits
from research_connector.setup import Setup

FEWEST_TO_ASK = 10
TIME_TO_RERANK = 5
LONGEST_TITLE, LONGEST_SNIPPET, LONGEST_URL = 200, 350, 2000


async def search(setup: Setup, call: Call, query: Query) -> Hits:
    instances, warnings = _chosen(setup.lineup.search, query)
    outcomes = await _outcomes(setup, call, instances, query._replace(limit=max(query.limit, FEWEST_TO_ASK)))
    answers = {instance: outcome for instance, outcome in outcomes.items() if isinstance(outcome, Answer)}
    failures = {instance.name: outcome for instance, outcome in outcomes.items() if isinstance(outcome, RynokError)}
    if not answers:
        raise _all_failed(failures)
    hits, reranked = _merged(answers), False
    warnings += [warning for instance, answer in answers.items() for warning in _caveats(instance, answer, query)]
    if failures and not hits:
        warnings.append("Not every provider answered, so there may be results all the same.")
    if len(hits) > 1 and setup.search.rerank_enabled and setup.lineup.rerank:
        try:
            hits, reranked = await _reranked(setup.lineup.rerank[0], call, query, hits), True
        except RynokError as error:
            warnings.append(f"The list was not reranked. {error.message}")
    answered = [instance.name for instance in answers]
    return Hits(
        items=hits[: query.limit], answered=answered, failed=outline(failures), reranked=reranked, warnings=warnings
    )


def _chosen(instances: list[Instance], query: Query) -> tuple[list[Instance], list[str]]:
    """One that cannot filter by date would mix old pages in, so it is asked only if there is no other."""
    usual = [instance for instance in instances if not instance.entry.reserve] or instances
    able = [instance for instance in usual if instance.provider.knows_freshness or not query.freshness] or usual
    return able, [f"{each.name} was not asked: it cannot filter by freshness." for each in usual if each not in able]


async def _outcomes(
    setup: Setup, call: Call, instances: list[Instance], query: Query
) -> dict[Instance, Answer | RynokError]:
    async def ask(instance: Instance) -> Answer | RynokError:
        assert instance.provider.search
        try:
            async with instance.turn(call, setup.search.timeout) as api:
                return await instance.provider.search(api, query)
        except RynokError as error:
            return error

    if not instances[0].entry.reserve:
        return dict(zip(instances, await asyncio.gather(*map(ask, instances)), strict=True))
    outcomes: dict[Instance, Answer | RynokError] = {}
    for instance in instances:  # in turn, to spare the caps of the keyless tiers
        outcomes[instance] = await ask(instance)
        if isinstance(outcomes[instance], Answer):
            break
    return outcomes


def _caveats(instance: Instance, answer: Answer, query: Query) -> list[str]:
    provider, caveats = instance.provider, [answer.warning] if answer.warning else []
    if query.freshness and not provider.knows_freshness:
        caveats.append("it cannot filter by freshness, so pages of any age are listed.")
    if query.language and provider.languages is not None and query.language not in provider.languages:
        caveats.append("it cannot filter by this language, so others may be listed.")
    return [f"{instance.name}: {caveat}" for caveat in caveats]


def _merged(answers: dict[Instance, Answer]) -> list[Hit]:
    """Everyone's first hit, then everyone's second, and so on. A page keeps its best rank and its earliest finder."""
    hits: dict[object, Hit] = {}
    ranks: dict[object, int] = {}
    for instance, answer in answers.items():
        for rank, found in enumerate(found for found in answer.hits if len(found.url) <= LONGEST_URL):
            page, hit = identity(found.url), _hit(found, instance.name)
            kept = hits.setdefault(page, hit)
            kept.title, kept.snippet, kept.date = (
                kept.title or hit.title,
                kept.snippet or hit.snippet,
                kept.date or hit.date,
            )
            ranks[page] = min(rank, ranks.get(page, rank))
    return [hits[page] for page in sorted(hits, key=ranks.__getitem__)]


def _hit(found: Found, provider: str) -> Hit:
    title, snippet = _cut(found.title, LONGEST_TITLE), _cut(found.snippet, LONGEST_SNIPPET)
    return Hit(url=found.url, title=title, snippet=snippet, date=_day(found.date), provider=provider)


def _cut(words: str | None, length: int) -> str | None:
    return f"{words[:length].rsplit(' ', 1)[0]}…" if words and len(words) > length else words


def _day(stated: str | None) -> str | None:
    """ISO or "Jan 29, 2023"; "2 days ago" is left out."""
    with suppress(ValueError):
        return iso_date(stated) or datetime.strptime(stated or "", "%b %d, %Y").date().isoformat()
    return None


async def _reranked(instance: Instance, call: Call, query: Query, hits: list[Hit]) -> list[Hit]:
    assert instance.provider.rerank
    documents = [joined(hit.title, hit.snippet, by=". ") or hit.url for hit in hits]
    async with instance.turn(call, TIME_TO_RERANK) as api:
        order = await instance.provider.rerank(api, query.words, documents)
    if not order or not all(type(index) is int and 0 <= index < len(hits) for index in order):
        raise drift("The reranker's answer does not fit the list.")
    return [hits[index] for index in dict.fromkeys([*order, *range(len(hits))])]


def _all_failed(failures: dict[str, RynokError]) -> RynokError:
    errors = list(failures.values())
    alike = len({error.code for error in errors}) == 1
    code: Code = errors[0].code if alike else "transport_down"
    waits = [error.retry_after for error in errors if error.retry_after]
    return RynokError(
        code,
        "No search provider answered. " + " ".join(f"{name}: {error.message}" for name, error in failures.items()),
        next_step=errors[0].next_step if alike else "Try again later, or configure another search provider.",
        retry_after=min(waits) if len(waits) == len(errors) else None,
        providers=outline(failures),
    )
