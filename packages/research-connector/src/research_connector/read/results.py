"""What `read_page` and `read_pages` are asked for, and what they return."""

from typing import NamedTuple

from pydantic import Field

from mcp_core import Result, RynokError
from mcp_core.notices import Warnings


class Wanted(NamedTuple):
    max_chars: int
    offset: int
    find: str | None
    whole: bool


class Passage(Result):
    offset: int
    page: int | None = None  # of a PDF
    text: str


class Part(Result):
    url: str
    title: str | None = None
    content: str | None = None
    passages: list[Passage] | None = None  # in place of `content`, for `find`
    next_offset: int | None = None
    total_chars: int | None = None  # unknown until a PDF's last page is extracted
    page: int | None = None  # of a PDF, where `content` starts
    pages: int | None = None
    reader: str | None = None
    warnings: Warnings = Field(default_factory=list)


class Outcome(Part):
    ok: bool
    error: RynokError | None = None


class Outcomes(Result):
    items: list[Outcome]
