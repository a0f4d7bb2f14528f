"""Commands that must run even when a setting is bad or a connector is broken, and so get no Runtime."""

import argparse
from collections.abc import Awaitable, Callable
from typing import cast

from mcp_core.cli.terminal import Command, Commands, add_command


def add_standalone(
    commands: Commands,
    name: str,
    run: Callable[[argparse.Namespace], Awaitable[int] | int],
    summary: str,
    *examples: str,
) -> argparse.ArgumentParser:
    parser = add_command(commands, name, cast(Command, run), summary, *examples)
    parser.set_defaults(standalone=True)
    return parser
