"""The comparison's subcommands of `marketplace-mcp`."""

from compare_connector.commands import basket, compare, history, models, watch
from mcp_core.cli.terminal import Commands


def register(commands: Commands) -> None:
    for module in (compare, models, basket, history, watch):
        module.register(commands)
