"""`marketplace-mcp compare`."""

import argparse

from compare_connector.commands.options import add_page_option, add_tool_options
from compare_connector.commands.search import run_search
from compare_connector.commands.table import show_comparison
from mcp_core.cli.terminal import Commands, add_command
from mcp_core.notices import phrase
from mcp_core.runtime import Runtime


def register(commands: Commands) -> None:
    parser = add_command(
        commands,
        "compare",
        run,
        phrase("Find where a product is cheapest."),
        'compare --demo "iphone 16 128"',
        'compare "rtx 5070" --sources wb,dns,citilink --city спб',
        'compare "кофе lavazza oro" --rank-by unit_price --perks ozon_card',
    )
    parser.add_argument("query", nargs="+", help=phrase("words, or a link to the product"))
    add_tool_options(parser, "compare_prices")
    add_page_option(parser)


async def run(args: argparse.Namespace, runtime: Runtime) -> int:
    return await run_search("compare_prices", show_comparison, args, runtime)
