"""Mounts every installed connector on one server."""

import argparse
from typing import Any

from marketplace_connector.prompts import prompts_for
from marketplace_connector.tools import ANY_SHOP, SOURCE
from mcp_core import Operation
from mcp_core.errors import RynokError, SettingsError
from mcp_core.notices import notice, phrase
from mcp_core.runtime import Runtime
from mcp_core.runtime.registry import Installed, discover, installed_names, source_names
from mcp_core.serving import Offering, add_transport_options
from mcp_core.settings import RynokSettings, load_settings

COMPACT = (
    "compare_prices",
    "compare_models",
    "price_history",
    *ANY_SHOP,
    "web_search",
    "read_page",
    "hh_vacancy_search",
    "hh_vacancy",
    "hh_salary_stats",
    "marketplace_sources",
)


def add_server_options(parser: argparse.ArgumentParser) -> None:
    add_transport_options(parser)
    parser.add_argument(
        "--sources", metavar=phrase("NAMES"), help=phrase("mount only these, such as wb,ozon (RYNOK_SOURCES)")
    )
    parser.add_argument("--compact", action="store_true", help=phrase("offer at most 12 tools, for clients with a cap"))
    parser.add_argument("--demo", dest="demo_server", action="store_true", help=phrase("use a fictional catalogue"))


def unified_runtime(sources: str | None = None, *, demo: bool = False) -> Runtime:
    if demo:
        from mcp_core.demo import demo_sites, demo_sources

        installed = discover({*demo_sources(), "compare", "report"}.__contains__)
        return Runtime([*installed.sources, SOURCE], transport=demo_sites(), demo=True)
    installed = _mount(chosen_sources(sources))
    return Runtime([*installed.sources, SOURCE], dropped=installed.dropped)


def unified_offering(sources: str | None = None, *, compact: bool = False, demo: bool = False) -> Offering:
    runtime = unified_runtime(sources, demo=demo)
    tools = listed_tools(runtime, compact=compact)
    return Offering("rynok", runtime, tools, prompts_for({tool.name for tool in tools}))


def listed_tools(runtime: Runtime, *, compact: bool) -> list[Operation[Any]]:
    if compact:
        idle = [tool for tool, of in ANY_SHOP.items() if not any(map(of, runtime.shops.values()))]
        return [runtime.operation(tool) for tool in COMPACT if runtime.has(tool) and tool not in idle]
    return [tool for source in runtime.sources.values() for tool in source.operations if tool.name not in ANY_SHOP]


def chosen_sources(option: str | None = None) -> list[str]:
    """Those of `--sources`, or else of RYNOK_SOURCES. An empty list means every source."""
    try:
        if option:
            return source_names([option], "--sources")
        return source_names(load_settings(RynokSettings, "RYNOK").sources, "RYNOK_SOURCES")
    except RynokError as error:
        raise SettingsError(error.message) from None


def _mount(chosen: list[str]) -> Installed:
    """The comparison comes along whenever a marketplace is chosen, and then asks only the chosen ones."""
    if not chosen:
        return discover()
    installed = discover(chosen.__contains__)
    if "compare" not in chosen and any(source.shop for source in installed.sources):
        installed.sources += discover("compare".__eq__).sources
        chosen = [*chosen, "compare"]
    left_out = notice("not_chosen", "It is not among the chosen sources.")
    installed.dropped |= {name: left_out for name in installed_names() if name not in chosen}
    return installed
