"""The unified server and the command line."""

import argparse
import sys

from marketplace_connector.unified import unified_offering
from mcp_core.serving import add_transport_options, run_server


def add_server_options(parser: argparse.ArgumentParser) -> None:
    add_transport_options(parser)
    parser.add_argument("--sources", metavar="NAMES", help="mount only these, such as wb,ozon (RYNOK_SOURCES)")
    parser.add_argument("--compact", action="store_true", help="offer at most 12 tools, for clients with a tool cap")
    parser.add_argument("--demo", dest="demo_server", action="store_true", help="answer from a fictional catalogue")


def main() -> None:
    """With no command this is the server, which must not pay for importing the commands."""
    parser = argparse.ArgumentParser(prog="marketplace-mcp", add_help=False, allow_abbrev=False)
    add_server_options(parser)
    options, rest = parser.parse_known_args()
    if rest:
        from marketplace_connector.cli.main import run_command

        sys.exit(run_command(sys.argv[1:]))
    run_server(
        lambda: unified_offering(options.sources, compact=options.compact, demo=options.demo_server), options.transport
    )
