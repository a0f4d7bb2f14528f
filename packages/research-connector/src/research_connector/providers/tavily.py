"""Tavily: search and extract, with a key or on its keyless tier."""

from mcp_core import Response, RynokError
from mcp_core.parsing import dig, text
from research_connector.failures import limited, reader_gave_up, spent
from research_connector.instance import Api, json_or_none
from research_connector.providers import Answer, Provider, Query, Text, bearer, content_at, hits_at, register


async def search(api: Api, query: Query) -> Answer:
    body = {
        "query": query.words,
        "max_results": min(query.limit, 20),
        "search_depth": "basic",
        "country": "russia" if query.is_russian else None,
        "time_range": query.freshness,
    }
    data = (await api.post("https://api.tavily.com/search", body)).json()
    return Answer(hits_at(data, "results", snippet="content"))


async def read(api: Api, url: str) -> Text:
    body = {"urls": [url], "format": "markdown", "extract_depth": "basic", "timeout": min(api.seconds, 60)}
    data = (await api.post("https://api.tavily.com/extract", body)).json()
    if failed := dig(data, "failed_results.0"):
        raise reader_gave_up(text(dig(failed, "error")))
    return Text(content_at(data, "results.0.raw_content"), text(dig(data, "results.0.title")))


def judge(response: Response) -> RynokError | None:
    if response.status in (432, 433):
        return spent()
    wait = dig(json_or_none(response), "error.retry_after_seconds")
    return limited(wait) if isinstance(wait, int | float) else None


register(
    "tavily",
    Provider(
        hosts=("api.tavily.com",),
        auth=lambda key: bearer(key) or {"X-Tavily-Access-Mode": "keyless"},
        judge=judge,
        search=search,
        languages=(),
        read=read,
    ),
)
