"""What recent comparisons found, kept so that `accept` and `reject` need no new search."""

import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self

from compare_connector.comparison.collection import Collection, Visit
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

    @classmethod
    def of(cls, collection: Collection) -> Self:
        names = [each.name for each in fields(Visit) if each.name != "shop"]
        visits = {
            visit.shop.name: _copied({name: getattr(visit, name) for name in names}) for visit in collection.visits
        }
        finds = [entry.find for entry in collection.entries]
        return cls(collection.target, finds, visits, time.time() - collection.age)

    @property
    def age(self) -> float:
        return time.time() - self.searched_at

    def visit_to(self, shop: Shop) -> dict[str, Any]:
        """A copy, since two calls may go on from the same findings."""
        return _copied(self.visits.get(shop.name, {}))


class Memory:
    def __init__(self, runtime: Runtime) -> None:
        self._cache = Cache(max_bytes=4 * 2**20)

    def recall(self, key: Hashable) -> Findings | None:
        return self._cache.get(key)

    def keep(self, key: Hashable, findings: Findings) -> None:
        self._cache.put(key, findings, TIME_TO_SETTLE - findings.age)


def _copied(visit: dict[str, Any]) -> dict[str, Any]:
    return {name: value.copy() if isinstance(value, list | dict) else value for name, value in visit.items()}
