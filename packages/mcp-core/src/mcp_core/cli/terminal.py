"""What commands share: output in which outside text stays text, and a progress bar. Needs the `terminal` extra."""

import argparse
import json
import sys
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, TypeAlias

from rich import progress
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.style import Style
from rich.text import Text

from mcp_core.models import Money, Offer
from mcp_core.notices import Notice, Reader, counted, decimal, grouped, phrase, worded, words_for
from mcp_core.parsing import https_url, text
from mcp_core.runtime import Runtime
from mcp_core.runtime.call import Caller, Progress

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Command = Callable[[argparse.Namespace, Runtime], Awaitable[int]]  # returns the exit code


def add_command(commands: Commands, name: str, run: Command, summary: str, *examples: str) -> argparse.ArgumentParser:
    """A subcommand of `marketplace-mcp`. It may raise RynokError or OSError, which are shown without a traceback."""
    epilog = "\n  marketplace-mcp ".join([phrase("examples:"), *examples]) if examples else None
    parser = commands.add_parser(
        name, help=summary, description=summary, epilog=epilog, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.set_defaults(run=run)
    return parser


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(value: object, style: str = "") -> Text:
    """Outside text, without the control characters and markup through which it could drive the terminal."""
    said = worded(value)
    return Text(text("" if said is None else str(said)) or "", style)


def warn(screen: Console, warnings: Iterable[Notice]) -> None:
    for warning in words_for(warnings, Reader.PERSON):
        screen.print(plain(f"! {warning}", "yellow"), soft_wrap=True)


def link(label: object, url: str | None) -> Text:
    shown = plain(label)
    if safe := https_url(url):
        shown.stylize(Style(link=safe))
    return shown


def amount(value: Money | None, currency: str = "RUB") -> str:
    if value is None:
        return ""
    sign = {"RUB": "₽", "CNY": "¥"}.get(currency, currency)
    return f"{grouped(value)}\u00a0{sign}"


def conditional(value: Money | None, condition: str | None, currency: str = "RUB") -> str:
    if not value:
        return ""
    price = amount(value, currency)
    return {
        "card": phrase("{price} card", price=price),
        "wallet": phrase("{price} wallet", price=price),
        "club": phrase("{price} club", price=price),
        "promo_code": phrase("{price} promo code", price=price),
        "coupon": phrase("{price} coupon", price=price),
        "order_size": phrase("{price} in a larger order", price=price),
        "online_payment": phrase("{price} online payment", price=price),
        "bonus": phrase("{price} bonus", price=price),
        "subsidy": phrase("{price} subsidy", price=price),
    }.get(condition or "", phrase("{price} conditional", price=price))


def stars(offer: Offer) -> str:
    reviews = f" ({offer.review_count})" if offer.review_count else ""
    return decimal(f"{offer.rating:g}") + reviews if offer.rating else ""


def delivery(days: int | None) -> str:
    if days is None:
        return ""
    later = counted("delivery.days", "delivery in {count} day", "delivery in {count} days", count=days)
    return {0: phrase("delivery today"), 1: phrase("delivery tomorrow")}.get(days) or later.words(Reader.PERSON)


def when(moment: str | None) -> str:
    """An ISO 8601 date, or a time to the minute, as the reader writes it."""
    if not moment:
        return ""
    year, month, day = moment[:10].split("-")
    date = phrase("{year}-{month}-{day}", year=year, month=month, day=day)
    return f"{date} {moment[11:16]}".strip()


def write_json(data: Any) -> None:
    sys.stdout.write(json.dumps(data, ensure_ascii=False, indent=2) + "\n")


@contextmanager
def patient_caller(message: str, *, unhurried: bool = False) -> Iterator[Caller]:
    """A caller that waits out warm-ups and shows the call's progress, and its best answer so far, on stderr."""
    columns = (
        progress.SpinnerColumn("line"),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    screen = console(stderr=True)
    bar, best = progress.Progress(*columns, console=screen), Text(style="bold")
    task = bar.add_task(message, total=None)

    def draw() -> RenderableType:
        return Group(best, bar) if best else bar

    with Live(get_renderable=draw, console=screen, transient=True) if screen.is_terminal else nullcontext() as live:

        def show(step: Progress) -> None:
            bar.update(task, description=plain(step.message).plain, completed=step.done, total=step.total)
            if live and step.best and (found := plain(step.best).plain) != best.plain:
                best.plain = found
                live.refresh()

        yield Caller(on_progress=show, patient=True, unhurried=unhurried)
