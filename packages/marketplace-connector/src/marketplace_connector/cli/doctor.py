"""`doctor`."""

import argparse
import json
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from rich import box
from rich.live import Live
from rich.table import Table
from rich.text import Text

from marketplace_connector.cli.standalone import add_standalone
from marketplace_connector.doctor.checkup import Checkup
from marketplace_connector.doctor.findings import EXIT_CODES, Finding, State, Verdict, verdict
from marketplace_connector.doctor.report import build_report
from marketplace_connector.install.clients import Machine
from mcp_core import Notice, bad_request, notice
from mcp_core.cli.files import OutputFile, add_overwrite_option
from mcp_core.cli.terminal import Commands, console, plain, write_json
from mcp_core.notices import Reader, phrase
from mcp_core.runtime.registry import source_names

STATES: dict[State, tuple[Notice, str]] = {  # the label and its colour
    "checking": (notice("doctor.state.checking", "checking"), "cyan"),
    "ok": (notice("doctor.state.ok", "ok"), "green"),
    "not_set_up": (notice("doctor.state.not_set_up", "not set up"), "dim"),
    "inconclusive": (notice("doctor.state.inconclusive", "inconclusive"), "yellow"),
    "broken": (notice("doctor.state.broken", "broken"), "red"),
    "drift": (notice("doctor.state.drift", "drift"), "red"),
    "bug": (notice("doctor.state.bug", "our bug"), "red"),
}
CONCLUSIONS: dict[Verdict, Notice] = {
    "healthy": notice("doctor.healthy", "Healthy."),
    "drift": notice("doctor.drift", "Drift: a site has changed, and Rynok needs mending."),
    "bug": notice("doctor.bug", "Bug: the fault is in Rynok itself, which needs mending."),
    "inconclusive": notice(
        "doctor.inconclusive",
        "Inconclusive: some checks got no answer. A site's refusal says nothing about its parser.",
    ),
    "broken": notice("doctor.broken", "Broken: something on this computer needs the step shown above."),
}
ROWS = {  # a finding's name stays English in JSON
    "State folder": notice("doctor.row.state_folder", "State folder"),
    "Settings": notice("doctor.row.settings", "Settings"),
    "Route": notice("doctor.row.route", "Route"),
    "Schedule": notice("doctor.row.schedule", "Schedule"),
    "Sources": notice("doctor.row.sources", "Sources"),
}
OFFLINE = notice("doctor.offline", "No site was asked, so no source or credential was checked.")


def register(commands: Commands) -> None:
    summary = phrase("Check the installation, settings, Chrome, AI clients and every source.")
    examples = "doctor", "doctor --offline", "doctor ozon --report rynok-report.json"
    parser = add_standalone(commands, "doctor", doctor, summary, *examples)
    codes = phrase("exit codes: {codes}", codes=[f"{code} {name}" for name, code in EXIT_CODES.items()])
    parser.epilog = f"{parser.epilog}\n\n{codes}"
    parser.add_argument("names", nargs="*", metavar=phrase("SOURCE"), help=phrase("all of them by default"))
    parser.add_argument("--offline", action="store_true", help=phrase("ask no site"))
    parser.add_argument("--json", action="store_true", help=phrase("print the findings as JSON"))
    parser.add_argument(
        "--report",
        type=Path,
        metavar=phrase("FILE"),
        help=phrase("write a file for maintainers, with nothing personal"),
    )
    add_overwrite_option(parser)


async def doctor(args: argparse.Namespace) -> int:
    if args.demo_server:
        raise bad_request("--demo", notice("doctor.demo", "Doctor checks the real sites. To ask none, pass --offline."))
    report = args.report and OutputFile(args.report, overwrite=args.overwrite)
    checkup, screen = Checkup(source_names([*args.names, args.sources or ""], "sources"), Machine.here()), console()
    live = Live(get_renderable=lambda: table(checkup.findings, brief=True), console=screen, transient=True)
    with live if screen.is_terminal and not args.json else nullcontext():
        findings = await checkup.run(offline=args.offline)
    status = verdict(findings)
    if args.json:
        write_json({"status": status, "checks": [finding.as_dict(Reader.MAINTAINER) for finding in findings]})
    else:
        screen.print(table(findings))
        screen.print(plain(CONCLUSIONS[status].then(OFFLINE if args.offline else None), "bold"))
    if report:
        with report.text() as file:
            print(json.dumps(build_report(findings, checkup.sources), ensure_ascii=False, indent=2), file=file)
        wrote = phrase("Wrote {path}. Look through it before you send it.", path=report.path)
        console(stderr=True).print(plain(wrote), soft_wrap=True)
    return EXIT_CODES[status]


def table(findings: Sequence[Finding], *, brief: bool = False) -> Table:
    """`brief` keeps each row to one line, so that the live table fits the screen."""
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, expand=brief)
    grid.add_column(phrase("Check"), no_wrap=True)
    grid.add_column(phrase("State"), no_wrap=True, min_width=len(plain(STATES["inconclusive"][0])))
    grid.add_column(phrase("Detail"), no_wrap=brief, overflow="ellipsis" if brief else "fold", ratio=1)
    for finding in findings:
        lines = [plain(finding.detail and finding.detail.words(Reader.MAINTAINER))]
        if not brief:
            lines += [plain(phrase("Remark: {remark}", remark=remark), "yellow") for remark in finding.remarks]
            if finding.next_step:
                lines.append(plain(phrase("Next: {step}", step=finding.next_step), "bold"))
        grid.add_row(plain(ROWS.get(finding.name, finding.name)), plain(*STATES[finding.state]), Text("\n").join(lines))
    return grid
