"""A time limit that can stand still."""

import asyncio
import math
from collections.abc import Callable


class Countdown:
    """Rings once, when it has run for `seconds`. It starts out standing still."""

    def __init__(self, seconds: float, ring: Callable[[], None]) -> None:
        self._left = seconds
        self._ring: Callable[[], None] | None = ring
        self._alarm: asyncio.TimerHandle | None = None

    @property
    def left(self) -> float:
        return self._alarm.when() - asyncio.get_running_loop().time() if self._alarm else self._left

    def run(self, running: bool) -> None:
        if self._alarm and not running:
            self._left = self.left
            self._alarm.cancel()
            self._alarm = None
        elif running and self._ring and not self._alarm and self._left < math.inf:
            self._alarm = asyncio.get_running_loop().call_later(self._left, self._end)

    def _end(self) -> None:
        ring, self._ring, self._alarm, self._left = self._ring, None, None, 0
        if ring:
            ring()
