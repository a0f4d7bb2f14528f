"""Commands that must run even when a setting is bad or a connector is broken, and so get no Runtime."""

import argparse
from collections.abc import Awaitable, Callable
from typing import cast

from mcp_core import bad_request
from mcp_core.cli.terminal import Command, Commands, add_command
from mcp_core.runtime.registry import installed_names


def add_standalone(
    commands: Commands, name: str, run: Callable[[argparse.Namespace], Awaitable[int]], summary: str, *examples: str
) -> argparse.ArgumentParser:
    parser = add_command(commands, name, cast(Command, run), summary, *examples)
    parser.set_defaults(standalone=True)
    return parser


def source_names(*lists: str | None) -> tuple[str, ...]:
    """The installed sources that comma-separated lists name."""
    names = [name.strip().lower() for names in lists for name in (names or "").split(",") if name.strip()]
    if unknown := [name for name in names if name not in installed_names()]:
        raise bad_request("sources", f"no {', '.join(unknown)} among {', '.join(installed_names())}")
    return tuple(dict.fromkeys(names))
