"""A page that needs its scripts, rendered on this machine."""

from importlib.util import find_spec

from mcp_core import Notice, notice
from research_connector.config.settings import ReadSettings
from research_connector.providers import Provider, Text
from research_connector.read.extract.html.page import page_text
from research_connector.read.extract.worker import extract
from research_connector.read.site import Site


async def read(site: Site) -> Text | None:
    from research_connector.read.render.browser import Browser
    from research_connector.read.render.tab import render

    if site.is_out_of_reach:
        return None
    first = await site.download()
    if first.status == 429 or b"<" not in first.body:
        return None
    async with site.call.runtime.service(Browser).context() as context:
        url, html = await render(context, site, first)
    found = await extract(site.call, page_text, html, url, site.min_chars, "utf-8")
    return found._replace(final=False)


def lacks(settings: ReadSettings) -> Notice | None:
    if not settings.render:
        return notice("research.render_off", "READ_RENDER is off.")
    return None if find_spec("playwright") else notice("research.no_extra", "It needs the render extra.")


RENDER = Provider(read_locally=read, lacks=lacks, seconds=20)
