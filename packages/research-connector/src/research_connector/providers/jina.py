"""Jina: search, reranker and reader."""

import re
from typing import Any

from mcp_core import Response, RynokError, notice
from mcp_core.parsing import dig, rows, text
from research_connector.failures import blocked, require_success, spent
from research_connector.instance import Api, json_or_none
from research_connector.providers import Answer, Provider, Query, Text, content_at, hits_at, register

LANGUAGES = ("ru", "en")  # its list is closed
NO_RESULTS = 42206


async def search(api: Api, query: Query) -> Answer:
    body = {
        "q": query.words,
        "num": min(query.limit, 20),
        "hl": query.language if query.language in LANGUAGES else None,
    }
    response = await api.post("https://s.jina.ai/", body, headers={"X-Respond-With": "no-content"}, allow=(422,))
    data = json_or_none(response)
    if dig(data, "status") == NO_RESULTS and str(dig(data, "message")).startswith("No search results"):
        return Answer([])
    return Answer(hits_at(_opened(api, response), "data", snippet="description", date="date"))


async def rerank(api: Api, words: str, documents: list[str]) -> list[Any]:
    body = {
        "model": "jina-reranker-v3.5",
        "query": words,
        "documents": documents,
        "top_n": len(documents),
        "return_documents": False,
    }
    response = await api.post("https://api.jina.ai/v1/rerank", body, retry=False)
    return [row.get("index") for row in rows(response.json(), "results")]


async def read(api: Api, url: str) -> Text:
    headers = {"X-Retain-Images": "none", "X-Timeout": str(api.seconds)}
    response = await api.post("https://r.jina.ai/", {"url": url}, headers=headers)
    head, marker, content = response.text.partition("\nMarkdown Content:\n")  # its form when it ignores Accept
    if marker:
        _heed("\n".join(re.findall(r"(?m)^Warning:.*", head)))
        return Text(content, text(dig(re.findall(r"(?m)^Title:(.*)", head), "0")))
    data = _opened(api, response)
    _heed(str(dig(data, "data.warning")))
    return Text(content_at(data, "data.content"), text(dig(data, "data.title")), text(dig(data, "data.url")))


def _opened(api: Api, response: Response) -> Any:
    """An error can come in an envelope with HTTP 200."""
    code = dig(json_or_none(response), "code")
    status = code if isinstance(code, int) else response.status
    if status != 200:
        raise api.refusal(response, status)
    return response.json()


def _heed(warning: str) -> None:
    if status := re.search(r"Target URL returned error (\d{3})", warning):
        require_success(int(status[1]))
    if "captcha" in warning.lower():
        raise blocked(notice("research.captcha", "The site answered with a captcha."))


def judge(response: Response) -> RynokError | None:
    return spent() if dig(json_or_none(response), "code") == "AUTHZ_INSUFFICIENT_BALANCE" else None


register(
    "jina",
    Provider(
        hosts=("s.jina.ai", "r.jina.ai", "api.jina.ai"),
        judge=judge,
        search=search,
        languages=LANGUAGES,
        knows_freshness=False,
        rerank=rerank,
        read=read,
    ),
)
