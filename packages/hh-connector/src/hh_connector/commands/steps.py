"""What a command needs in order to ask hh.ru outside a tool."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from mcp_core import Fetch, notice
from mcp_core.cli.terminal import console, plain
from mcp_core.errors import Unavailable
from mcp_core.runtime import Runtime
from mcp_core.runtime.call import Caller
from mcp_core.source import Source

TIME_FOR_A_STEP = 150  # enough to wait out a minute's rate limit twice


def hh_of(runtime: Runtime) -> Source:
    if "hh" not in runtime.sources:
        why = runtime.dropped.get("hh", notice("hh.not_in_demo", "The demo has no hh.ru."))
        raise Unavailable(notice("hh.not_mounted", "hh is not mounted.").then(why))
    return runtime.sources["hh"]


@asynccontextmanager
async def step(runtime: Runtime, caller: Caller | None = None) -> AsyncIterator[Fetch]:
    """A command may run for an hour, so the deadline is on each of its steps."""
    source = hh_of(runtime)
    seconds = max(TIME_FOR_A_STEP, runtime.settings_of(source).timeout)
    async with runtime.begin(caller).deadline(seconds, source.title) as call:
        yield Fetch(source, call)


def say(line: str, style: str = "") -> None:
    console().print(plain(line, style), soft_wrap=True)
