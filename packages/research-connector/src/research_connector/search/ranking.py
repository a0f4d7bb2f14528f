"""One list from several providers' hits, and its order."""

from contextlib import suppress
from datetime import datetime

from mcp_core import Call, drift, notice
from mcp_core.parsing import iso_date, joined
from research_connector.addresses import identity
from research_connector.instance import Instance
from research_connector.providers import Answer, Found, Query
from research_connector.search.results import Hit

TIME_TO_RERANK = 5
LONGEST_TITLE, LONGEST_SNIPPET, LONGEST_URL = 200, 350, 2000


def merged(answers: dict[Instance, Answer]) -> list[Hit]:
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


async def reranked(instance: Instance, call: Call, query: Query, hits: list[Hit]) -> list[Hit]:
    assert instance.provider.rerank
    documents = [joined(hit.title, hit.snippet, by=". ") or hit.url for hit in hits]
    async with instance.turn(call, TIME_TO_RERANK) as api:
        order = await instance.provider.rerank(api, query.words, documents)
    if not order or not all(type(index) is int and 0 <= index < len(hits) for index in order):
        raise drift(notice("research.bad_order", "The reranker's answer does not fit the list."))
    return [hits[index] for index in dict.fromkeys([*order, *range(len(hits))])]
