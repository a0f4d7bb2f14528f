"""`marketplace-mcp hh …`"""

from hh_connector.commands import account, export
from mcp_core.cli.terminal import Commands
from mcp_core.notices import phrase


def register(commands: Commands) -> None:
    summary = phrase("Log in to hh.ru, or export its vacancies")
    parser = commands.add_parser("hh", help=summary, description=summary)
    subcommands = parser.add_subparsers(title=phrase("commands"), metavar=phrase("COMMAND"), required=True)
    account.register(subcommands)
    export.register(subcommands)
