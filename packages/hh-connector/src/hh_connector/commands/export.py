"""`hh export`: all results of a search, in a file."""

import argparse
import asyncio
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

from hh_connector.access.client import Client
from hh_connector.commands.context import say, step
from hh_connector.market.search import EXPERIENCE, WorkFormat, compose, read_page
from hh_connector.market.sweep import Sweep
from hh_connector.market.vacancies import Pay, Posting, posting_of, vacancy_search
from mcp_core import Page, RynokError, bad_request
from mcp_core.cli.files import OutputFile
from mcp_core.cli.terminal import Commands, add_command, patient_caller
from mcp_core.inputs import Inputs
from mcp_core.runtime import Runtime
from mcp_core.runtime.call import Call

FILTERS = ("query", "area", "role", "experience", "work_format", "employer", "days", "title_only")
SUFFIXES = (".csv", ".jsonl")
USUAL_CHURN = 0.02  # vacancies come and go during an export; a larger shortfall is a fault
COLUMNS = [
    column
    for name in Posting.model_fields
    for column in ([f"pay_{part}" for part in Pay.model_fields] if name == "pay" else [name])
    if column != "archived"
]


def register(commands: Commands) -> None:
    parser = add_command(
        commands,
        "export",
        export,
        "Write all vacancies of a search to a CSV or JSON Lines file",
        "hh export python --area Москва -o python.csv",
        'hh export --role "аналитик" --days 7 --with-pay -o analysts.jsonl',
    )
    parser.add_argument("query", nargs="?", help="words to look for")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="a .csv or .jsonl file")
    parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")
    parser.add_argument("--area", action="append", help="city, region or country, by name or id; may repeat")
    parser.add_argument("--role", help="professional role, by Russian name or id")
    parser.add_argument("--experience", choices=list(EXPERIENCE), help="in years")
    parser.add_argument("--work-format", choices=get_args(WorkFormat))
    parser.add_argument("--employer", help="an employer's id or link")
    parser.add_argument("--days", type=int, metavar="N", help="published in the last N days")
    parser.add_argument("--title-only", action="store_true", help="look for the words in titles only")
    parser.add_argument("--with-pay", action="store_true", help="only vacancies that state pay")


async def export(args: argparse.Namespace, runtime: Runtime) -> int:
    target = _checked(args.output.expanduser(), args.overwrite)
    sweep = await _sweep_of(args, runtime)
    partial = _unused(target)
    with patient_caller("Searching") as caller, _writer(partial) as write:
        written, failure = await _copy(sweep, write, runtime.begin(caller))
    if failure:
        if written:
            say(f"Stopped after {written} of {sweep.total} vacancies, which are kept in {partial}", "yellow")
        else:
            partial.unlink()
        raise failure
    if sweep.unreachable or written < sweep.total * (1 - USUAL_CHURN) - 1:
        say(f"hh.ru gave only {written} of the {sweep.total} vacancies that it counts; they are in {partial}", "yellow")
        say("Export narrower searches, such as one for each --area or --experience.")
        return 1
    try:
        partial.replace(target)
    except OSError as error:
        say(f"Cannot replace {target} ({error.strerror}); is it open? All {written} vacancies are in {partial}", "red")
        return 1
    say(f"Wrote {written} vacancies to {target} (hh.ru counted {sweep.total}).")
    return 0


async def _sweep_of(args: argparse.Namespace, runtime: Runtime) -> Sweep:
    rules = Inputs([inspect.signature(vacancy_search).parameters[name] for name in FILTERS])
    async with step(runtime) as fetch:
        search = await compose(fetch, **rules.validate({name: getattr(args, name) for name in FILTERS}))
    for name in ("area", "role"):
        if meant := search.understood.get(name):
            say(f"{name}: {'; '.join(meant) if isinstance(meant, list) else meant}")

    async def read(parameters: Mapping[str, Any], number: int) -> Page[Posting]:
        async with step(runtime) as fetch:
            return await read_page(await Client.open(fetch), "/vacancies", parameters, posting_of, number=number)

    return Sweep(read, search.parameters | {"label": "with_salary" if args.with_pay else None})


async def _copy(sweep: Sweep, write: Callable[[Posting], object], call: Call) -> tuple[int, BaseException | None]:
    """A failure, or Ctrl-C, is returned rather than raised, so that the file is closed with the rows so far."""
    written = 0
    try:
        async for posting in sweep.postings():
            write(posting)
            written += 1
            call.report("Exporting", written, max(written, sweep.total))
    except (RynokError, asyncio.CancelledError) as failure:
        return written, failure
    return written, None


def _checked(target: Path, overwrite: bool) -> Path:
    if target.suffix.lower() not in SUFFIXES:
        raise bad_request("--output", "the name must end in .csv or .jsonl")
    if target.is_dir() or not target.parent.is_dir():
        raise bad_request("--output", "expected a file in a folder that exists")
    if target.exists() and not overwrite:
        raise bad_request("--output", f"{target} exists; choose another name, or add --overwrite")
    return target


def _unused(target: Path) -> Path:
    """Where rows go until the export is known to be whole. An earlier partial file is left alone."""
    number, partial = 1, target.with_stem(f"{target.stem}.partial")
    while partial.exists():
        number += 1
        partial = target.with_stem(f"{target.stem}.partial-{number}")
    return partial


@contextmanager
def _writer(path: Path) -> Iterator[Callable[[Posting], object]]:
    if path.suffix.lower() == ".csv":
        with OutputFile(path, overwrite=True).csv(COLUMNS) as write:
            yield lambda posting: write(_cells(posting))
    else:
        with OutputFile(path, overwrite=True).text() as file:
            yield lambda posting: file.write(posting.as_json() + "\n")


def _cells(posting: Posting) -> list[object]:
    values = posting.as_dict()
    values |= {f"pay_{part}": value for part, value in values.get("pay", {}).items()}
    if experience := values.get("experience"):
        values["experience"] = (
            f"{experience} years" if experience[0].isdigit() else experience
        )  # 1-3 is a date to Excel
    return [", ".join(value) if isinstance(value := values.get(column), list) else value for column in COLUMNS]
