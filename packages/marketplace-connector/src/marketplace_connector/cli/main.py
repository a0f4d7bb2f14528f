"""Parses a command line, runs its command, and turns ordinary failures into one clear message."""

import argparse
import asyncio
import inspect
import io
import sys
from collections.abc import Sequence

from marketplace_connector.cli import browser, doctor, install, products, setup, tools
from marketplace_connector.install.errors import InstallError
from marketplace_connector.install.installer import lasting_program
from marketplace_connector.unified import add_server_options, unified_runtime
from mcp_core import Notice, RynokError
from mcp_core.cli.terminal import console, plain, write_json
from mcp_core.demo import examples
from mcp_core.errors import StartError
from mcp_core.logs import log, log_to_stderr
from mcp_core.notices import phrase
from mcp_core.plugins import entry_points
from mcp_core.redaction import redact
from mcp_core.system_errors import system_error


def _epilog() -> str:
    commands = {
        'compare --demo "iphone 16 128"': phrase("try it on sample data"),
        'compare "rtx 5070"': phrase("where is it cheapest?"),
        'models "наушники до 5000"': phrase("which model is best?"),
        "report niche --demo": phrase("a seller's report as an Excel workbook"),
        "setup": phrase("set Rynok up and add it to your AI clients"),
        "doctor": phrase("check that everything works"),
    }
    lines = [f"  marketplace-mcp {command:<34}{purpose}" for command, purpose in commands.items()]
    note = phrase("With no command, marketplace-mcp serves MCP on stdio. Each command has its own --help.")
    return "\n".join([phrase("examples:"), *lines, "", note])


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="marketplace-mcp",
        description=phrase("Russian marketplaces, hh.ru and the open web, for an AI assistant or a terminal."),
        epilog=_epilog(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add_server_options(parser)
    parser.set_defaults(lasting_program=lasting_program)  # for a connector's command that leaves a job behind
    commands = parser.add_subparsers(title=phrase("commands"), metavar=phrase("COMMAND"), required=True)
    for point in sorted(entry_points("rynok.commands"), key=lambda point: point.name):
        try:
            point.load()(commands)
        except Exception as error:
            log.warning("The commands of %s failed to load: %s", point.name, error)
    for module in (products, setup, install, doctor, browser, tools):
        module.register(commands)
    return parser


def run_command(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # a Windows pipe's code page has no ₽
    log_to_stderr("warning")
    args = build_parser().parse_args(arguments)
    try:
        # An event loop would hold back Ctrl+C from a command that waits for the keyboard.
        return asyncio.run(_run(args)) if inspect.iscoroutinefunction(args.run) else int(args.run(args))
    except RynokError as error:
        if getattr(args, "json", False):
            write_json(error.as_dict())
        else:
            _complain(error.message, error.next_step)
    except BrokenPipeError:
        pass
    except (InstallError, StartError) as error:
        _complain(error.message.cleaned(redact))
    except OSError as error:
        problem = system_error(error)
        _complain((problem.about(str(error.filename)) if error.filename else problem).cleaned(redact))
    except KeyboardInterrupt:
        return 130
    return 1


async def _run(args: argparse.Namespace) -> int:
    if getattr(args, "standalone", False):
        return int(await args.run(args))
    async with unified_runtime(args.sources, demo=args.demo_server or getattr(args, "demo", False)) as runtime:
        code = int(await args.run(args, runtime))
    if runtime.demo and not getattr(args, "json", False):
        console().print(plain(phrase("The demo has: {goods}.", goods="; ".join(examples())), "dim"))
    return code


def _complain(problem: Notice | str, next_step: Notice | None = None) -> None:
    screen = console(stderr=True)
    screen.print(plain(problem, "red"), soft_wrap=True)
    if next_step:
        screen.print(plain(next_step), soft_wrap=True)
