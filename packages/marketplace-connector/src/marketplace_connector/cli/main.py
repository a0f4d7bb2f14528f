"""Parses a command line, runs its command, and turns ordinary failures into one clear message."""

import argparse
import asyncio
import io
import sys
from collections.abc import Sequence
from importlib.metadata import entry_points

from marketplace_connector import add_server_options
from marketplace_connector.cli import browser, clients, doctor, shopping, tools
from marketplace_connector.install.errors import InstallError
from marketplace_connector.unified import unified_runtime
from mcp_core import RynokError
from mcp_core.cli.terminal import console, plain, write_json
from mcp_core.demo import examples
from mcp_core.errors import SettingsError, Unavailable
from mcp_core.logs import log, log_to_stderr
from mcp_core.redaction import redact

EXAMPLES = """examples:
  marketplace-mcp compare --demo "iphone 16 128"    try it on sample data
  marketplace-mcp compare "rtx 5070"                where is it cheapest?
  marketplace-mcp install                           add Rynok to your AI clients
  marketplace-mcp doctor                            check that everything works

With no command, marketplace-mcp serves MCP on stdio. Each command has its own --help."""


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="marketplace-mcp",
        description="Russian marketplaces, hh.ru and the open web, for an AI assistant or a terminal.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add_server_options(parser)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for point in sorted(entry_points(group="rynok.commands"), key=lambda point: point.name):
        try:
            point.load()(commands)
        except Exception as error:
            log.warning("The commands of %s failed to load: %s", point.name, error)
    for module in (shopping, clients, doctor, browser, tools):
        module.register(commands)
    return parser


def run_command(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # a Windows pipe's code page has no ₽
    log_to_stderr("warning")
    args = build_parser().parse_args(arguments)
    try:
        return asyncio.run(_run(args))
    except RynokError as error:
        if getattr(args, "json", False):
            write_json(error.as_dict())
        else:
            _complain(error.message, error.next_step)
    except BrokenPipeError:
        pass
    except (InstallError, SettingsError, Unavailable, OSError) as error:
        _complain(redact(str(error)))
    except KeyboardInterrupt:
        return 130
    return 1


async def _run(args: argparse.Namespace) -> int:
    if getattr(args, "standalone", False):
        return int(await args.run(args))
    async with unified_runtime(args.sources, demo=args.demo_server or getattr(args, "demo", False)) as runtime:
        code = int(await args.run(args, runtime))
    if runtime.demo and not getattr(args, "json", False):
        console().print(plain(f"The demo has: {'; '.join(examples())}.", "dim"))
    return code


def _complain(problem: str, next_step: str | None = None) -> None:
    screen = console(stderr=True)
    screen.print(plain(problem, "red"), soft_wrap=True)
    if next_step:
        screen.print(plain(next_step), soft_wrap=True)
