"""What `read_page` and `read_pages` return."""

from pydantic import Field

from mcp_core import Result, RynokError
from mcp_core.notices import Warnings


class Part(Result):
    url: str
    title: str | None = None
    content: str | None = None
    next_offset: int | None = None
    total_chars: int | None = None  # unknown until a PDF's last page is extracted
    pages: int | None = None  # of a PDF
    reader: str | None = None
    warnings: Warnings = Field(default_factory=list)


class Outcome(Part):
    ok: bool
    error: RynokError | None = None


class Outcomes(Result):
    items: list[Outcome]
