"""A text that has been read, and the parts in which it is handed out."""

from itertools import groupby
from typing import Self

from pydantic import ConfigDict, Field

from mcp_core import Call, Notice, Result, RynokError, bad_request, notice
from mcp_core.errors import Code
from mcp_core.notices import Warnings
from research_connector.read.extract.pdf import Flaw, pages_from
from research_connector.read.extract.worker import extract
from research_connector.read.results import Part

MOST_RANGES = 20
FLAWS = {
    Flaw.SCANNED: notice("research.pdf.scanned", "The PDF is scanned: there is no text layer."),
    Flaw.GARBLED: notice("research.pdf.garbled", "The PDF is garbled: the text layer is noise."),
    Flaw.DAMAGED: notice("research.pdf.damaged", "The PDF is damaged."),
    Flaw.LOCKED: notice("research.pdf.locked", "The PDF is locked with a password."),
}


class Document(Result):
    """A PDF's `text` grows as its pages are asked for."""

    model_config = ConfigDict(ser_json_bytes="base64")  # the cache weighs it as JSON

    url: str
    title: str | None
    text: str
    reader: str
    tried: list[str]
    notes: Warnings
    pdf: bytes | None  # until its last page is extracted
    pages: int | None = None
    next_page: int = 0
    flaws: dict[int, Flaw] = Field(default_factory=dict)

    def reaches(self, end: int) -> bool:
        return self.pdf is None or len(self.text) > end

    async def extended(self, call: Call, end: int) -> Self:
        batch = await extract(call, pages_from, self.pdf, self.next_page, end - len(self.text))
        if isinstance(batch, Flaw):
            raise _unreadable(batch)
        text, flaws, finished = self.text + batch.text, self.flaws | batch.flaws, batch.next_page >= batch.pages
        if finished and not text:
            found = list(flaws.values())
            raise _unreadable(max(found, key=found.count, default=Flaw.SCANNED))
        changes = {"text": text, "flaws": flaws, "title": batch.title, "pages": batch.pages}
        return self.model_copy(update=changes | {"next_page": batch.next_page, "pdf": None if finished else self.pdf})

    def part(self, offset: int, max_chars: int, *warnings: Notice) -> Part:
        if offset > len(self.text):
            problem = notice("research.past_end", "The text ends at {end}.", end=len(self.text))
            raise bad_request("offset", problem)
        end = self._break_before(offset + max_chars, earliest=offset + max_chars * 4 // 5)
        return Part(
            url=self.url,
            title=self.title,
            content=self.text[offset:end],
            next_offset=end if end < len(self.text) else None,
            total_chars=None if self.pdf else len(self.text),
            pages=self.pages,
            reader=self.reader,
            warnings=[*self.notes, *self._flawed_pages(), *warnings],
        )

    def _break_before(self, end: int, earliest: int) -> int:
        if end >= len(self.text):
            return end
        breaks = (self.text.rfind(mark, earliest, end) for mark in ("\n", " "))
        return next((place + 1 for place in breaks if place >= 0), end)

    def _flawed_pages(self) -> list[Notice]:
        by_flaw = {flaw: [page for page, its in self.flaws.items() if its is flaw] for flaw in Flaw}
        return [_not_read(flaw, _ranges(pages)) for flaw, pages in by_flaw.items() if pages]


def _ranges(pages: list[int]) -> list[str]:
    runs = ([page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0]))
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return ranges if len(ranges) <= MOST_RANGES else [*ranges[:MOST_RANGES], "…"]


def _not_read(flaw: Flaw, pages: list[str]) -> Notice:
    if flaw is Flaw.SCANNED:
        return notice("research.pages.scanned", "Scanned pages were not read: {pages}.", pages=pages)
    if flaw is Flaw.GARBLED:
        return notice("research.pages.garbled", "Pages with garbled text were not read: {pages}.", pages=pages)
    return notice("research.pages.damaged", "Damaged pages were not read: {pages}.", pages=pages)


def _unreadable(flaw: Flaw) -> RynokError:
    step = notice("research.next.copy", "Look for another copy of the document.")
    if flaw in (Flaw.SCANNED, Flaw.GARBLED):
        step = notice("research.next.ocr", "Look for another copy of the document, or use OCR.")
    code: Code = "permission_denied" if flaw is Flaw.LOCKED else "bad_request"
    return RynokError(code, FLAWS[flaw], reason=flaw, next_step=step)
