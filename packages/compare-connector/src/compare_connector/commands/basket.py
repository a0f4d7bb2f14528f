"""`marketplace-mcp basket`."""

import argparse
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.table import Table

from compare_connector.commands.options import add_page_option, add_tool_options, page_file, write_page
from compare_connector.commands.table import UNITS, Titles, per_unit, show_unsure
from mcp_core import bad_request
from mcp_core.cli.files import OutputFile
from mcp_core.cli.options import inputs_of
from mcp_core.cli.terminal import (
    Commands,
    add_command,
    amount,
    conditional,
    console,
    link,
    patient_caller,
    plain,
    warn,
    write_json,
)
from mcp_core.notices import Notice, Reader, counted, notice, phrase, words_for
from mcp_core.parsing import joined
from mcp_core.runtime import Runtime

if TYPE_CHECKING:
    from compare_connector.basket.results import Basket, Purchase, Single, Unbought

COLUMNS = {
    "plan": phrase("Plan"),
    "line": phrase("Line"),
    "product": phrase("Product"),
    "quantity": phrase("Quantity"),
    "where": phrase("Where"),
    "offer": phrase("Offer"),
    "price": phrase("Price"),
    "delivery": phrase("Delivery"),
    "duty": phrase("Duty"),
    "total": phrase("Total"),
    "link": phrase("Link"),
    "note": phrase("Note"),
    "unit_price": phrase("Unit price"),
    "unit": phrase("Unit"),
    "alternative": phrase("Alternative"),
    "alternative_total": phrase("Alternative's total"),
    "alternative_link": phrase("Alternative's link"),
}


def register(commands: Commands) -> None:
    summary = phrase("Price a shopping list: the cheapest split, and the best single marketplace.")
    examples = "basket list.txt", "basket list.xlsx --sources wb,ozon --out prices.csv"
    parser = add_command(commands, "basket", run, summary, *examples)
    parser.add_argument("file", type=Path, help=phrase("text, CSV or XLSX, with up to 20 lines such as `кофе 1 кг; 2`"))
    parser.add_argument(
        "--out", type=Path, metavar=phrase("FILE"), help=phrase("the CSV to write (NAME.prices.csv, beside it)")
    )
    add_tool_options(parser, "compare_basket")
    add_page_option(parser)


async def run(args: argparse.Namespace, runtime: Runtime) -> int:
    from compare_connector.basket.lists import read_list

    listed, path = read_list(args.file), args.out or args.file.with_suffix(".prices.csv")
    for option, target in (("--out", path), ("--html", args.html)):
        if target and target.expanduser().exists() and target.expanduser().samefile(args.file):
            raise bad_request(option, notice("out_is_list", "It is the list itself."))
    page = page_file(args)
    output, arguments = OutputFile(path, overwrite=args.overwrite), inputs_of(args) | {"items": listed.lines}
    with patient_caller(phrase("Pricing the list"), unhurried=True) as caller:
        basket: Basket = await runtime.call(runtime.operation("compare_basket"), arguments, caller)
    basket, titles = basket.model_copy(update={"warnings": [*listed.warnings, *basket.warnings]}), Titles(runtime)
    if args.json:
        write_json(basket.as_dict())
    else:
        _show(basket, titles)
    if basket.not_checked and not (basket.split or basket.unsure):
        return 1
    with output.csv(COLUMNS.values()) as write:
        for row in _sheet(basket, titles):
            write(map(row.get, COLUMNS))
    if page:
        write_page(page, runtime, basket)
    console(stderr=True).print(plain(phrase("Saved {file}", file=output.path)), soft_wrap=True)
    return 0


