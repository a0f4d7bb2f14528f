"""Brave Search."""

import html
import re

from mcp_core import Response, RynokError, notice
from mcp_core.parsing import dig
from research_connector.failures import bad_key, limited, spent
from research_connector.instance import Api, json_or_none
from research_connector.providers import Answer, Provider, Query, hits_at, register

LANGUAGES = ("ru", "uk", "en", "de", "fr", "es")  # its list is closed, and these are known to be on it
MOST_WORDS = 50
CUT = notice("research.query_cut", "It was sent only the first {most} words of the query.", most=MOST_WORDS)


async def search(api: Api, query: Query) -> Answer:
    words = query.words.split()
    cut = CUT if len(words) > MOST_WORDS else None
    params = {
        "q": " ".join(words[:MOST_WORDS]),
        "count": min(query.limit, 20),
        "search_lang": "ru" if query.is_russian else query.language if query.language in LANGUAGES else None,
        "country": "RU" if query.is_russian else "ALL",
        "freshness": query.freshness and f"p{query.freshness[0]}",
        "text_decorations": False,
    }
    data = (await api.get("https://api.search.brave.com/res/v1/web/search", params)).json()
    if dig(data, "type") == "search" and "web" not in data:
        return Answer([], cut)
    hits = hits_at(data, "web.results", snippet="description", date="page_age")
    return Answer([hit._replace(title=_plain(hit.title), snippet=_plain(hit.snippet)) for hit in hits], cut)


def _plain(marked: str | None) -> str | None:
    return marked and html.unescape(re.sub(r"</?strong>", "", marked))


def judge(response: Response) -> RynokError | None:
    code = dig(json_or_none(response), "error.code")
    if code == "SUBSCRIPTION_TOKEN_INVALID":
        return bad_key()
    if code in ("USAGE_LIMIT_EXCEEDED", "QUOTA_LIMITED"):
        return spent()
    resets = re.findall(r"\d+", response.headers.get("x-ratelimit-reset", ""))  # one for each window
    return limited(min(map(int, resets))) if response.status == 429 and resets else None


register(
    "brave",
    Provider(
        hosts=("api.search.brave.com",),
        auth=lambda key: {"X-Subscription-Token": key},
        gap=1.1,
        judge=judge,
        search=search,
        languages=LANGUAGES,
    ),
)
