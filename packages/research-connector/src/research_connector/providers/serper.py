"""Serper: Google's results."""

from mcp_core import Response, RynokError
from mcp_core.parsing import dig
from research_connector.failures import bad_key, spent
from research_connector.instance import Api, json_or_none
from research_connector.providers import Answer, Provider, Query, hits_at, register


async def search(api: Api, query: Query) -> Answer:
    body = {
        "q": query.words,
        "num": min(query.limit, 10),  # whether it still gives more is unknown
        "hl": "ru" if query.is_russian else query.language,
        "gl": "ru" if query.is_russian else None,
        "tbs": query.freshness and f"qdr:{query.freshness[0]}",
    }
    data = (await api.post("https://google.serper.dev/search", body)).json()
    return Answer(hits_at(data, "organic", url="link", snippet="snippet", date="date"))


def judge(response: Response) -> RynokError | None:
    message = str(dig(json_or_none(response), "message") or "")
    if "not enough credits" in message.lower():
        return spent()
    return bad_key() if response.status == 403 and message else None


register(
    "serper", Provider(hosts=("google.serper.dev",), auth=lambda key: {"X-API-KEY": key}, judge=judge, search=search)
)
