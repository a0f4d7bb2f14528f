"""Judging takes CPU time, so it runs beside the event loop, which stays free to answer."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from mcp_core import Call
from mcp_core.transport.fair_lock import Wait

T = TypeVar("T")

_THREAD = ThreadPoolExecutor(1, "judge")  # more would only share the interpreter, and each would hold memory


async def on_judge_thread(call: Call, work: Callable[[], T]) -> T:
    with call.waiting(Wait.QUEUE):
        return await asyncio.get_running_loop().run_in_executor(_THREAD, work)
