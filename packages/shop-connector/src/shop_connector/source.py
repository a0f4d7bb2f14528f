"""The source that has no site of its own."""

from collections.abc import Awaitable, Callable

from mcp_core import Road, Shop, Source
from mcp_core.links import site_of
from mcp_core.transport.pacing import OneSite

SOURCE = Source(name="shop", title="Other shops", shop=Shop((), any_site=True, russian_title="Другие магазины"))


def site_at(url: str, admit: Callable[[str], Awaitable[str | None]], *, paced: bool = True) -> Source:
    """Shops are reported to answer Chrome's TLS. None of them is ever opened in the person's own Chrome."""
    return OneSite(
        name=SOURCE.name,
        title=site_of(url),
        hosts={"*": (Road.IMPERSONATE,)},
        admit=admit,
        gap=3,
        unpaced=() if paced else ("*",),
        headers={"Accept-Language": "ru-RU,ru;q=0.9"},
    )
