"""Links that belong to a source with a connector of its own, whether or not it is mounted."""

from functools import cache

from mcp_core import Call, RynokError, Source, bad_request, notice
from mcp_core.links import foreign_storefront, on_domain, site_of
from mcp_core.runtime.registry import loadable


def owner_of(call: Call, url: str) -> Source | None:
    """A marketplace's site in another country is refused, as it is everywhere."""
    host = site_of(url)
    for source in (*call.runtime.sources.values(), *_installed()):
        domains = source.shop.domains if source.shop else source.domains
        if on_domain(host, domains):
            return source
        if abroad := foreign_storefront(host, domains):
            raise bad_request("product", abroad)
    return None


def belongs_to(call: Call, owner: Source) -> RynokError:
    problem = notice("shop.has_connector", "The link leads to {shop}, which has its own tools.", shop=owner.title)
    if owner.name in call.runtime.sources:
        step = notice("shop.next.own_tools", "Use the tools of the source {name}.", name=owner.name)
    else:
        step = notice("shop.next.mount", "Add {name} to the sources that Rynok uses.", name=owner.name)
    return bad_request("product", problem, step)


@cache
def _installed() -> tuple[Source, ...]:
    return tuple(loadable())
