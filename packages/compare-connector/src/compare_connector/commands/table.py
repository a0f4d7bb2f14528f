"""A comparison, for a person at a terminal."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from compare_connector.results import Compared, Comparison, Mention, Standing
from mcp_core.cli.terminal import amount, conditional, link, plain, stars
from mcp_core.models import Money
from mcp_core.runtime import Runtime

Titles = Mapping[str, str]

LEVELS = {
    "lowest": "The lowest price seen",
    "low": "Lower than usual",
    "usual": "The usual price",
    "high": "Higher than usual",
    "no_price_today": "No price today",
    "too_little_data": "Too little data to judge the price",
}


def titles_of(runtime: Runtime) -> Titles:
    return {name: source.title for name, source in runtime.sources.items()}


def standing_line(standing: Standing, old_price: Money | None, currency: str = "RUB") -> Text:
    line = Text(f"{LEVELS[standing.verdict]}.", "red" if standing.verdict == "high" else "")
    if standing.usual:
        lowest, usual, highest = (amount(p, currency) for p in (standing.lowest, standing.usual, standing.highest))
        line.append(f" Since {standing.since}: from {lowest} to {highest}, usually {usual}.")
    if standing.old_price_seen is not None:
        seen = "was charged" if standing.old_price_seen else "was never seen in that time"
        line.append(f" The struck-out {amount(old_price, currency)} {seen}.")
    return line


def show_comparison(screen: Console, comparison: Comparison, titles: Titles) -> None:
    screen.print(_headline(comparison, titles), soft_wrap=True)
    if comparison.history and comparison.cheapest:
        screen.print(standing_line(comparison.history, comparison.cheapest.old_price), soft_wrap=True)
    if comparison.items:
        screen.print(_matches(comparison.items, titles))
        _links(screen, comparison.items)
    if best := comparison.best_conditional:
        _aside(screen, "Cheaper with a perk", [("", best.model_copy(update={"price": None}))], titles)
    for heading, mentions in (
        ("Cheapest of each variant", comparison.by_variant),
        ("Nearest", comparison.nearest),
        ("In another currency, not ranked", comparison.other_currency),
    ):
        _aside(screen, heading, [(row.variant or "", row) for row in mentions or ()], titles)
    excluded = [
        (f"{group.count} {group.verdict.replace('_', ' ')}" if index == 0 else "", row)
        for group in comparison.excluded
        for index, row in enumerate(group.items or [group.example])
        if row
    ]
    _aside(screen, "Set aside", excluded, titles)
    screen.print()
    _sources(screen, comparison, titles)
    for warning in comparison.warnings:
        screen.print(plain(f"! {warning}", "yellow"))


def _headline(comparison: Comparison, titles: Titles) -> Text:
    best, line = comparison.cheapest, Text()
    if comparison.sample_data:
        line.append(" SAMPLE DATA ", "reverse").append(" ")
    if best is None:
        verdict = "No priced match" if any(outcome.ok for outcome in comparison.sources) else "No answer"
        return line.append_text(plain(f"{verdict} for «{comparison.query}».", "bold"))
    line.append_text(plain(f"Cheapest «{comparison.query}»:", "bold"))
    price = conditional(best.my_price, best.price_condition) or amount(best.price)
    per_unit = f" ({amount(best.unit_price)}/{best.unit})" if best.unit_price else ""
    line.append(f" {price}", "bold green").append(f"{per_unit} at {titles[best.source]}")
    return line.append(f", {amount(comparison.saving)} less than at your link") if comparison.saving else line


def _matches(items: Sequence[Compared], titles: Titles) -> Table:
    by_unit = any(item.unit_price for item in items)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in ("#", "Price", "With a perk", *(["Per unit"] if by_unit else [])):
        table.add_column(heading, justify="right", no_wrap=True)
    for heading in ("Where", "Offer", "Rating"):
        table.add_column(heading, overflow="fold")
    for number, item in enumerate(items, 1):
        per_unit = f"{amount(item.unit_price)}/{item.unit}" if item.unit_price else ""
        table.add_row(
            str(number),
            amount(item.price) or "?",
            conditional(item.conditional_price, item.price_condition),
            *([per_unit] if by_unit else []),
            titles[item.source],
            link(item.title, item.url),
            stars(item),
            style="green" if number == 1 and (item.price or item.my_price) else "",
        )
    return table


def _links(screen: Console, items: Sequence[Compared]) -> None:
    """Spelled out as well, for terminals that cannot make a title clickable."""
    for number, item in enumerate(items, 1):
        screen.print(Text(f"{number} ", "dim").append_text(link(item.url, item.url)), soft_wrap=True)


def _aside(screen: Console, heading: str, rows: Sequence[tuple[str, Mention]], titles: Titles) -> None:
    if not rows:
        return
    screen.print(Text(f"\n{heading}", "bold"))
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(no_wrap=True, justify="right")
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for label, row in rows:
        currency = row.currency or "RUB"
        price = amount(row.price, currency) or conditional(row.conditional_price, row.price_condition, currency)
        offer = link(row.title, row.url).append(" ").append_text(plain(row.reason and f"({row.reason})", "dim"))
        grid.add_row(plain(label), price, titles[row.source], offer)
    screen.print(grid)


def _sources(screen: Console, comparison: Comparison, titles: Titles) -> None:
    for outcome in comparison.sources:
        if outcome.error:
            line = plain(f"{titles[outcome.source]}: {outcome.error['message']} {outcome.error['next_step']}", "red")
        else:
            region = f", {outcome.region}" if outcome.region else ""
            counted = f"{titles[outcome.source]}: {outcome.matches} of {outcome.found} match{region}."
            counted += " Not read in full." if outcome.cut_short else ""
            line = plain(" ".join([counted, *(outcome.warnings or ())]), "yellow" if outcome.cut_short else "dim")
        screen.print(line)
