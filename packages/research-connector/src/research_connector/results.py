"""What the three tools return."""

from typing import Any

from mcp_core import Result


class Hit(Result):
    url: str
    title: str | None
    snippet: str | None
    date: str | None  # ISO 8601
    provider: str


class Hits(Result):
    items: list[Hit]
    answered: list[str]
    failed: list[dict[str, Any]]  # skipped ones too
    reranked: bool
    warnings: list[str]


class Part(Result):
    url: str
    title: str | None = None
    content: str | None = None
    next_offset: int | None = None
    total_chars: int | None = None  # unknown until a PDF's last page is extracted
    pages: int | None = None  # of a PDF
    reader: str | None = None
    warnings: list[str] | None = None


class Outcome(Part):
    ok: bool
    error: dict[str, Any] | None = None


class Outcomes(Result):
    items: list[Outcome]
