"""Identical calls at the same time share one run."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any

from mcp_core.models import Result
from mcp_core.runtime.call import Call


class SharedCalls:
    def __init__(self) -> None:
        self._running: dict[Hashable, tuple[Call, asyncio.Task[Result]]] = {}

    async def join(self, key: Hashable, call: Call, run: Callable[[Call], Coroutine[Any, Any, Result]]) -> Result:
        """A caller that is cancelled leaves the others running; the last one to leave stops the run."""
        if key not in self._running:
            shared = call.child(parents=[])
            self._running[key] = shared, asyncio.create_task(run(shared))
        shared, task = entry = self._running[key]
        try:
            with shared.serving(call):
                await asyncio.wait([task])
            return task.result()
        finally:
            if (task.done() or not shared.parents) and self._running.get(key) is entry:
                del self._running[key]
                task.cancel()
            del task, entry  # a failure's traceback holds this frame, and the task holds the failure
