"""`marketplace-mcp history`."""

import argparse
import sqlite3
from typing import TYPE_CHECKING, cast

from rich import box
from rich.table import Table

from compare_connector.commands.options import add_demo_option, add_output_options, output_file
from compare_connector.commands.table import standing_line
from compare_connector.view import write_page
from mcp_core import bad_request
from mcp_core.cli.files import OutputFile
from mcp_core.cli.terminal import Commands, add_command, amount, console, link, patient_caller, plain, write_json
from mcp_core.runtime import Runtime

if TYPE_CHECKING:
    from compare_connector.memory.history import PriceHistory


def register(commands: Commands) -> None:
    summary = "Show a product's past prices, or export them all."
    actions = commands.add_parser("history", help=summary, description=summary).add_subparsers(
        metavar="ACTION", required=True
    )
    parser = add_command(
        actions,
        "show",
        show,
        "Show a product's past prices, and judge today's.",
        "history show https://www.wildberries.ru/catalog/12345/detail.aspx --html chart.html",
    )
    parser.add_argument("product", help="a link, or an id with --source")
    parser.add_argument("--source", metavar="NAME")
    parser.add_argument("--city")
    parser.add_argument("--days", type=int, metavar="N", help="how far back to look (180)")
    add_demo_option(parser)
    add_output_options(parser, html=True)
    parser = add_command(actions, "export", export, "Write every recorded price as CSV.", "history export prices.csv")
    parser.add_argument("file", type=output_file)


async def show(args: argparse.Namespace, runtime: Runtime) -> int:
    operation = runtime.operation("price_history")
    arguments = {name: getattr(args, name) for name in operation.inputs.types}
    with patient_caller("Reading the price") as caller:
        history = cast("PriceHistory", await runtime.call(operation, arguments, caller))
    if args.html:
        write_page(args.html, history)
    if args.json:
        write_json(history.as_dict())
    else:
        _print(history)
    return 0


async def export(args: argparse.Namespace, runtime: Runtime) -> int:
    """Works with the history switched off, too: the records are still the user's."""
    from compare_connector.memory import store

    folder, written = runtime.settings.state_folder, 0
    if args.file.resolve().parent == folder.resolve() and ".db" in args.file.name:
        raise bad_request("file", "is one of Rynok's own files")
    try:
        with store.reading(None if runtime.demo else folder / store.FILE) as database:
            rows = store.everything(database)
            with OutputFile(args.file, overwrite=True).csv(column[0] for column in rows.description) as write:
                for row in rows:
                    write(row)
                    written += 1
    except sqlite3.Error as error:
        raise OSError(f"Cannot read {folder / store.FILE}: {error}.") from None
    console().print(plain(f"Wrote {written} prices to {args.file}"), soft_wrap=True)
    return 0


def _print(history: "PriceHistory") -> None:
    screen, currency = console(), history.currency
    screen.print(link(history.title or history.source, history.url), style="bold")
    today = "sold out" if history.in_stock is False else amount(history.price, currency) or "unknown"
    screen.print(plain(f"Today: {today}" + (f", {history.region}" if history.region else "")))
    screen.print(standing_line(history.history, history.old_price, currency), soft_wrap=True)
    if history.items:
        table = Table("From", "Until", "Price", "Seen in", box=box.SIMPLE_HEAD, pad_edge=False)
        for point in history.items:
            table.add_row(point.date, point.until, amount(point.price, currency), point.origin)
        screen.print(table)
    for warning in history.warnings:
        screen.print(plain(f"! {warning}", "yellow"))
