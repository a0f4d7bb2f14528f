"""`search` and `card`."""

import argparse
from typing import Any, cast

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from marketplace_connector.tools import SOURCE, search_abilities
from mcp_core import Card, Listing, Offer, Operation, Result
from mcp_core.cli.options import add_inputs, inputs_of
from mcp_core.cli.terminal import (
    Commands,
    add_command,
    amount,
    conditional,
    console,
    delivery,
    link,
    patient_caller,
    plain,
    stars,
    warn,
    write_json,
)
from mcp_core.notices import decimal, phrase
from mcp_core.parsing import joined
from mcp_core.runtime import Runtime
from mcp_core.runtime.registry import discover

SEARCH, CARD = SOURCE["marketplace_search"], SOURCE["marketplace_card"]


def register(commands: Commands) -> None:
    summary = phrase("Search one marketplace.")
    searching = add_command(commands, "search", search, summary, "search wb чайник --sort price_asc")
    searching.add_argument("source", help=phrase("one of the shops below"))
    searching.add_argument("query", nargs="+", help=phrase("words to look for"))
    city, not_all = phrase("the buyer's city, such as Казань"), phrase("only in some shops: see below")
    helps = dict.fromkeys(("sort", "price_min", "price_max"), not_all)
    add_inputs(searching, SEARCH, limit=phrase("most rows to show"), cursor=argparse.SUPPRESS, city=city, **helps)
    # The shops are loaded only if this help is asked for.
    usual_help = searching.format_help
    searching.format_help = lambda: f"{usual_help()}\n{_shops_help()}\n"  # type: ignore[method-assign]

    examples = "card https://www.ozon.ru/product/1185261285/", "card 498414394 --source wb"
    showing = add_command(commands, "card", card, phrase("Show one product."), *examples)
    showing.add_argument("product", help=phrase("a link, or an id with --source"))
    photos = phrase("print links to this many photos, up to 5")
    add_inputs(showing, CARD, source=phrase("the shop, such as wb; a link needs none"), city=city, photos=photos)

    for parser in (searching, showing):
        parser.add_argument("--demo", action="store_true", help=phrase("use the fictional catalogue"))
        parser.add_argument("--json", action="store_true", help=phrase("print the tool's result"))


async def search(args: argparse.Namespace, runtime: Runtime) -> int:
    found = cast(Listing, await _ask(runtime, SEARCH, args, source=args.source, query=" ".join(args.query)))
    if args.json:
        write_json(found.as_dict())
        return 0
    headings = phrase("Id"), phrase("Price"), phrase("With a perk"), phrase("Offer"), phrase("Rating")
    table = Table(*headings, box=box.SIMPLE_HEAD, pad_edge=False)
    for column in table.columns[:3]:
        column.no_wrap, column.justify = True, "right"
    for offer in found.items:
        about = Text("\n").join(filter(None, [link(offer.title, offer.url), plain(_terms(offer), "dim")]))
        table.add_row(plain(offer.id), plain(_price(offer)), _perk(offer), about, stars(offer))
    screen = console()
    screen.print(table if found.items else phrase("Nothing found."))
    _footnotes(screen, found)
    return 0


async def card(args: argparse.Namespace, runtime: Runtime) -> int:
    product = cast(Card, await _ask(runtime, CARD, args, product=args.product))
    if args.json:
        write_json(product.as_dict())
        return 0
    stock = {True: phrase("in stock"), False: phrase("sold out"), None: phrase("unknown")}
    facts = {
        phrase("Price"): _price(product),
        phrase("With a perk"): _perk(product),
        phrase("Struck out"): amount(product.old_price, product.currency),
        phrase("Customs duty"): amount(product.customs_duty),
        phrase("Minimum order"): product.min_order,
        phrase("Stock"): joined(stock[product.in_stock], delivery(product.delivery_days), by=", "),
        phrase("Condition"): product.condition,
        phrase("Brand"): product.brand,
        phrase("Rating"): stars(product),
        phrase("Seller"): product.seller,
        phrase("Seller's rating"): product.seller_rating and decimal(f"{product.seller_rating:g}"),
        phrase("The site's labels"): joined(*_labels(product), by=", "),
        phrase("Note"): product.note,
    }
    grid = Table.grid(padding=(0, 2))
    for name, value in [*facts.items(), *(product.specs or {}).items()]:
        if value:
            grid.add_row(plain(name, "dim"), plain(value))
    screen = console()
    screen.print(plain(product.title, "bold"))
    screen.print(link(product.url, product.url), soft_wrap=True)
    screen.print(grid)
    for photo in product.photos or ():
        screen.print(link(photo.url, photo.url), soft_wrap=True)
    _footnotes(screen, product)
    return 0


def _shops_help() -> str:
    searches = {source.name: source.shop.search for source in discover().sources if source.shop and source.shop.search}
    lines = [f"  {name:<12}{plain(search_abilities(search))}" for name, search in searches.items()]
    return "\n".join([phrase("shops:"), *lines])


async def _ask(runtime: Runtime, operation: Operation[Any], args: argparse.Namespace, **required: str) -> Result:
    with patient_caller(phrase("Asking the site")) as caller:
        return cast(Result, await runtime.call(operation, inputs_of(args) | required, caller))


def _price(offer: Offer) -> object:
    unknown = phrase("sold out") if offer.in_stock is False else "?"
    return amount(offer.price, offer.currency) or offer.unpriced or unknown


def _perk(offer: Offer) -> str:
    return conditional(offer.conditional_price, offer.price_condition, offer.currency)


def _terms(offer: Offer) -> str | None:
    seller = offer.seller_rating and phrase("seller rated {rating:g}", rating=offer.seller_rating)
    return joined(delivery(offer.delivery_days), seller, *_labels(offer), by=", ")


def _labels(offer: Offer) -> list[str]:
    labels = {phrase("marked as original"): offer.original, phrase("advert"): offer.sponsored}
    return [label for label, shown in labels.items() if shown]


def _footnotes(screen: Console, result: Listing | Card) -> None:
    if result.region:
        screen.print(plain(phrase("Region: {region}", region=result.region), "dim"))
    warn(screen, result.warnings)
