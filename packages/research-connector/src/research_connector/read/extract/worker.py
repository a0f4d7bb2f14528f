"""Runs an extraction in a worker. What goes in and comes out is pickled, as notices and enums can be."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

from mcp_core import Call, notice
from mcp_core.state.workers import WorkerDied, pool
from research_connector.failures import unread

T = TypeVar("T")

LONGEST_EXTRACTION = 20


async def extract(call: Call, function: Callable[..., T], *arguments: Any) -> T:
    """The function's module names its heavy imports in LIBRARIES, which are loaded before the clock starts."""
    libraries = (function.__module__, *getattr(sys.modules[function.__module__], "LIBRARIES", ()))
    try:
        return await call.runtime.service(pool).run(function, *arguments, seconds=LONGEST_EXTRACTION, imports=libraries)
    except TimeoutError:
        problem = notice("research.slow", "Extracting the text took over {seconds} s.", seconds=LONGEST_EXTRACTION)
    except WorkerDied:
        problem = notice("research.crashed", "Extracting the text crashed its process.")
    raise unread(problem)
