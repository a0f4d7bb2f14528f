"""Fictional goods, served at the transport boundary so that the real parsers and ranking run on them.

A shop joins the demo with a `rynok.demos` entry point: a function that adds its pages to the scripted sites.
"""

from mcp_core.demo.goods import MUGS, SHELVES, VACUUMS
from mcp_core.plugins import entry_points
from mcp_core.transport.scripted import ScriptedSites

GROUP = "rynok.demos"


def demo_sources() -> set[str]:
    return entry_points(GROUP).names


def demo_sites() -> ScriptedSites:
    sites = ScriptedSites()
    for point in entry_points(GROUP):
        point.load()(sites)
    return sites


def examples() -> list[str]:
    return [shelf.example for shelf in (*SHELVES, VACUUMS, MUGS)]
