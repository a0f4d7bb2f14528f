"""Crawl4AI, on a server of the user's own. It does not tell the page's status."""

from research_connector.instance import Api
from research_connector.providers import Provider, Text, content_at, register


async def read(api: Api, url: str) -> Text:
    body = {"url": url.replace("%", "%25"), "f": "fit"}  # it decodes the address once more
    return Text(content_at((await api.post(f"{api.base}/md", body)).json(), "markdown"))


register("crawl4ai", Provider(self_hosted=True, read=read))
