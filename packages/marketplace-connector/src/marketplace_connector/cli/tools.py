"""`call`, `tools` and `resume`: the server's workings, from a terminal."""

import argparse
import json
import sys

from rich.table import Table

from marketplace_connector.unified import listed_tools
from mcp_core import bad_request
from mcp_core.cli.terminal import Commands, add_command, console, patient_caller, write_json
from mcp_core.runtime import Runtime


def register(commands: Commands) -> None:
    examples = """call wb_search '{"query": "чайник", "limit": 5}'""", "call wb_card - < arguments.json"
    parser = add_command(commands, "call", call, "Run a tool and print its JSON result or error.", *examples)
    parser.add_argument("tool")
    parser.add_argument("arguments", nargs="?", default="{}", metavar="JSON", help="an object, or - to read stdin")
    parser.set_defaults(json=True)

    parser = add_command(commands, "tools", tools, "List the server's tools.", "tools", "--compact tools --json")
    parser.add_argument("--json", action="store_true", help="with their input schemas")

    summary = "End the pause after a refusal, once its cause is gone. A site's rate limit still holds."
    parser = add_command(commands, "resume", resume, summary, "resume ozon")
    parser.add_argument("source", nargs="?", help="all of them by default")


async def call(args: argparse.Namespace, runtime: Runtime) -> int:
    try:
        arguments = json.loads(sys.stdin.buffer.read() if args.arguments == "-" else args.arguments)
    except (ValueError, RecursionError) as error:
        raise bad_request("JSON", f"{error}. If your shell eats the quotes, pipe it in and pass -") from None
    if not isinstance(arguments, dict):
        raise bad_request("JSON", "must be an object")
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
    if args.source and args.source not in runtime.sources:
        raise bad_request("source", f"choose among {', '.join(runtime.sources)}")
    chosen = [source for name, source in runtime.sources.items() if args.source in (None, name)]
    resumed = [source.title for source in chosen if await runtime.pacer.resume(source)]
    console().print(f"Resumed: {', '.join(resumed)}." if resumed else "No pause to end.")
    return 0
