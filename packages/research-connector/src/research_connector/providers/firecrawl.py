"""Firecrawl: search and scrape, with a key or on its keyless tier."""

from mcp_core.parsing import count, dig, text
from research_connector.failures import reader_gave_up, require_success
from research_connector.instance import Api
from research_connector.providers import Answer, Provider, Query, Text, content_at, hits_at, register

AN_HOUR = 3_600_000  # its own default serves copies that are two days old


async def search(api: Api, query: Query) -> Answer:
    body = {
        "query": query.words,
        "limit": query.limit,
        "country": "RU" if query.is_russian else None,
        "tbs": query.freshness and f"qdr:{query.freshness[0]}",
    }
    data = (await api.post("https://api.firecrawl.dev/v2/search", body)).json()
    if dig(data, "data") == {} and dig(data, "success") is not False:
        return Answer([])
    return Answer(hits_at(data, "data.web", snippet="description"))


async def read(api: Api, url: str) -> Text:
    body = {"url": url, "formats": ["markdown"], "timeout": api.seconds * 1000, "maxAge": AN_HOUR}
    data = (await api.post("https://api.firecrawl.dev/v2/scrape", body)).json()
    if dig(data, "success") is False:
        raise reader_gave_up(text(dig(data, "code", "error")))
    about = dig(data, "data.metadata")
    if (status := count(dig(about, "statusCode")) or 200) >= 400:
        require_success(status)
    return Text(content_at(data, "data.markdown"), text(dig(about, "title")), text(dig(about, "url")))


register("firecrawl", Provider(hosts=("api.firecrawl.dev",), search=search, languages=(), read=read))
