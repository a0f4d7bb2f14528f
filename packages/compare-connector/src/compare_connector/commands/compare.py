"""`marketplace-mcp compare`."""

import argparse

from compare_connector.commands.options import add_page_option, add_tool_options, page_file, write_page
from compare_connector.commands.table import Titles, show_comparison
from compare_connector.comparison.results import Comparison
from mcp_core.cli.options import inputs_of
from mcp_core.cli.terminal import Commands, add_command, console, patient_caller, write_json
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
    """Fails when there is no winner and a shop was not heard out, since "nothing matches" is then not known."""
    page, arguments = page_file(args), inputs_of(args) | {"query": " ".join(args.query)}
    with patient_caller(phrase("Comparing")) as caller:
        comparison: Comparison = await runtime.call(runtime.operation("compare_prices"), arguments, caller)
    if args.json:
        write_json(comparison.as_dict())
    else:
        show_comparison(console(), comparison, Titles(runtime))
    failed = comparison.cheapest is None and not comparison.complete
    if page and not (failed and page.path.exists()):
        write_page(page, runtime, comparison)
    return int(failed)
