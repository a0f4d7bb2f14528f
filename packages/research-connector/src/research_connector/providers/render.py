"""A page that needs its scripts, rendered on this machine."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from research_connector.extract.html import article
from research_connector.providers import Provider, Text, register
from research_connector.settings import ReadSettings

if TYPE_CHECKING:
    from research_connector.visit import Visit


async def read(visit: "Visit") -> Text | None:
    from research_connector.browser import Browser
    from research_connector.rendering import render

    if visit.is_out_of_reach:
        return None
    first = await visit.download()
    if first.status == 429 or b"<" not in first.body:
        return None
    async with visit.call.runtime.service(Browser).context() as context:
        url, html = await render(context, visit, first)
    found = await visit.extract(article, html, url, visit.min_chars, "utf-8")
    return found._replace(whole=False)


def lacks(settings: ReadSettings) -> str | None:
    if not settings.render:
        return "READ_RENDER is off"
    return None if find_spec("playwright") else "needs the render extra"


register("render", Provider(visit=read, lacks=lacks, seconds=20))
