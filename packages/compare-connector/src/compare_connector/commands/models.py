"""`marketplace-mcp models`."""

import argparse

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from compare_connector.choice.results import Choice, Ranked
from compare_connector.commands.options import add_page_option, add_tool_options
from compare_connector.commands.search import run_search
from compare_connector.commands.table import (
    Titles,
    price_of,
    sample_mark,
    show_excluded,
    show_failures,
    show_sources,
    terms,
)
from mcp_core.cli.terminal import Commands, add_command, amount, link, plain, warn
from mcp_core.notices import Reader, counted, phrase, words_for
from mcp_core.parsing import joined
from mcp_core.runtime import Runtime


def register(commands: Commands) -> None:
    parser = add_command(
        commands,
        "models",
        run,
        phrase("Find the best-rated models of a kind of thing."),
        'models --demo "робот пылесос до 20000"',
        'models "наушники для бега" --min-reviews 100 --max-delivery-days 2',
    )
    parser.add_argument("query", nargs="+", help=phrase("a kind of thing, with a budget if you have one"))
    add_tool_options(parser, "compare_models")
    add_page_option(parser)


async def run(args: argparse.Namespace, runtime: Runtime) -> int:
    return await run_search("compare_models", _show, args, runtime)


def _show(screen: Console, choice: Choice, titles: Titles) -> None:
    screen.print(sample_mark(choice.sample_data) + plain(_headline(choice), "bold"), soft_wrap=True)
    for cause in choice.why_none or ():
        screen.print(plain(cause), soft_wrap=True)
    for place, item in enumerate(choice.items, 1):
        screen.print(Text(f"\n{place}. ") + plain(item.model, "bold") + Text(f"  {_stars(item)}"))
        for line in _details(item, choice, titles):
            screen.print(Padding.indent(line, 3))
        screen.print(Text("   ") + link(item.cheapest.url, item.cheapest.url), soft_wrap=True)
    show_excluded(screen, choice.excluded, titles)
    screen.print()
    show_sources(screen, choice.sources, titles)
    show_failures(screen, choice.sources, titles)
    warn(screen, choice.warnings)


def _headline(choice: Choice) -> str:
    least = choice.price_min and phrase("from {price}", price=amount(choice.price_min))
    most = choice.price_max and phrase("up to {price}", price=amount(choice.price_max))
    need = " ".join(each for each in (f"«{choice.query}»", least, most) if each)
    if choice.items:
        return phrase(
            "Best rated for {need}: {shown} of {count}.", need=need, shown=len(choice.items), count=choice.models
        )
    return phrase("No model was found for {need}.", need=need)


def _stars(item: Ranked) -> str:
    count = item.review_count or 0
    reviews = counted("models.reviews", "{count} review", "{count} reviews", count=count).words() if count else None
    return joined(phrase("rated {rating:g}", rating=item.rating), reviews, by=", ") or "" if item.rating else ""


def _details(item: Ranked, choice: Choice, titles: Titles) -> list[Text]:
    offer = item.cheapest
    shop = joined(titles.of(offer), offer.region if choice.regions_differ else None, by=", ")
    price = price_of(offer)
    cheapest = plain(phrase("{price} at {shop}: {title}", price=price, shop=shop, title=offer.title))
    cheapest.highlight_words([plain(price).plain], "green")
    dearest = item.price_range and phrase("other offers up to {price}", price=amount(item.price_range[1]))
    lines = [
        cheapest,
        plain(joined(terms(offer), dearest, by=", "), "dim"),
        plain("; ".join(f"{name}: {value}" for name, value in (item.specs or {}).items())),
        *(plain(f"! {warning}", "yellow") for warning in words_for(item.warnings or (), Reader.PERSON)),
    ]
    return [line for line in lines if line]
