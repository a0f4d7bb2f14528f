"""Mounts every installed connector on one server."""

from marketplace_connector.prompts import prompts_for
from marketplace_connector.tools import ANY_SHOP, SOURCE
from mcp_core import Operation
from mcp_core.errors import SettingsError
from mcp_core.runtime import Runtime
from mcp_core.runtime.registry import Installed, discover, installed_names
from mcp_core.serving import Offering
from mcp_core.settings import RynokSettings, load_settings

COMPACT = (
    "compare_prices",
    "price_history",
    *ANY_SHOP,
    "web_search",
    "read_page",
    "read_pages",
    "hh_vacancy_search",
    "hh_vacancy",
    "hh_salary_stats",
    "marketplace_sources",
)


def unified_runtime(sources: str | None = None, *, demo: bool = False) -> Runtime:
    if demo:
        from mcp_core.demo import demo_sites, demo_sources

        installed = discover({*demo_sources(), "compare"}.__contains__)
        return Runtime([*installed.sources, SOURCE], transport=demo_sites(), demo=True)
    installed = _mount(sources.split(",") if sources else load_settings(RynokSettings, "RYNOK").sources)
    return Runtime([*installed.sources, SOURCE], dropped=installed.dropped)


def unified_offering(sources: str | None = None, *, compact: bool = False, demo: bool = False) -> Offering:
    runtime = unified_runtime(sources, demo=demo)
    tools = listed_tools(runtime, compact=compact)
    return Offering("rynok", runtime, tools, prompts_for({tool.name for tool in tools}))


def listed_tools(runtime: Runtime, *, compact: bool) -> list[Operation]:
    if compact:
        return [runtime.operation(n) for n in COMPACT if runtime.has(n) and (runtime.shops or n not in ANY_SHOP)]
    return [tool for source in runtime.sources.values() for tool in source.operations if tool.name not in ANY_SHOP]


def _mount(names: list[str]) -> Installed:
    """The comparison comes along whenever a marketplace is chosen, and then asks only the chosen ones."""
    chosen, known = {name.strip().lower() for name in names} - {""}, installed_names()
    if not chosen:
        return discover()
    if unknown := chosen.difference(known):
        raise SettingsError(f"--sources or RYNOK_SOURCES: no {', '.join(sorted(unknown))} among {', '.join(known)}")
    installed = discover(chosen.__contains__)
    if "compare" not in chosen and any(source.shop for source in installed.sources):
        installed.sources += discover("compare".__eq__).sources
        chosen.add("compare")
    installed.dropped |= {name: "not among the chosen sources" for name in known if name not in chosen}
    return installed
