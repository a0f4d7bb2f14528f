"""A page that needs its scripts, rendered on this machine."""

from mcp_core import Notice, notice
from mcp_core.transport.throwaway import can_render
from research_connector.config.settings import ReadSettings
from research_connector.failures import require_success
from research_connector.providers import Provider, Text
from research_connector.read.extract.html.page import page_text
from research_connector.read.extract.worker import extract
from research_connector.read.site import Site


async def read(site: Site) -> Text | None:
    from mcp_core.transport.throwaway.tab import render

    if site.is_out_of_reach:
        return None
    first = await site.download()
    if first.status == 429 or b"<" not in first.body:
        return None
    page = await render(site.call, first, site.send_for_page, enough=site.min_chars, max_bytes=site.max_bytes)
    require_success(page.status)
    found = await extract(site.call, page_text, page.body, page.url, site.min_chars, "utf-8")
    return found._replace(final=False)


def lacks(settings: ReadSettings) -> Notice | None:
    if not settings.render:
        return notice("research.render_off", "READ_RENDER is off.")
    return None if can_render() else notice("research.no_extra", "It needs the render extra.")


RENDER = Provider(read_locally=read, lacks=lacks, seconds=20)
