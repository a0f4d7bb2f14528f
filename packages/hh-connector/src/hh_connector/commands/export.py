"""`hh export`: all results of a search, in a file."""

import argparse
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

from hh_connector.access.client import Client
from hh_connector.commands.steps import say, step
from hh_connector.market.full_search import FullSearch
from hh_connector.market.search import EXPERIENCE, WorkFormat, compose, read_page
from hh_connector.market.vacancies import Posting, posting_of, vacancy_search
from mcp_core import Page, RynokError, bad_request, notice
from mcp_core.cli.files import OutputFile, add_overwrite_option
from mcp_core.cli.terminal import Commands, add_command, patient_caller
from mcp_core.inputs import Inputs
from mcp_core.notices import Reader, phrase
from mcp_core.runtime import Runtime

FILTERS = ("query", "area", "role", "experience", "work_format", "employer", "days", "title_only")
SUFFIXES = (".csv", ".jsonl")
USUAL_CHURN = 0.02  # vacancies come and go during an export; a larger shortfall is a fault
COLUMNS = {  # in English a heading is the field's name, which programs read
    "id": notice("hh.column.id", "id"),
    "title": notice("hh.column.title", "title"),
    "employer": notice("hh.column.employer", "employer"),
    "employer_id": notice("hh.column.employer_id", "employer_id"),
    "area": notice("hh.column.area", "area"),
    "pay_min": notice("hh.column.pay_min", "pay_min"),
    "pay_max": notice("hh.column.pay_max", "pay_max"),
    "pay_currency": notice("hh.column.pay_currency", "pay_currency"),
    "pay_gross": notice("hh.column.pay_gross", "pay_gross"),
    "pay_per": notice("hh.column.pay_per", "pay_per"),
    "experience": notice("hh.column.experience", "experience"),
    "work_format": notice("hh.column.work_format", "work_format"),
    "published": notice("hh.column.published", "published"),
    "url": notice("hh.column.url", "url"),
    "roles": notice("hh.column.roles", "roles"),
    "employment": notice("hh.column.employment", "employment"),
    "address": notice("hh.column.address", "address"),
    "requirements": notice("hh.column.requirements", "requirements"),
    "duties": notice("hh.column.duties", "duties"),
    "employer_rating": notice("hh.column.employer_rating", "employer_rating"),
    "employer_reviews": notice("hh.column.employer_reviews", "employer_reviews"),
}


def register(commands: Commands) -> None:
    parser = add_command(
        commands,
        "export",
        export,
        phrase("Write all vacancies of a search to a CSV or JSON Lines file"),
        "hh export python --area Москва -o python.csv",
        'hh export --role "аналитик" --days 7 --with-pay -o analysts.jsonl',
    )
    parser.add_argument("query", nargs="?", help=phrase("words to look for"))
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar=phrase("FILE"), help=phrase("a .csv or .jsonl file")
    )
    add_overwrite_option(parser)
    parser.add_argument("--area", action="append", help=phrase("city, region or country, by name or id; may repeat"))
    parser.add_argument("--role", help=phrase("professional role, by Russian name or id"))
    parser.add_argument("--experience", choices=list(EXPERIENCE), help=phrase("in years"))
    parser.add_argument("--work-format", choices=get_args(WorkFormat))
    parser.add_argument("--employer", help=phrase("an employer's name, id or link"))
    parser.add_argument("--days", type=int, metavar="N", help=phrase("published in the last N days"))
    parser.add_argument("--title-only", action="store_true", help=phrase("look for the words in titles only"))
    parser.add_argument("--with-pay", action="store_true", help=phrase("only vacancies that state pay"))


async def export(args: argparse.Namespace, runtime: Runtime) -> int:
    if args.output.suffix.lower() not in SUFFIXES:
        raise bad_request("--output", notice("hh.bad_suffix", "The name must end in .csv or .jsonl."))
    output = OutputFile(args.output, overwrite=args.overwrite, keep_partial=True)
    search, written = await _search_of(args, runtime), 0
    try:
        with patient_caller(phrase("Searching")) as caller, _writer(output) as write:
            call = runtime.begin(caller)
            async for posting in search.postings():
                write(posting)
                written += 1
                call.report(notice("hh.exporting", "Exporting"), written, max(written, search.total))
            _require_whole(search, written)
    except BaseException:  # Ctrl+C too
        if written:
            say(
                phrase(
                    "Vacancies kept in {file}: {count} of {total}.",
                    file=output.draft,
                    count=written,
                    total=search.total,
                ),
                "yellow",
            )
        else:
            output.draft.unlink(missing_ok=True)
        raise
    say(phrase("Vacancies written to {file}: {count} of {total}.", file=output.path, count=written, total=search.total))
    return 0


async def _search_of(args: argparse.Namespace, runtime: Runtime) -> FullSearch:
    rules = Inputs([inspect.signature(vacancy_search).parameters[name] for name in FILTERS])
    async with step(runtime) as fetch:
        search = await compose(fetch, **rules.validate({name: getattr(args, name) for name in FILTERS}))
    for name in ("area", "role", "employer"):
        if meant := search.understood.get(name):
            say(f"{name}: {'; '.join(meant) if isinstance(meant, list) else meant}")
    for doubt in search.warnings:
        say(doubt.words(Reader.PERSON), "yellow")

    async def read(parameters: Mapping[str, Any], number: int) -> Page[Posting]:
        async with step(runtime) as fetch:
            return await read_page(await Client.open(fetch), "/vacancies", parameters, posting_of, number=number)

    return FullSearch(read, search.parameters | {"label": "with_salary" if args.with_pay else None})


def _require_whole(search: FullSearch, written: int) -> None:
    if search.unreachable or written < search.total * (1 - USUAL_CHURN) - 1:
        message = notice("hh.short_export", "hh.ru gave fewer vacancies than it counts.")
        advice = notice("hh.next.narrower", "Export narrower searches, such as one for each --area or --experience.")
        raise RynokError("bad_request", message, next_step=advice)


@contextmanager
def _writer(output: OutputFile) -> Iterator[Callable[[Posting], object]]:
    if output.path.suffix.lower() == ".csv":
        with output.csv(COLUMNS.values()) as write:
            yield lambda posting: write(_cells(posting))
    else:
        with output.text() as file:
            yield lambda posting: file.write(posting.as_json() + "\n")


def _cells(posting: Posting) -> list[object]:
    values = posting.as_dict()
    values |= {f"pay_{part}": value for part, value in values.get("pay", {}).items()}
    if values.get("experience", "")[:1].isdigit():
        values["experience"] = phrase("{span} years", span=values["experience"])  # 1-3 is a date to Excel
    return [", ".join(value) if isinstance(value := values.get(column), list) else value for column in COLUMNS]