def _show(basket: "Basket", titles: Titles) -> None:
    screen = console()
    if basket.split:
        headings = COLUMNS["product"], COLUMNS["where"], COLUMNS["offer"]
        table = Table("#", *headings, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
        for heading in (COLUMNS["price"], phrase("Per unit"), phrase("Qty"), COLUMNS["total"]):
            table.add_column(heading, justify="right", no_wrap=True)
        for item in basket.split.items:
            figures = amount(item.price), per_unit(item.unit_price, item.unit), str(item.quantity), amount(item.total)
            table.add_row(str(item.line), plain(item.query), titles.of(item), link(item.title, item.url), *figures)
            if other := item.alternative:
                figures = "", per_unit(other.unit_price, other.unit), str(other.quantity), amount(other.total)
                table.add_row("", phrase("or"), titles.of(other), link(other.title, other.url), *figures, style="dim")
        screen.print(table)
        noted = (item.note.about(phrase("Line {line}", line=item.line)) for item in basket.split.items if item.note)
        warn(screen, noted)
        screen.print(plain(phrase("Cheapest split: {total}", total=amount(basket.split.total)), "bold green"))
    if single := basket.single:
        best = phrase("Best single marketplace: {shop}, {total}.", shop=titles.of(single), total=amount(single.total))
        screen.print(plain(f"{best} {plain(_about(single))}", "bold"))
    for doubt in basket.unsure or ():
        heading = phrase("May suit line {line}, «{query}»", line=doubt.line, query=doubt.query)
        show_unsure(screen, heading, doubt.offers, titles)
    if basket.unsure:
        screen.print(phrase("These are not in the totals. To buy one, put its link in its line."))
    for label, line in _unbought(basket):
        said = phrase("{label}: line {line}, «{query}».", label=label, line=line.line, query=line.query)
        screen.print(plain(f"{said} {plain(line.reason)}", "red"))
    warn(screen, basket.warnings)


def _about(single: "Single") -> Notice:
    if lines := single.missing:
        return counted(
            "single.lacks", "It lacks line {lines}.", "It lacks lines {lines}.", count=len(lines), lines=lines
        )
    if single.extra_cost:
        return notice("single.dearer", "{extra} more than the split.", extra=amount(single.extra_cost))
    return notice("single.same", "The same as the split.")


def _unbought(basket: "Basket") -> Iterator[tuple[str, "Unbought"]]:
    yield from ((phrase("Not found"), line) for line in basket.not_found)
    yield from ((phrase("Not checked"), line) for line in basket.not_checked or ())


def _sheet(basket: "Basket", titles: Titles) -> Iterator[Mapping[str, object]]:
    if (split := basket.split) and (single := basket.single):
        yield from (_row(phrase("Split"), item.query, item, titles) for item in split.items)
        yield {"plan": phrase("Split total"), "delivery": split.delivery, "total": split.total}
        instead = {item.line: item for item in single.instead}
        for item in split.items:
            if item.line not in (single.missing or ()):
                yield _row(phrase("Single"), item.query, instead.get(item.line, item), titles)
        totals = {"delivery": single.delivery, "total": single.total, "note": _about(single)}
        yield {"plan": phrase("Single total"), "where": titles.of(single), **totals}
    for doubt in basket.unsure or ():
        for offer in doubt.offers:
            about = {"where": titles.of(offer), "offer": offer.title, "price": offer.price, "link": offer.url}
            perk = None if offer.price else conditional(offer.conditional_price, offer.price_condition)
            note = joined(plain(offer.question).plain, perk)
            yield {"plan": phrase("Unsure"), "line": doubt.line, "product": doubt.query, **about, "note": note}
    for label, line in _unbought(basket):
        yield {"plan": label, "line": line.line, "product": line.query, "quantity": line.quantity, "note": line.reason}
    yield from ({"plan": phrase("Warning"), "note": said} for said in words_for(basket.warnings, Reader.PERSON))


def _row(plan: str, query: str | None, item: "Purchase", titles: Titles) -> dict[str, object]:
    perk = conditional(item.price, item.price_condition) if item.price_condition else None
    offer = titles.of(item), item.title, item.price, item.delivery_fee, item.customs_duty, item.total, item.url
    cells = plan, item.line, query, item.quantity, *offer, joined(plain(item.note).plain, perk)
    other = item.alternative
    instead = (f"{titles.of(other)}: {other.title}", other.total, other.url) if other else (None, None, None)
    return dict(zip(COLUMNS, (*cells, item.unit_price, item.unit and UNITS[item.unit], *instead), strict=True))
