"""Exa."""

from datetime import UTC, datetime, timedelta

from research_connector.instance import Api
from research_connector.providers import Answer, Provider, Query, hits_at, register

DAYS = {"day": 1, "week": 7, "month": 31, "year": 366}


async def search(api: Api, query: Query) -> Answer:
    since = datetime.now(UTC) - timedelta(days=DAYS[query.freshness]) if query.freshness else None
    body = {
        "query": query.words,
        "numResults": query.limit,
        "type": "auto",
        "startPublishedDate": since and f"{since:%Y-%m-%dT%H:%M:%S}.000Z",
        "contents": {"highlights": {"maxCharacters": 500}},  # else there is no snippet
    }
    data = (await api.post("https://api.exa.ai/search", body)).json()
    return Answer(hits_at(data, "results", snippet="highlights.0", date="publishedDate"))


register("exa", Provider(hosts=("api.exa.ai",), auth=lambda key: {"x-api-key": key}, search=search, languages=()))
