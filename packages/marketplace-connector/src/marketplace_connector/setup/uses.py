"""What the person uses Rynok for, which picks the sources to mount."""

from collections.abc import Collection

from marketplace_connector.output import explain
from marketplace_connector.setup.dialogue import EVERYTHING
from marketplace_connector.setup.saved_settings import save
from marketplace_connector.setup.session import Session
from mcp_core import notice
from mcp_core.arguments import comma_list
from mcp_core.errors import not_among
from mcp_core.notices import phrase
from mcp_core.runtime.registry import installed_names

USES = {
    "shopping": notice("setup.use.shopping", "Shopping: finding the lowest price, and watching it."),
    "selling": notice(
        "setup.use.selling", "Selling on marketplaces: reports on positions, prices and reviews, and MPStats."
    ),
    "jobs": notice("setup.use.jobs", "Jobs and hiring on hh.ru."),
    "research": notice("setup.use.research", "Research: searching the web and reading pages."),
}
# Shopping takes every source that is not for one of these alone, so a new shop needs no entry.
ONLY_FOR = {"selling": {"mpstats", "report"}, "jobs": {"hh"}, "research": {"research"}}
SELLERS_ALSO_NEED = {"wb", "ozon", "yandex", "shop", "compare"}


def read_uses(typed: str) -> list[str]:
    uses, offered = comma_list(typed.lower()), list(_sources_by_use())
    if typed.lower() in EVERYTHING:
        return offered
    if not uses or not set(uses) <= set(offered):
        raise not_among("--use", offered)
    return list(uses)


def set_uses(session: Session, uses: Collection[str] | None) -> None:
    needs = _sources_by_use()
    if uses is None:
        absent = {source.name for source in session.sources} - {source.name for source in session.mounted}
        now = [use for use, names in needs.items() if not (names - {"compare"}) & absent]
        question = phrase("What will you use Rynok for? An assistant works better with only the tools that you need.")
        chosen = session.dialogue.choose(question, {use: USES[use] for use in needs}, now)
        uses = () if chosen == now else chosen  # an unchanged answer keeps a list that was written by hand
    if uses:
        names = sorted({name for use in uses for name in needs[use]})
        save("RYNOK_SOURCES", "" if names == installed_names() else ",".join(names))
    titles = [source.title for source in session.mounted if source.name != "compare"]
    explain(phrase("Rynok will use: {sources}.", sources=titles), "green")


def _sources_by_use() -> dict[str, set[str]]:
    installed = set(installed_names())
    needs = {"shopping": installed.difference(*ONLY_FOR.values()), **ONLY_FOR}
    needs["selling"] = needs["selling"] | SELLERS_ALSO_NEED
    return {use: names & installed for use, names in needs.items() if names & installed - {"compare"}}
