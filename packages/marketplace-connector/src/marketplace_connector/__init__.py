"""The unified server and the command line."""

import argparse
import sys

from marketplace_connector.unified import add_server_options, unified_offering
from mcp_core.catalogues import translate_argparse
from mcp_core.serving import run_server


def main() -> None:
    """With no command this is the server, which must not pay for importing the commands."""
    translate_argparse()
    parser = argparse.ArgumentParser(prog="marketplace-mcp", add_help=False, allow_abbrev=False)
    add_server_options(parser)
    options, rest = parser.parse_known_args()
    if rest:
        from marketplace_connector.cli.main import run_command

        sys.exit(run_command(sys.argv[1:]))
    run_server(
        lambda: unified_offering(options.sources, compact=options.compact, demo=options.demo_server), options.transport
    )
