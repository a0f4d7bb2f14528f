"""What recent comparisons found, kept so that `accept` and `reject` need no new search."""

import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from compare_connector.comparison.collection import Visit
from compare_connector.comparison.entries import Find
from compare_connector.comparison.target import Target
from mcp_core import Shop
from mcp_core.runtime import Runtime
from mcp_core.runtime.cache import Cache

TIME_TO_SETTLE = 3600


@dataclass(frozen=True)
class Findings:
    """Offers as the shops gave them. No verdict is kept, so each call's own decisions are all that count."""

    target: Target
    finds: Sequence[Find] = ()
    visits: dict[str, dict[str, Any]] = field(default_factory=dict)  # source -> the fields of its Visit
    searched_at: float = field(default_factory=time.time)

    @property
    def age(self) -> float:
        return time.time() - self.searched_at

    def visit_to(self, shop: Shop) -> dict[str, Any]:
        """A copy, since two calls may go on from the same findings."""
        kept = self.visits.get(shop.name, {})
        return {name: value.copy() if isinstance(value, list | dict) else value for name, value in kept.items()}


class Memory:
    def __init__(self, runtime: Runtime) -> None:
        self._cache = Cache(max_bytes=4 * 2**20)

    def recall(self, key: Hashable) -> Findings | None:
        return self._cache.get(key)

    def keep(self, key: Hashable, start: Findings, finds: Sequence[Find], visits: Sequence[Visit]) -> None:
        names = [each.name for each in fields(Visit) if each.name != "shop"]
        kept = {visit.shop.name: {name: getattr(visit, name) for name in names} for visit in visits}
        self._cache.put(key, Findings(start.target, finds, kept, start.searched_at), TIME_TO_SETTLE - start.age)
