"""The work of compare_models. It loads on first use, with the matcher, to keep start-up quick."""

import re
from dataclasses import replace
from functools import partial

from compare_connector.choice.results import Choice
from compare_connector.choice.summary import summarise
from compare_connector.choice.survey import Survey
from compare_connector.comparison.answers import about_server
from compare_connector.comparison.collector import collect
from compare_connector.comparison.filters import Filters
from compare_connector.comparison.judge_thread import on_judge_thread
from compare_connector.comparison.ranking import Goal
from compare_connector.comparison.target import article_in
from compare_connector.matching import split_query
from compare_connector.shops import chosen_shops
from mcp_core import Call, bad_request, notice
from mcp_core.links import link_host

ASKING = r"""(?ix) (?<![\w-]) (?:
    как(?:ой|ая|ое|ие|ую) | что | выб(?:рать|ери(?:те)?) | взять | (?:по)?советуй(?:те)? | под(?:скажи|бери)(?:те)?
    | мне | нуж(?:ен|на|ны) | ищу | рейтинг | топ(?:[\ -]\d+|(?=\ лучш))
    | сам(?:ый|ая|ое|ые)(?=\ (?:лучш|хорош|над[её]жн))
    | (?:лучш|хорош|над[её]жн|качественн|недорог|бюджетн)(?:[ыио]й|ая|ое|ее|[ыи]е|ую|[ыи]х|е)
) (?![\w-])"""


async def choose(call: Call, query: str, sources: list[str] | None, filters: Filters, limit: int) -> Choice:
    runtime, filters = call.runtime, filters.checked(call.runtime)
    words = " ".join(re.sub(ASKING, " ", query).split()).strip(" ,?!:")
    need = split_query(words)[0]
    if article_in(need) or "://" in query or any(link_host(word) for word in query.split() if "/" in word):
        raise bad_request("query", notice("models.one_product", "It names one product, so compare its prices instead."))
    if not re.search(r"[^\W\d]", need) or any(split_query(f"x {need}")[1:]):
        raise bad_request("query", notice("models.no_kind", "Name a kind of thing, such as «робот пылесос до 20000»."))
    survey = Survey(need, filters, limit, runtime.shops)
    of_offers = replace(filters, min_rating=None, min_reviews=None)
    goal = Goal(resumable=True, shortlist=survey)
    collection = await collect(call, words, chosen_shops(runtime, sources), of_offers, goal)
    first = list(filter(None, [about_server(runtime)]))
    return await on_judge_thread(call, partial(summarise, collection, survey, first, demo=runtime.demo))
