"""`marketplace-mcp watch`."""

import argparse
from typing import TYPE_CHECKING, Any, cast

from rich import box
from rich.table import Table
from rich.text import Text

from compare_connector.commands.options import add_output_options, add_shopper_options
from mcp_core.cli.terminal import Commands, add_command, amount, console, link, patient_caller, plain, write_json
from mcp_core.runtime import Runtime

if TYPE_CHECKING:
    from compare_connector.watches.model import Watch, Watches


def register(commands: Commands) -> None:
    summary = "Watch for a target price, a drop or a restock."
    actions = commands.add_parser("watch", help=summary, description=summary).add_subparsers(
        metavar="ACTION", required=True
    )
    parser = add_command(
        actions,
        "add",
        add,
        "Start watching a link or a query.",
        'watch add "rtx 5070" --target-price 55000',
        "watch add https://www.wildberries.ru/catalog/12345/detail.aspx --drop-percent 10 --restock",
    )
    parser.add_argument("product", nargs="+", help="a link, or words")
    parser.add_argument("--target-price", type=float, metavar="PRICE")
    parser.add_argument("--drop-percent", type=float, metavar="N", help="below today's price")
    parser.add_argument("--restock", action="store_true")
    add_shopper_options(parser, perks=False)
    add_command(actions, "list", show, "List the watches, as of their last check.")
    add_command(actions, "remove", remove, "Stop a watch.", "watch remove 3").add_argument("id", type=int)
    parser = add_command(actions, "check", check, "Check every watch, and notify RYNOK_NOTIFY.", "watch check --quiet")
    parser.add_argument("--quiet", action="store_true", help="print only events and problems, for a scheduler")
    parser.add_argument("--all-keys", action="store_true", help="also check the watches of an HTTP server's API keys")
    for parser in actions.choices.values():
        add_output_options(parser)


async def add(args: argparse.Namespace, runtime: Runtime) -> int:
    wishes = {name: getattr(args, name) for name in ("target_price", "drop_percent", "restock", "city")}
    return await _call(args, runtime, "watch_add", product=" ".join(args.product), sources=args.shops, **wishes)


async def show(args: argparse.Namespace, runtime: Runtime) -> int:
    return await _call(args, runtime, "watch_list")


async def remove(args: argparse.Namespace, runtime: Runtime) -> int:
    return await _call(args, runtime, "watch_remove", id=args.id)


async def check(args: argparse.Namespace, runtime: Runtime) -> int:
    """Fails, so that a scheduler shows it, when a notification is stuck or no watch could be checked."""
    from compare_connector.watches import checking

    with patient_caller("Checking") as caller:
        watches = await checking.check(runtime.begin(caller), all_keys=args.all_keys)  # with no deadline
    _print(watches, as_json=args.json, quiet=args.quiet)
    blind = watches.items and all(watch.status == "not_checked" for watch in watches.items)
    return 1 if watches.undelivered or blind else 0


async def _call(args: argparse.Namespace, runtime: Runtime, tool: str, **arguments: Any) -> int:
    with patient_caller("Working") as caller:
        watches = cast("Watches", await runtime.call(runtime.operation(tool), arguments, caller))
    _print(watches, as_json=args.json)
    return 0


def _print(watches: "Watches", *, as_json: bool, quiet: bool = False) -> None:
    from compare_connector.watches.notifying import headline

    if as_json:
        write_json(watches.as_dict())
        return
    screen = console()
    for event in watches.events or ():
        screen.print(plain(f"Watch {event.watch}. {headline(event)}", "bold green"), soft_wrap=True)
        screen.print(link(f"{event.offer.title or ''} {event.offer.url or ''}", event.offer.url), soft_wrap=True)
    if not quiet:
        screen.print(_table(watches.items) if watches.items else "No watches.")
    problems = [f"Watch {watch.id}: {watch.problem}" for watch in watches.items if watch.problem]
    if watches.undelivered and not watches.warnings:
        problems.append(f"{watches.undelivered} event(s) still wait to be sent to RYNOK_NOTIFY.")
    for warning in (*problems, *watches.warnings):
        screen.print(plain(f"! {warning}", "yellow"), soft_wrap=True)


def _table(watches: list["Watch"]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in ("Id", "Product", "Waiting for", "Now", "Checked", "Last event"):
        table.add_column(heading, overflow="fold")
    for watch in watches:
        offer = watch.offer
        currency = offer.currency if offer else "RUB"
        name = offer.title if offer and offer.title and not watch.sources else watch.product
        now = f"{amount(offer.price, currency)} {offer.source}" if offer and watch.status == "on_sale" else None
        table.add_row(
            str(watch.id),
            link(name, offer.url if offer else None),
            _wishes(watch, currency),
            now or watch.status.replace("_", " "),
            _minute(watch.checked_at),
            _minute(watch.last_event),
        )
    return table


def _wishes(watch: "Watch", currency: str) -> Text:
    start = f" from {amount(watch.baseline, currency)}" if watch.baseline else ""
    drop = f"−{watch.drop_percent}%{start}" if watch.drop_percent else ""
    return Text(", ".join(filter(None, (amount(watch.target_price, currency), drop, "restock" * bool(watch.restock)))))


def _minute(moment: str | None) -> str:
    return (moment or "")[:16].replace("T", " ")
