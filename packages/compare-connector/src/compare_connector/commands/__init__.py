"""The comparison's subcommands of `marketplace-mcp`."""

from compare_connector.commands import compare
from mcp_core.terminal import Commands


def register(commands: Commands) -> None:
    compare.register(commands)
