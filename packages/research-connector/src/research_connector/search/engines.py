"""Chooses the search instances for a query, asks them, and says what they could not do."""

import asyncio

from mcp_core import Call, Notice, RynokError, notice
from mcp_core.errors import Code
from research_connector.config import Config
from research_connector.failures import AllFailed, failures_of
from research_connector.instance import Instance
from research_connector.providers import Answer, Query
from research_connector.search import ranking
from research_connector.search.results import Hits

FEWEST_TO_ASK = 10
NOT_ASKED = notice("research.not_asked", "It was not asked, since it cannot filter by freshness.")
ANY_AGE = notice("research.any_age", "It cannot filter by freshness, so pages of any age are listed.")
ANY_LANGUAGE = notice("research.any_language", "It cannot filter by this language, so others may be listed.")
MAY_BE_MORE = notice("research.may_be_more", "Not every provider answered, so there may be results all the same.")


async def search(config: Config, engines: list[Instance], rerankers: list[Instance], query: Query, call: Call) -> Hits:
    if not engines:
        raise _none_configured(config)
    instances, warnings = _chosen(engines, query)
    outcomes = await _outcomes(config, call, instances, query._replace(limit=max(query.limit, FEWEST_TO_ASK)))
    answers = {instance: outcome for instance, outcome in outcomes.items() if isinstance(outcome, Answer)}
    failures = {instance.name: outcome for instance, outcome in outcomes.items() if isinstance(outcome, RynokError)}
    if not answers:
        raise _all_failed(failures)
    hits, reranked = ranking.merged(answers), False
    warnings += [warning for instance, answer in answers.items() for warning in _caveats(instance, answer, query)]
    if failures and not hits:
        warnings.append(MAY_BE_MORE)
    if len(hits) > 1 and config.search.rerank_enabled and rerankers:
        try:
            hits, reranked = await ranking.reranked(rerankers[0], call, query, hits), True
        except RynokError as error:
            warnings.append(notice("research.not_reranked", "The list was not reranked.").then(error.cause))
    answered = [instance.name for instance in answers]
    return Hits(
        items=hits[: query.limit], answered=answered, failed=failures_of(failures), reranked=reranked, warnings=warnings
    )


def _none_configured(config: Config) -> RynokError:
    names = [entry.url or entry.key for entry in config.entries if entry.role == "search" and (entry.url or entry.key)]
    step = notice("research.next.search_key", "Search needs one of these settings: {names}.", names=names)
    message = notice("research.no_search", "No search provider is configured.")
    return RynokError("auth_missing", message, next_step=step if names else None)


def _chosen(instances: list[Instance], query: Query) -> tuple[list[Instance], list[Notice]]:
    """One that cannot filter by date would mix old pages in, so it is asked only if there is no other."""
    usual = [instance for instance in instances if not instance.entry.reserve] or instances
    able = [instance for instance in usual if instance.provider.knows_freshness or not query.freshness] or usual
    return able, [NOT_ASKED.about(each.name) for each in usual if each not in able]


async def _outcomes(
    config: Config, call: Call, instances: list[Instance], query: Query
) -> dict[Instance, Answer | RynokError]:
    async def ask(instance: Instance) -> Answer | RynokError:
        assert instance.provider.search
        try:
            async with instance.turn(call, config.search.timeout) as api:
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


def _caveats(instance: Instance, answer: Answer, query: Query) -> list[Notice]:
    provider, caveats = instance.provider, [answer.warning] if answer.warning else []
    if query.freshness and not provider.knows_freshness:
        caveats.append(ANY_AGE)
    if query.language and provider.languages is not None and query.language not in provider.languages:
        caveats.append(ANY_LANGUAGE)
    return [caveat.about(instance.name) for caveat in caveats]


def _all_failed(failures: dict[str, RynokError]) -> RynokError:
    errors = list(failures.values())
    alike = len({error.code for error in errors}) == 1
    code: Code = errors[0].code if alike else "transport_down"
    waits = [error.retry_after for error in errors if error.retry_after]
    message = notice("research.no_answer", "No search provider answered.")
    step = notice("research.next.provider", "Try again later, or configure another search provider.")
    return AllFailed(
        failures,
        code,
        message.then(*(error.message.about(name) for name, error in failures.items())),
        next_step=errors[0].next_step if alike else step,
        retry_after=min(waits) if len(waits) == len(errors) else None,
    )
