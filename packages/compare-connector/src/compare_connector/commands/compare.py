"""`marketplace-mcp compare`."""

import argparse
from typing import cast, get_args

from compare_connector.commands.options import add_demo_option, add_output_options, add_shopper_options, comma_list
from compare_connector.commands.table import show_comparison, titles_of
from compare_connector.results import Comparison
from compare_connector.view import write_page
from compare_connector.wishes import WantedCondition
from mcp_core.cli.terminal import Commands, add_command, console, patient_caller, write_json
from mcp_core.runtime import Runtime


def register(commands: Commands) -> None:
    parser = add_command(
        commands,
        "compare",
        run,
        "Find where a product is cheapest.",
        'compare --demo "iphone 16 128"',
        'compare "rtx 5070" --sources wb,dns,citilink --city спб',
        'compare "кофе lavazza oro" --rank-by unit_price --perks ozon_card',
    )
    parser.add_argument("query", nargs="+", help="words, or a link to the product")
    add_demo_option(parser)
    add_shopper_options(parser)
    parser.add_argument("--price-min", type=float, metavar="RUB")
    parser.add_argument("--price-max", type=float, metavar="RUB")
    parser.add_argument("--min-rating", type=float, metavar="STARS")
    parser.add_argument("--min-reviews", type=int, metavar="N")
    parser.add_argument("--exclude", type=comma_list, metavar="WORDS", help="words that rule a title out")
    parser.add_argument("--condition", choices=get_args(WantedCondition))
    parser.add_argument("--rank-by", choices=["price", "unit_price"])
    parser.add_argument("--limit", type=int, metavar="N", help="matches to list")
    parser.add_argument("--show-excluded", action="store_true", help="list every excluded offer")
    add_output_options(parser, html=True)


async def run(args: argparse.Namespace, runtime: Runtime) -> int:
    operation = runtime.operation("compare_prices")
    arguments = {name: getattr(args, name) for name in operation.inputs.types.keys() - {"sources"}}
    arguments |= {"query": " ".join(args.query), "sources": args.shops}
    with patient_caller("Comparing") as caller:
        comparison = cast(Comparison, await runtime.call(operation, arguments, caller))
    if args.html:
        write_page(args.html, comparison)
    if args.json:
        write_json(comparison.as_dict())
    else:
        show_comparison(console(), comparison, titles_of(runtime))
    return 0 if any(outcome.ok for outcome in comparison.sources) else 1
