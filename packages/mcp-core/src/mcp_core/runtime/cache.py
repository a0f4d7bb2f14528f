"""Parsed successes, kept in memory for a while."""

import time
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any, NamedTuple

from pydantic_core import PydanticSerializationError, to_json

ENTRY_OVERHEAD = 500  # so that empty results cannot pile up without bound


class _Entry(NamedTuple):
    value: Any
    expires: float
    weight: int


class Cache:
    """Least recently used goes first. The bound is on the size of the values as JSON, not on their number."""

    def __init__(self, max_bytes: int = 2 * 2**20) -> None:
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._max_bytes = max_bytes
        self._bytes = 0

    def get(self, key: Hashable) -> Any | None:
        entry = self._entries.get(key)
        if entry is None or entry.expires <= time.monotonic():
            self._drop(key)
            return None
        self._entries.move_to_end(key)
        return entry.value

    def put(self, key: Hashable, value: Any, ttl: float) -> None:
        self._drop(key)
        if ttl <= 0:
            return
        try:
            weight = len(to_json(value, serialize_unknown=True, bytes_mode="base64")) + ENTRY_OVERHEAD
        except PydanticSerializationError:  # a site's raw text may hold half of a surrogate pair
            return
        if weight > self._max_bytes:
            return
        self._entries[key] = _Entry(value, time.monotonic() + ttl, weight)
        self._bytes += weight
        while self._bytes > self._max_bytes:
            self._drop(next(iter(self._entries)))

    def _drop(self, key: Hashable) -> None:
        if entry := self._entries.pop(key, None):
            self._bytes -= entry.weight
