"""`marketplace-mcp history`."""

import argparse
import sqlite3
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.table import Table

from compare_connector.commands.options import add_page_option, add_tool_options, page_file, write_page
from compare_connector.commands.table import standing_line
from mcp_core import bad_request
from mcp_core.cli.files import OutputFile, add_overwrite_option
from mcp_core.cli.options import inputs_of
from mcp_core.cli.terminal import (
    Commands,
    add_command,
    amount,
    console,
    link,
    patient_caller,
    plain,
    warn,
    when,
    write_json,
)
from mcp_core.notices import counted, notice, phrase
from mcp_core.runtime import Runtime

if TYPE_CHECKING:
    from compare_connector.history.report import PriceHistory

ORIGINS = {
    "rynok_card": phrase("The product's page"),
    "rynok_listing": phrase("Search results"),
}
COLUMNS = {  # in English a heading is the field's name, which programs read
    "source": notice("history.column.source", "source"),
    "id": notice("history.column.id", "id"),
    "title": notice("history.column.title", "title"),
    "url": notice("history.column.url", "url"),
    "region": notice("history.column.region", "region"),
    "kind": notice("history.column.kind", "kind"),
    "origin": notice("history.column.origin", "origin"),
    "price": notice("history.column.price", "price"),
    "currency": notice("history.column.currency", "currency"),
    "first_seen_utc": notice("history.column.first_seen_utc", "first_seen_utc"),
    "last_seen_utc": notice("history.column.last_seen_utc", "last_seen_utc"),
    "days_seen": notice("history.column.days_seen", "days_seen"),
}


def register(commands: Commands) -> None:
    summary = phrase("Show a product's past prices, or export them all.")
    actions = commands.add_parser("history", help=summary, description=summary).add_subparsers(
        metavar=phrase("ACTION"), required=True
    )
    example = "history show https://www.wildberries.ru/catalog/12345/detail.aspx --html chart.html"
    parser = add_command(actions, "show", show, phrase("Show a product's past prices, and judge today's."), example)
    parser.add_argument("product", help=phrase("a link, or an id with --source"))
    add_tool_options(parser, "price_history")
    add_page_option(parser)
    summary = phrase("Write every recorded price as CSV.")
    parser = add_command(actions, "export", export, summary, "history export prices.csv")
    parser.add_argument("file", type=Path)
    add_overwrite_option(parser)


async def show(args: argparse.Namespace, runtime: Runtime) -> int:
    page, arguments = page_file(args), inputs_of(args) | {"product": args.product}
    with patient_caller(phrase("Reading the price")) as caller:
        history: PriceHistory = await runtime.call(runtime.operation("price_history"), arguments, caller)
    if page:
        write_page(page, runtime, history)
    if args.json:
        write_json(history.as_dict())
    else:
        _print(history)
    return 0


async def export(args: argparse.Namespace, runtime: Runtime) -> int:
    """Works with the history switched off, too: the records are still the user's."""
    from compare_connector.history import store

    folder, written = runtime.settings.state_folder, 0
    if args.file.resolve().parent == folder.resolve() and ".db" in args.file.name:
        raise bad_request("file", notice("own_file", "It is one of Rynok's own files."))
    output = OutputFile(args.file, overwrite=args.overwrite)
    try:
        with store.reading(None if runtime.demo else folder / store.FILE) as database:
            rows = store.everything(database)
            with output.csv(COLUMNS[column[0]] for column in rows.description) as write:
                for row in rows:
                    write(row)
                    written += 1
    except sqlite3.Error as error:
        raise OSError(phrase("Cannot read {file}: {cause}.", file=folder / store.FILE, cause=error)) from None
    done = counted(
        "exported", "Wrote {count} price to {file}", "Wrote {count} prices to {file}", count=written, file=args.file
    )
    console().print(plain(done), soft_wrap=True)
    return 0


def _print(history: "PriceHistory") -> None:
    screen, currency = console(), history.currency
    screen.print(link(history.title or history.source, history.url), style="bold")
    today = phrase("sold out") if history.in_stock is False else amount(history.price, currency) or phrase("unknown")
    screen.print(plain(phrase("Today: {price}", price=filter(None, (today, history.region)))))
    screen.print(standing_line(history.history, history.old_price, currency), soft_wrap=True)
    if history.items:
        headings = phrase("From"), phrase("Until"), phrase("Price"), phrase("Seen in")
        table = Table(*headings, box=box.SIMPLE_HEAD, pad_edge=False)
        for point in history.items:
            origin = ORIGINS.get(point.origin) or phrase("The site's own history")
            table.add_row(when(point.date), when(point.until), amount(point.price, currency), origin)
        screen.print(table)
    warn(screen, history.warnings)
