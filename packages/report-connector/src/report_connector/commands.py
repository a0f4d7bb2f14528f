"""`marketplace-mcp report`."""

import argparse
from typing import Any

from mcp_core import bad_request, notice
from mcp_core.cli.options import add_inputs, inputs_of
from mcp_core.cli.terminal import Command, Commands, add_command, console, patient_caller, plain, warn, when, write_json
from mcp_core.demo import niche as demo
from mcp_core.notices import Reader, phrase, words_for
from mcp_core.runtime import Runtime
from report_connector.results import Report, SavedReports
from report_connector.source import SOURCE

DEMO_RECOMMENDED = 1250


def register(commands: Commands) -> None:
    summary = phrase("Make a seller's spreadsheet: positions, prices, an assortment, reviews or a niche.")
    kinds = commands.add_parser("report", help=summary, description=summary).add_subparsers(
        metavar=phrase("KIND"), required=True
    )
    products = phrase("links, or articles with --source")

    summary = phrase("Where products stand in a shop's search.")
    example = 'report positions 12345678 --source wb --keywords "термокружка, термос" --cities Москва,Казань'
    parser = _add_kind(kinds, "positions", positions, summary, example)
    parser.add_argument("products", nargs="*", help=products)

    summary = phrase("Today's prices, and who sells under the recommended price.")
    parser = _add_kind(kinds, "prices", prices, summary, "report prices --file prices.xlsx --save-as РРЦ")
    parser.add_argument("products", nargs="*", help=products)
    parser.add_argument("--recommended", type=float, metavar="N", help=phrase("the recommended price of those links"))

    summary = phrase("All the goods of a seller or a brand, and what has changed.")
    parser = _add_kind(kinds, "assortment", assortment, summary, "report assortment wildberries.ru/seller/12345")
    parser.add_argument("seller", nargs="?", help=phrase("a seller's or a brand's link, or an id with --source"))

    summary = phrase("A product's reviews, and what the bad ones complain of.")
    parser = _add_kind(kinds, "reviews", reviews, summary, "report reviews 12345678 --source wb --stars 1,2,3")
    parser.add_argument("product", nargs="?", help=phrase("a link, or an article with --source"))

    summary = phrase("A niche's price bands, brands, sellers and leaders.")
    parser = _add_kind(kinds, "niche", niche, summary, "report niche термокружка", "report niche --demo")
    parser.add_argument("words", nargs="*", metavar="query", help=phrase("words, or a category's link"))

    _add_json(add_command(kinds, "list", show, phrase("List the saved reports.")))
    for name, run, summary in (
        ("run", run_saved, phrase("Run a saved report now.")),
        ("remove", remove, phrase("Remove a saved report. Its files stay.")),
    ):
        parser = add_command(kinds, name, run, summary)
        parser.add_argument("name", nargs="+", help=phrase("the name that it was saved as"))
        _add_json(parser)


def _add_kind(kinds: Commands, kind: str, run: Command, summary: str, *examples: str) -> argparse.ArgumentParser:
    parser = add_command(kinds, kind, run, summary, *examples)
    add_inputs(
        parser,
        SOURCE[f"report_{kind}"],
        products=argparse.SUPPRESS,  # these two are given without an option
        query=argparse.SUPPRESS,
        file=phrase("a list of products: text, CSV or XLSX"),
        keywords=phrase("what buyers type"),
        keywords_file=phrase("a list of keywords"),
        source=phrase("the shop, such as wb or ozon, where no link names it"),
        city=phrase("the buyer's city, such as Казань"),
        cities=phrase("the buyers' cities"),
        depth=phrase("how many rows of the site's list to read (300)"),
        category=phrase("a category's link or id"),
        stars=phrase("list only the reviews with these stars"),
        since=phrase("the first day, such as 2026-09-01"),
        until=phrase("the last day"),
        csv=phrase("write CSV files instead of a workbook"),
        save_as=phrase("save it by this name, for the schedule to run"),
    )
    parser.add_argument("--demo", action="store_true", help=phrase("use a fictional catalogue, with no network"))
    _add_json(parser)
    return parser


def _add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help=phrase("print the tool's result"))


async def positions(args: argparse.Namespace, runtime: Runtime) -> int:
    given = inputs_of(args) | ({"products": args.products} if args.products else {})
    if runtime.demo and "file" not in given:
        given.setdefault("products", demo.PRODUCT_LINKS)
    if runtime.demo and "keywords_file" not in given:
        given.setdefault("keywords", demo.KEYWORDS)
    return await _report(args, runtime, "positions", given)


async def prices(args: argparse.Namespace, runtime: Runtime) -> int:
    products = [{"product": product, "recommended": args.recommended} for product in args.products]
    if args.recommended and not products:
        problem = notice("prices.whose_price", "It is for the links that you type. In a file, add a column РРЦ.")
        raise bad_request("--recommended", problem)
    if runtime.demo and not products and "file" not in inputs_of(args):
        products = [{"product": link, "recommended": DEMO_RECOMMENDED} for link in demo.PRODUCT_LINKS]
    return await _report(args, runtime, "prices", {"products": products} if products else {})


async def assortment(args: argparse.Namespace, runtime: Runtime) -> int:
    seller = args.seller or (demo.SELLER_LINK if runtime.demo else None)
    return await _report(args, runtime, "assortment", {"seller": seller} if seller else {})


async def reviews(args: argparse.Namespace, runtime: Runtime) -> int:
    product = args.product or (demo.PRODUCT_LINKS[0] if runtime.demo else None)
    return await _report(args, runtime, "reviews", {"product": product} if product else {})


async def niche(args: argparse.Namespace, runtime: Runtime) -> int:
    query = " ".join(args.words)
    if runtime.demo and not query and not {"query", "category"} & inputs_of(args).keys():
        query = demo.NICHE
    return await _report(args, runtime, "niche", {"query": query} if query else {})


async def show(args: argparse.Namespace, runtime: Runtime) -> int:
    return await _report(args, runtime, "saved", {})


async def run_saved(args: argparse.Namespace, runtime: Runtime) -> int:
    return await _report(args, runtime, "saved", {"run": " ".join(args.name)})


async def remove(args: argparse.Namespace, runtime: Runtime) -> int:
    return await _report(args, runtime, "saved", {"remove": " ".join(args.name)})


async def _report(args: argparse.Namespace, runtime: Runtime, kind: str, arguments: dict[str, Any]) -> int:
    with patient_caller(phrase("Working"), unhurried=True) as caller:
        result = await runtime.call(SOURCE[f"report_{kind}"], inputs_of(args) | arguments, caller)
    if args.json:
        write_json(result.as_dict())
    elif isinstance(result, SavedReports):
        _print_saved(result)
    else:
        _print_report(result)
    return 0


def _print_report(report: Report) -> None:
    screen = console()
    for finding in words_for(report.summary.findings if report.summary else (), Reader.PERSON):
        screen.print(plain(finding), soft_wrap=True)
    warn(screen, report.warnings)
    for file in (report.file, *(report.other_files or ())):
        screen.print(plain(phrase("Saved {file}", file=file), "bold green"), soft_wrap=True)


def _print_saved(saved: SavedReports) -> None:
    screen = console()
    for each in saved.items:
        ran = phrase("last run {time}", time=when(each.last_run)) if each.last_run else phrase("not finished yet")
        screen.print(plain(f"{each.name} ({each.kind}): {ran}"), soft_wrap=True)
    if not saved.items:
        screen.print(phrase("No saved reports."))
