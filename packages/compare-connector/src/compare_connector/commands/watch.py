"""`marketplace-mcp watch`."""

import argparse
from typing import TYPE_CHECKING, Any

from rich import box
from rich.table import Table
from rich.text import Text

from compare_connector.commands import schedule
from compare_connector.commands.options import add_json_option, add_tool_options
from compare_connector.commands.table import Titles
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
from mcp_core.notices import phrase
from mcp_core.plugins import entry_points
from mcp_core.runtime import Runtime

if TYPE_CHECKING:
    from compare_connector.watches.model import Watch, Watches

HEADINGS = (
    phrase("Id"),
    phrase("Product"),
    phrase("Waiting for"),
    phrase("Now"),
    phrase("Checked"),
    phrase("Last event"),
)
STATUSES = {
    "sold_out": phrase("sold out"),
    "no_offers": phrase("no offers"),
    "unsure": phrase("unsure"),
    "no_price": phrase("no price"),
    "not_checked": phrase("not checked"),
}


def register(commands: Commands) -> None:
    summary = phrase("Watch for a target price, a drop or a restock.")
    actions = commands.add_parser("watch", help=summary, description=summary).add_subparsers(
        metavar=phrase("ACTION"), required=True
    )
    parser = add_command(
        actions,
        "add",
        add,
        phrase("Start watching a link or a query."),
        'watch add "rtx 5070" --target-price 55000',
        "watch add https://www.wildberries.ru/catalog/12345/detail.aspx --drop-percent 10 --restock",
    )
    parser.add_argument("product", nargs="+", help=phrase("a link, or words"))
    add_tool_options(parser, "watch_add", demo=False)
    add_json_option(add_command(actions, "list", show, phrase("List the watches, as of their last check.")))
    parser = add_command(actions, "remove", remove, phrase("Stop a watch."), "watch remove 3")
    parser.add_argument("id", type=int)
    add_json_option(parser)
    summary = phrase("Check every watch, and notify RYNOK_NOTIFY.")
    parser = add_command(actions, "check", check, summary, "watch check --quiet")
    about = phrase("for a scheduler: also run the saved reports, and print only events and problems")
    parser.add_argument("--quiet", action="store_true", help=about)
    parser.add_argument("--all-keys", action="store_true", help=phrase("also check the watches of HTTP API keys"))
    add_json_option(parser)
    schedule.register(actions)


async def add(args: argparse.Namespace, runtime: Runtime) -> int:
    return await _call(args, runtime, "watch_add", product=" ".join(args.product), **inputs_of(args))


async def show(args: argparse.Namespace, runtime: Runtime) -> int:
    return await _call(args, runtime, "watch_list")


async def remove(args: argparse.Namespace, runtime: Runtime) -> int:
    return await _call(args, runtime, "watch_remove", id=args.id)


async def check(args: argparse.Namespace, runtime: Runtime) -> int:
    """Fails, so that a scheduler shows it, when a notification is stuck or no watch could be checked."""
    from compare_connector.watches import checks

    with patient_caller(phrase("Checking")) as caller:
        watches = await checks.check(runtime.begin(caller), all_keys=args.all_keys, unattended=args.quiet)
    _print(watches, Titles(runtime), as_json=args.json, quiet=args.quiet)
    blind = watches.items and all(watch.status == "not_checked" for watch in watches.items)
    others = [await point.load()(args, runtime) for point in entry_points("rynok.scheduled")] if args.quiet else []
    return 1 if watches.undelivered or blind or any(others) else 0


async def _call(args: argparse.Namespace, runtime: Runtime, tool: str, **arguments: Any) -> int:
    with patient_caller(phrase("Working")) as caller:
        watches: Watches = await runtime.call(runtime.operation(tool), arguments, caller)
    _print(watches, Titles(runtime), as_json=args.json)
    return 0


def _print(watches: "Watches", titles: Titles, *, as_json: bool, quiet: bool = False) -> None:
    from compare_connector.watches.notifications import headline

    if as_json:
        write_json(watches.as_dict())
        return
    screen = console()
    for event in watches.events or ():
        screen.print(plain(f"{_name(event.watch)}. {headline(event)}", "bold green"), soft_wrap=True)
        screen.print(link(f"{event.offer.title or ''} {event.offer.url or ''}", event.offer.url), soft_wrap=True)
    if not quiet:
        screen.print(_table(watches.items, titles) if watches.items else phrase("No watches."))
    warn(screen, (watch.problem.about(_name(watch.id)) for watch in watches.items if watch.problem))
    warn(screen, watches.warnings)


def _name(number: int) -> str:
    return phrase("Watch {id}", id=number)


def _table(watches: list["Watch"], titles: Titles) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in HEADINGS:
        table.add_column(heading, overflow="fold")
    for watch in watches:
        offer = watch.offer
        currency = offer.currency if offer else "RUB"
        name = offer.title if offer and offer.title and not watch.sources else watch.product
        now = STATUSES.get(watch.status)
        if offer and watch.status == "on_sale":
            now = f"{amount(offer.price, currency)} {titles.of(offer)}"
        table.add_row(
            str(watch.id),
            link(name, offer.url if offer else None),
            _wishes(watch, currency),
            now,
            when(watch.checked_at),
            when(watch.last_event),
        )
    return table


def _wishes(watch: "Watch", currency: str) -> Text:
    drop = f"−{watch.drop_percent}%" if watch.drop_percent else ""
    if drop and watch.baseline:
        drop = phrase("{drop} from {price}", drop=drop, price=amount(watch.baseline, currency))
    return Text(
        ", ".join(
            filter(None, (amount(watch.target_price, currency), drop, phrase("restock") if watch.restock else None))
        )
    )
