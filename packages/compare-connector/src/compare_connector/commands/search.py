"""What `compare` and `models` share: a query in words, then a table or JSON, and perhaps a page."""

import argparse
from collections.abc import Callable
from typing import TypeVar

from rich.console import Console

from compare_connector.choice.results import Choice
from compare_connector.commands.options import page_file, write_page
from compare_connector.commands.table import Titles
from compare_connector.comparison.results import Comparison
from mcp_core.cli.options import inputs_of
from mcp_core.cli.terminal import console, patient_caller, write_json
from mcp_core.notices import phrase
from mcp_core.runtime import Runtime

R = TypeVar("R", Comparison, Choice)


async def run_search(
    tool: str, show: Callable[[Console, R, Titles], None], args: argparse.Namespace, runtime: Runtime
) -> int:
    """Fails when nothing is named and a shop was not heard out, since "nothing fits" is then not known."""
    page, arguments = page_file(args), inputs_of(args) | {"query": " ".join(args.query)}
    with patient_caller(phrase("Comparing")) as caller:
        result: R = await runtime.call(runtime.operation(tool), arguments, caller)
    if args.json:
        write_json(result.as_dict())
    else:
        show(console(), result, Titles(runtime))
    failed = bool(result.why_none) and not result.complete
    if page and not (failed and page.path.exists()):
        write_page(page, runtime, result)
    return int(failed)
