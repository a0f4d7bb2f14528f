"""`call`, `tools` and `resume`: the server's workings, from a terminal."""

import argparse
import json
import sys

from rich.table import Table

from marketplace_connector.tools import SOURCE
from marketplace_connector.unified import listed_tools
from mcp_core import bad_request, notice
from mcp_core.cli.terminal import Commands, add_command, console, patient_caller, write_json
from mcp_core.notices import phrase
from mcp_core.runtime import Runtime
from mcp_core.runtime.registry import source_names


def register(commands: Commands) -> None:
    examples = """call wb_search '{"query": "чайник", "limit": 5}'""", "call wb_card - < arguments.json"
    parser = add_command(commands, "call", call, phrase("Run a tool and print its JSON result or error."), *examples)
    parser.add_argument("tool")
    parser.add_argument(
        "arguments", nargs="?", default="{}", metavar="JSON", help=phrase("an object, or - to read stdin")
    )
    parser.set_defaults(json=True)

    summary = phrase("List the server's tools.")
    parser = add_command(commands, "tools", tools, summary, "tools", "--compact tools --json")
    parser.add_argument("--json", action="store_true", help=phrase("with their input schemas"))

    summary = phrase("End the pause after a refusal, once its cause is gone. A site's rate limit still holds.")
    parser = add_command(commands, "resume", resume, summary, "resume ozon")
    parser.add_argument("source", nargs="?", help=phrase("all of them by default"))


async def call(args: argparse.Namespace, runtime: Runtime) -> int:
    try:
        arguments = json.loads(sys.stdin.buffer.read() if args.arguments == "-" else args.arguments)
    except (ValueError, RecursionError) as error:
        problem = notice("call.bad_json", "It cannot be parsed: {cause}.", cause=error)
        step = notice("call.next.stdin", "If your shell eats the quotes, pipe the JSON in and pass - in its place.")
        raise bad_request("JSON", problem, step) from None
    if not isinstance(arguments, dict):
        raise bad_request("JSON", notice("call.not_object", "It must be an object."))
    with patient_caller(args.tool) as caller:
        result = await runtime.call(runtime.operation(args.tool), arguments, caller)
    write_json(result.as_dict())
    return 0


async def tools(args: argparse.Namespace, runtime: Runtime) -> int:
    listed = listed_tools(runtime, compact=args.compact)
    if args.json:
        write_json([{"name": t.name, "description": t.description, "inputSchema": t.inputs.schema} for t in listed])
        return 0
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    for tool in listed:
        table.add_row(tool.name, tool.description.split(". ")[0].rstrip("."))
    console().print(table)
    return 0


async def resume(args: argparse.Namespace, runtime: Runtime) -> int:
    sources = {name: source for name, source in runtime.sources.items() if source is not SOURCE}
    names = source_names([args.source or ""], "source", sources.values()) or sources
    resumed = [sources[name].title for name in names if await runtime.pacer.resume(sources[name])]
    console().print(phrase("Resumed: {sources}.", sources=resumed) if resumed else phrase("No pause to end."))
    return 0
