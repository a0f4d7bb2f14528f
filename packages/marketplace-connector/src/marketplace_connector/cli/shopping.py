"""`search` and `card`."""

import argparse
from typing import Any, cast, get_args

from rich import box
from rich.console import Console
from rich.table import Table

from mcp_core import Card, Listing, Offer, Result
from mcp_core.arguments import Sort
from mcp_core.cli.terminal import (
    Commands,
    add_command,
    amount,
    conditional,
    console,
    link,
    patient_caller,
    plain,
    stars,
    write_json,
)
from mcp_core.runtime import Runtime

STOCK = {True: "in stock", False: "sold out", None: "unknown"}


def register(commands: Commands) -> None:
    searching = add_command(commands, "search", search, "Search one marketplace.", "search wb чайник --sort price_asc")
    searching.add_argument("source", help="wb, ozon, yandex, …")
    searching.add_argument("query", nargs="+")
    searching.add_argument("--limit", type=int, metavar="N")
    searching.add_argument("--sort", choices=get_args(Sort))
    searching.add_argument("--price-min", type=float, metavar="RUB")
    searching.add_argument("--price-max", type=float, metavar="RUB")

    examples = "card https://www.ozon.ru/product/1185261285/", "card 498414394 --source wb"
    showing = add_command(commands, "card", card, "Show one product.", *examples)
    showing.add_argument("product", help="a link, or an id with --source")
    showing.add_argument("--source")

    for parser in (searching, showing):
        parser.add_argument("--city")
        parser.add_argument("--demo", action="store_true", help="use the fictional catalogue")
        parser.add_argument("--json", action="store_true", help="print the tool's result")


async def search(args: argparse.Namespace, runtime: Runtime) -> int:
    found = cast(Listing, await _ask(runtime, "marketplace_search", vars(args) | {"query": " ".join(args.query)}))
    if args.json:
        write_json(found.as_dict())
        return 0
    table = Table("Id", "Price", "With a perk", "Offer", "Rating", box=box.SIMPLE_HEAD, pad_edge=False)
    for column in table.columns[:3]:
        column.no_wrap, column.justify = True, "right"
    for offer in found.items:
        table.add_row(plain(offer.id), plain(_price(offer)), _perk(offer), link(offer.title, offer.url), stars(offer))
    screen = console()
    screen.print(table if found.items else "Nothing found.")
    _footnotes(screen, found.region, found.warnings)
    return 0


async def card(args: argparse.Namespace, runtime: Runtime) -> int:
    product = cast(Card, await _ask(runtime, "marketplace_card", vars(args)))
    if args.json:
        write_json(product.as_dict())
        return 0
    facts = {
        "Price": _price(product),
        "With a perk": _perk(product),
        "Struck out": amount(product.old_price, product.currency),
        "Customs duty": amount(product.customs_duty),
        "Minimum order": product.min_order,
        "Stock": STOCK[product.in_stock],
        "Condition": product.condition,
        "Brand": product.brand,
        "Rating": stars(product),
        "Seller": product.seller,
        "Note": product.note,
    }
    grid = Table.grid(padding=(0, 2))
    for name, value in [*facts.items(), *(product.specs or {}).items()]:
        if value:
            grid.add_row(plain(name, "dim"), plain(value))
    screen = console()
    screen.print(plain(product.title, "bold"))
    screen.print(link(product.url, product.url), soft_wrap=True)
    screen.print(grid)
    _footnotes(screen, product.region, product.warnings)
    return 0


async def _ask(runtime: Runtime, tool: str, options: dict[str, Any]) -> Result:
    operation = runtime.operation(tool)
    with patient_caller("Asking the site") as caller:
        return await runtime.call(operation, {name: options.get(name) for name in operation.inputs.types}, caller)


def _price(offer: Offer) -> str:
    return amount(offer.price, offer.currency) or offer.unpriced or ("sold out" if offer.in_stock is False else "?")


def _perk(offer: Offer) -> str:
    return conditional(offer.conditional_price, offer.price_condition, offer.currency)


def _footnotes(screen: Console, region: str | None, warnings: list[str]) -> None:
    if region:
        screen.print(plain(f"Region: {region}", "dim"))
    for warning in warnings:
        screen.print(plain(f"! {warning}", "yellow"))
