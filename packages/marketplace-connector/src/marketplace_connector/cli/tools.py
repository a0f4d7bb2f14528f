"""`call`, `tools` and `resume`: the server's workings, from a terminal."""

import argparse

from rich.table import Table

from marketplace_connector.cli.call_arguments import read_arguments
from marketplace_connector.tools import end_pauses
from marketplace_connector.unified import listed_tools
from mcp_core.cli.terminal import Commands, add_command, console, patient_caller, plain, write_json
from mcp_core.notices import described, phrase
from mcp_core.runtime import Runtime


def register(commands: Commands) -> None:
    examples = (
        'call wb_search "query=электрический чайник" limit=5',
        """call wb_search '{"query": "чайник", "limit": 5}'""",
        'call compare_offers "@arguments.json"',
    )
    parser = add_command(commands, "call", call, phrase("Run a tool and print its JSON result or error."), *examples)
    parser.add_argument("tool")
    about = phrase("NAME=VALUE, a JSON object, @FILE that holds one, or - to read one from stdin")
    parser.add_argument("arguments", nargs="*", metavar=phrase("ARGUMENT"), help=about)
    parser.set_defaults(json=True)

    summary = phrase("List the server's tools.")
    parser = add_command(commands, "tools", tools, summary, "tools", "--compact tools --json")
    parser.add_argument("--json", action="store_true", help=phrase("with their input schemas"))

    summary = phrase("End the pause after a refusal, once its cause is gone. A site's rate limit still holds.")
    parser = add_command(commands, "resume", resume, summary, "resume ozon")
    parser.add_argument("source", nargs="?", help=phrase("all of them by default"))


async def call(args: argparse.Namespace, runtime: Runtime) -> int:
    arguments = read_arguments(args.arguments)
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
        table.add_row(tool.name, plain(described(tool.summary)))
    console().print(table)
    return 0


async def resume(args: argparse.Namespace, runtime: Runtime) -> int:
    resumed = [source.title for source in await end_pauses(runtime, [args.source or ""], "source")]
    console().print(phrase("Resumed: {sources}.", sources=resumed) if resumed else phrase("No pause to end."))
    return 0
