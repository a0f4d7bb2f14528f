"""SearXNG, on a server of the user's own."""

import re

from mcp_core import Response, RynokError, notice
from mcp_core.parsing import dig, joined
from research_connector.failures import ResearchReason
from research_connector.instance import Api
from research_connector.providers import Answer, Provider, Query, hits_at, register


async def search(api: Api, query: Query) -> Answer:
    words = re.sub(r'(?<!\S)([!:<][^\s"]*)', r'"\1"', query.words)  # unquoted, these are its commands
    params = {"format": "json", "q": words, "language": query.language, "time_range": query.freshness}
    data = (await api.get(f"{api.base}/search", params)).json()
    hits = hits_at(data, "results", snippet="content", date="publishedDate")
    silent = joined(*(dig(pair, "0") for pair in data.get("unresponsive_engines") or ()), by=", ")
    if not silent:
        return Answer(hits)
    message = notice("research.engines", "These engines did not answer: {engines}.", engines=silent)
    if not hits:
        raise RynokError("transport_down", message, reason=ResearchReason.ENGINES)
    return Answer(hits, message)


def judge(response: Response) -> RynokError | None:
    if response.status != 403:
        return None
    message = notice("research.json_off", "Its JSON output is off (search.formats).")
    step = notice("research.next.json", "Add json to search.formats in SearXNG's settings.yml.")
    return RynokError("permission_denied", message, next_step=step)


register("searxng", Provider(self_hosted=True, gap=45, judge=judge, search=search))
