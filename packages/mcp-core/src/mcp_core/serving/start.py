"""From a command line to a running server."""

import argparse
import asyncio
import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pydantic import BaseModel

from mcp_core.catalogues import translate_argparse
from mcp_core.errors import StartError
from mcp_core.logs import log_to_stderr
from mcp_core.notices import phrase
from mcp_core.runtime import Runtime
from mcp_core.runtime.registry import Connector, discover, load
from mcp_core.runtime.selfcheck import selfcheck_operation
from mcp_core.serving.offering import Offering
from mcp_core.version import VERSION

OBJECTS_BETWEEN_COLLECTIONS = 20_000  # the usual 700 would walk one parsed page a dozen times


def single_offering(connector: Connector, *, with_shops: bool = False) -> Offering:
    source = load(connector)
    if with_shops:
        others = discover(lambda name: name != source.name)
        needed = (other for other in others.sources if other.shop or other.name in source.uses)
        runtime = Runtime([source, *needed], dropped=others.dropped)
    else:
        runtime = Runtime([source])
    checks = [selfcheck_operation(source)] if any(operation.probe for operation in source.operations) else []
    return Offering(f"rynok-{source.name}", runtime, [*source.operations, *checks])


def serve(connector: Connector, *, with_shops: bool = False) -> None:
    """The whole of a `<source>-mcp` script. `with_shops` lets its operations invoke the installed marketplaces."""
    translate_argparse()
    parser = argparse.ArgumentParser(description=phrase("A Rynok MCP server. With no arguments it serves on stdio."))
    add_transport_options(parser)
    run_server(lambda: single_offering(connector, with_shops=with_shops), parser.parse_args().transport)


def add_transport_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--version", action="version", version=f"Rynok {VERSION}", help=phrase("show the version and exit")
    )
    parser.add_argument(
        "--transport", choices=["stdio", "http"], default="stdio", help=phrase("http serves /mcp on MCP_HOST:MCP_PORT")
    )


def run_server(offer: Callable[[], Offering], transport: str) -> None:
    gc.disable()  # start-up only allocates, so collecting during it is a tenth of its time wasted
    log_to_stderr("info")
    try:
        offering = offer()
        log_to_stderr(offering.runtime.settings.log_level)
        with _models_built_on_first_use():
            if transport == "http":
                from mcp_core.serving.http import serve_http as run
            else:
                from mcp_core.serving.stdio import serve_stdio as run
        gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()
        asyncio.run(run(offering))
    except StartError as error:
        sys.exit(phrase("Cannot start. {cause}", cause=error.message))
    except KeyboardInterrupt:
        sys.exit(130)


@contextmanager
def _models_built_on_first_use() -> Iterator[None]:
    """The SDK defines hundreds of pydantic models, of which a server uses a few dozen."""
    BaseModel.model_config["defer_build"] = True
    try:
        yield
    finally:
        del BaseModel.model_config["defer_build"]
