"""Options that several commands share."""

import argparse
from pathlib import Path

from compare_connector.source import SOURCE
from compare_connector.view import page
from mcp_core import Result
from mcp_core.cli.files import OutputFile, add_overwrite_option
from mcp_core.cli.options import add_inputs
from mcp_core.notices import phrase
from mcp_core.runtime import Runtime


def add_tool_options(parser: argparse.ArgumentParser, tool: str, *, demo: bool = True) -> None:
    """The tool's own optional arguments, and the ways to run it."""
    add_inputs(
        parser,
        SOURCE[tool],
        sources=phrase("the shops to ask, such as wb,ozon"),
        perks=phrase("the cards, wallets and clubs that you have, such as ozon_card,wb_wallet"),
        accept=phrase("links of unsure offers that are the product"),
        reject=phrase("links of offers that are not the product"),
        city=phrase("the buyer's city, such as Казань"),
        price_min=phrase("ignore offers under this price"),
        price_max=phrase("ignore offers over this price"),
        min_rating=phrase("the lowest rating to accept, from 0 to 5"),
        min_reviews=phrase("the fewest reviews to accept"),
        max_delivery_days=phrase("the most days to wait for delivery; 0 is today"),
        min_seller_rating=phrase("the lowest rating of a seller to accept, from 0 to 5"),
        condition=phrase("new goods, used ones, or both"),
        rank_by=phrase("the price, or the price per kg, litre or piece"),
        days=phrase("how many days to look back"),
        target_price=phrase("tell when the price is this or lower"),
        drop_percent=phrase("tell when it is this many percent below today's price"),
        restock=phrase("tell when it is back in stock"),
        exclude=phrase("words that rule a title out"),
        limit=phrase("most rows to show"),
        show_excluded=phrase("list every offer that was set aside"),
        source=phrase("the shop, if the product is given by its id"),
    )
    if demo:
        parser.add_argument("--demo", action="store_true", help=phrase("use a fictional catalogue, with no network"))
    add_json_option(parser)


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help=phrase("print the tool's result"))


def add_page_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--html", type=Path, metavar=phrase("FILE"), help=phrase("also write a page to open in a browser")
    )
    add_overwrite_option(parser)


def page_file(args: argparse.Namespace) -> OutputFile | None:
    return OutputFile(args.html, overwrite=args.overwrite) if args.html else None


def write_page(output: OutputFile, runtime: Runtime, result: Result) -> None:
    with output.text() as file:
        file.write(page(runtime, result))
