"""RYNOK_ROUTE: the way to the shops, which httpx, curl and Chrome share, and what to do when they dislike it."""

from collections.abc import Iterable
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from mcp_core.links import on_domain
from mcp_core.notices import Notice, notice
from mcp_core.settings import DIRECT, SYSTEM, RynokSettings, load_settings
from mcp_core.source import Source

PROBABLY_FOREIGN = notice("route.foreign", "It probably sees a foreign address, such as a VPN's or a proxy's.")


def current_route() -> str:
    return load_settings(RynokSettings, "RYNOK").route


def proxy_on(route: str, url: str) -> str | None:
    """None for a direct connection."""
    if route == SYSTEM:
        return _system_proxy(url)
    return None if route == DIRECT else route


def without_login(route: str) -> str:
    """As it may be shown, stored or put on a command line."""
    parts = urlsplit(route)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if parts.netloc else route


def direct_domains(sources: Iterable[Source]) -> list[str]:
    """What a VPN must let past for these sources to work. Each domain stands for its subdomains too."""
    names = {name.rpartition("*.")[2] for source in sources for name in (*source.hosts, *source.domains)}
    return sorted(name for name in names if not on_domain(name, tuple(names - {name})))


def way_home(sources: Iterable[Source]) -> Notice:
    """How to let these sources see the person's own address. A VPN's tunnel lies below any setting of ours."""
    rules = notice(
        "next.direct_rules",
        "If a VPN is on, turn it off or add these domains to its direct rules: {domains}.",
        domains=direct_domains(sources),
    )
    if current_route() == DIRECT:
        return rules
    return notice("next.direct", "To go past any proxy, set RYNOK_ROUTE=direct and restart Rynok.").then(rules)


def _system_proxy(url: str) -> str | None:
    """The proxy variables, or else Windows' or macOS' settings. Left to themselves, httpx and curl read only a part."""
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc) or proxy_bypass(parts.hostname or ""):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
