"""The demo's goods."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

FIRST_ID = 900_000_000_001  # far past any real article, so that a sample link leads to no one's goods


@dataclass(frozen=True)
class Good:
    id: int
    words: list[str]
    shop: str
    brand: str
    title: str
    price: int
    conditional_price: int
    rating: float
    reviews: int


def found(shop: str, query: str) -> list[Good]:
    return [good for good in _goods() if good.shop == shop and any(word in query.lower() for word in good.words)]


def by_id(shop: str, number: str) -> Good | None:
    return next((good for good in _goods() if (good.shop, str(good.id)) == (shop, number)), None)


def examples() -> list[str]:
    return [shelf["example"] for shelf in _shelves()]


@cache
def _shelves() -> list[dict[str, Any]]:
    return list(tomllib.loads((files(__package__) / "catalogue.toml").read_text(encoding="utf-8"))["shelves"])


@cache
def _goods() -> list[Good]:
    rows = [(shelf["words"], *row) for shelf in _shelves() for row in shelf["rows"]]
    return [Good(number, *row) for number, row in enumerate(rows, FIRST_ID)]
