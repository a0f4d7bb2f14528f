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

from marketplace_connector.cli.standalone import add_standalone, source_names
from marketplace_connector.doctor.checkup import Checkup
from marketplace_connector.doctor.findings import EXIT_CODES, Finding, State, Verdict, verdict
from marketplace_connector.doctor.report import build_report
from marketplace_connector.install.clients import Machine
from mcp_core import bad_request
from mcp_core.cli.terminal import Commands, console, plain, write_json

COLOURS: dict[State, str] = {
    "checking": "cyan",
    "ok": "green",
    "not_set_up": "dim",
    "inconclusive": "yellow",
    "broken": "red",
    "drift": "red",
}
CONCLUSIONS: dict[Verdict, str] = {
    "healthy": "Healthy.",
    "drift": "Drift: a site has changed, and Rynok needs mending.",
    "inconclusive": "Inconclusive: some checks got no answer. A site's refusal says nothing about its parser.",
    "broken": "Broken: something on this computer needs the step shown above.",
}


def register(commands: Commands) -> None:
    summary = "Check the installation, settings, Chrome, AI clients and every source."
    examples = "doctor", "doctor --offline", "doctor ozon --report rynok-report.json"
    parser = add_standalone(commands, "doctor", doctor, summary, *examples)
    parser.epilog = f"{parser.epilog}\n\nexit codes: {', '.join(f'{code} {name}' for name, code in EXIT_CODES.items())}"
    parser.add_argument("names", nargs="*", metavar="SOURCE", help="all of them by default")
    parser.add_argument("--offline", action="store_true", help="ask no site")
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")
    parser.add_argument(
        "--report", type=Path, metavar="FILE", help="write a file for maintainers, with nothing personal"
    )


async def doctor(args: argparse.Namespace) -> int:
    if args.demo_server:
        raise bad_request("--demo", "doctor checks the real sites; to ask none, pass --offline")
    if args.report and (args.report.is_dir() or not args.report.parent.is_dir()):
        raise bad_request("--report", "name a file in a folder that exists")
    checkup, screen = Checkup(source_names(*args.names, args.sources), Machine.here()), console()
    live = Live(get_renderable=lambda: table(checkup.findings, brief=True), console=screen, transient=True)
    with live if screen.is_terminal and not args.json else nullcontext():
        findings = await checkup.run(offline=args.offline)
    status = verdict(findings)
    if args.json:
        write_json({"status": status, "checks": [finding.as_dict() for finding in findings]})
    else:
        screen.print(table(findings))
        screen.print(plain(CONCLUSIONS[status] + (" No site was asked." if args.offline else ""), "bold"))
    if args.report:
        report = json.dumps(build_report(findings, checkup.sources), ensure_ascii=False, indent=2)
        args.report.write_text(report + "\n", encoding="utf-8")
        console(stderr=True).print(plain(f"Wrote {args.report}. Look through it before you send it."), soft_wrap=True)
    return EXIT_CODES[status]


def table(findings: Sequence[Finding], *, brief: bool = False) -> Table:
    """`brief` keeps each row to one line, so that the live table fits the screen."""
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, expand=brief)
    grid.add_column("Check", no_wrap=True)
    grid.add_column("State", no_wrap=True, min_width=len("inconclusive"))
    grid.add_column("Detail", no_wrap=brief, overflow="ellipsis" if brief else "fold", ratio=1)
    for finding in findings:
        lines = [plain(finding.detail)]
        if finding.next_step and not brief:
            lines.append(plain(f"Next: {finding.next_step}", "bold"))
        state = plain(finding.state.replace("_", " "), COLOURS[finding.state])
        grid.add_row(plain(finding.name), state, Text("\n").join(lines))
    return grid
