"""`marketplace-mcp basket`."""

import argparse
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.table import Table

from compare_connector.commands.options import add_demo_option, add_output_options, add_shopper_options, output_file
from compare_connector.commands.table import Titles, titles_of
from mcp_core import bad_request
from mcp_core.cli.files import OutputFile
from mcp_core.cli.terminal import Commands, add_command, amount, console, link, patient_caller, plain, write_json
from mcp_core.runtime import Runtime

if TYPE_CHECKING:
    from compare_connector.basket.results import Basket, Purchase, Single, Unbought

COLUMNS = (
    "Plan",
    "Line",
    "Product",
    "Quantity",
    "Where",
    "Offer",
    "Price",
    "Delivery",
    "Duty",
    "Total",
    "Link",
    "Note",
)


def register(commands: Commands) -> None:
    parser = add_command(
        commands,
        "basket",
        run,
        "Price a shopping list: the cheapest split, and the best single marketplace.",
        "basket list.txt",
        "basket list.csv --sources wb,ozon --out prices.csv",
    )
    parser.add_argument("file", type=Path, help="text or CSV, up to 20 lines such as `кофе lavazza oro 1 кг; 2`")
    parser.add_argument("--out", type=output_file, metavar="FILE", help="the CSV to write (NAME.prices.csv, beside it)")
    add_shopper_options(parser)
    add_demo_option(parser)
    add_output_options(parser)


async def run(args: argparse.Namespace, runtime: Runtime) -> int:
    from compare_connector.basket.lists import read_list
    from compare_connector.basket.pricing import price_basket

    lines, out = read_list(args.file).lines, args.out or args.file.with_suffix(".prices.csv")
    if out.exists() and out.samefile(args.file):
        raise bad_request("--out", "is the list itself")
    given = {"items": lines, "sources": args.shops, "city": args.city, "perks": args.perks}
    values = runtime.operation("compare_basket").inputs.validate(given)
    with patient_caller("Pricing the list") as caller:
        call = runtime.begin(caller)  # unlike the tool, this has no deadline
        call.city = values["city"] or call.city
        basket = await price_basket(call, lines, values["sources"], values["perks"])
    titles = titles_of(runtime)
    if args.json:
        write_json(basket.as_dict())
    else:
        _show(basket, titles)
    with OutputFile(out, overwrite=True).csv(COLUMNS) as write:
        for row in _sheet(basket, titles):
            write(row.get(column) for column in COLUMNS)
    console(stderr=True).print(plain(f"Saved {out}"), soft_wrap=True)
    return 1 if basket.not_checked and not basket.split else 0


def _show(basket: "Basket", titles: Titles) -> None:
    screen = console()
    if basket.split:
        table = Table("#", "Product", "Where", "Offer", box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
        for heading in ("Price", "Qty", "Total"):
            table.add_column(heading, justify="right", no_wrap=True)
        for item in basket.split.items:
            figures = amount(item.price), str(item.quantity), amount(item.total)
            table.add_row(str(item.line), plain(item.query), titles[item.source], link(item.title, item.url), *figures)
        screen.print(table)
        for item in basket.split.items:
            if item.note:
                screen.print(plain(f"! Line {item.line}: {item.note}", "yellow"))
        screen.print(plain(f"Cheapest split: {amount(basket.split.total)}", "bold green"))
    if single := basket.single:
        total = f"{titles[single.source]}, {amount(single.total)}"
        screen.print(plain(f"Best single marketplace: {total}. {_about(single)}", "bold"))
    for label, line in _unbought(basket):
        screen.print(plain(f"{label}: line {line.line}, «{line.query}». {line.reason or ''}", "red"))
    for warning in basket.warnings:
        screen.print(plain(f"! {warning}", "yellow"))


def _about(single: "Single") -> str:
    if single.missing:
        return f"It lacks line(s) {', '.join(map(str, single.missing))}."
    return f"{amount(single.extra_cost)} more than the split." if single.extra_cost else "The same as the split."


def _unbought(basket: "Basket") -> Iterator[tuple[str, "Unbought"]]:
    yield from (("Not found", line) for line in basket.not_found)
    yield from (("Not checked", line) for line in basket.not_checked or ())


def _sheet(basket: "Basket", titles: Titles) -> Iterator[Mapping[str, object]]:
    if (split := basket.split) and (single := basket.single):
        yield from (_row("Split", item.query, item, titles) for item in split.items)
        yield {"Plan": "Split total", "Delivery": split.delivery, "Total": split.total}
        instead = {item.line: item for item in single.instead}
        for item in split.items:
            if item.line not in (single.missing or ()):
                yield _row("Single", item.query, instead.get(item.line, item), titles)
        totals = {"Delivery": single.delivery, "Total": single.total, "Note": _about(single)}
        yield {"Plan": "Single total", "Where": titles[single.source], **totals}
    for label, line in _unbought(basket):
        yield {"Plan": label, "Line": line.line, "Product": line.query, "Quantity": line.quantity, "Note": line.reason}
    yield from ({"Plan": "Warning", "Note": warning} for warning in basket.warnings)


def _row(plan: str, query: str | None, item: "Purchase", titles: Titles) -> dict[str, object]:
    perk = item.price_condition and f"The {item.price_condition.replace('_', ' ')} price."
    offer = titles[item.source], item.title, item.price, item.delivery_fee, item.customs_duty, item.total, item.url
    cells = plan, item.line, query, item.quantity, *offer, " ".join(filter(None, (item.note, perk)))
    return dict(zip(COLUMNS, cells, strict=True))
