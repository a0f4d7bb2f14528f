"""What `web_search` returns."""

from mcp_core import Result
from mcp_core.notices import Warnings
from research_connector.failures import Failure


class Hit(Result):
    url: str
    title: str | None
    snippet: str | None
    date: str | None  # ISO 8601
    provider: str


class Hits(Result):
    items: list[Hit]
    answered: list[str]
    failed: list[Failure]  # skipped ones too
    reranked: bool
    warnings: Warnings
