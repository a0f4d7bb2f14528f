"""A text that has been read, and the parts in which it is handed out."""

from itertools import groupby
from typing import Self

from pydantic import ConfigDict, Field

from mcp_core import Call, Result, RynokError, bad_request
from research_connector.extract.pdf import Flaw, pages_from
from research_connector.results import Part
from research_connector.visit import extract

MOST_RANGES = 20
FLAWS: dict[Flaw, str] = {
    "scanned": "scanned: there is no text layer",
    "garbled": "garbled: the text layer is noise",
    "damaged": "damaged",
    "locked": "locked with a password",
}


class Document(Result):
    """A PDF's `text` grows as its pages are asked for."""

    model_config = ConfigDict(ser_json_bytes="base64")  # the cache weighs it as JSON

    url: str
    title: str | None
    text: str
    reader: str
    tried: list[str]
    notes: list[str]
    pdf: bytes | None  # until its last page is extracted
    pages: int | None = None
    next_page: int = 0
    flaws: dict[int, Flaw] = Field(default_factory=dict)

    def reaches(self, end: int) -> bool:
        return self.pdf is None or len(self.text) > end

    async def extended(self, call: Call, end: int) -> Self:
        batch = await extract(call, pages_from, self.pdf, self.next_page, end - len(self.text))
        if isinstance(batch, str):
            raise _unreadable(batch)
        text, flaws, finished = self.text + batch.text, self.flaws | batch.flaws, batch.next_page >= batch.pages
        if finished and not text:
            found = list(flaws.values())
            raise _unreadable(max(found, key=found.count, default="scanned"))
        changes = {"text": text, "flaws": flaws, "title": batch.title, "pages": batch.pages}
        return self.model_copy(update=changes | {"next_page": batch.next_page, "pdf": None if finished else self.pdf})

    def part(self, offset: int, max_chars: int, *warnings: str) -> Part:
        if offset > len(self.text):
            raise bad_request("offset", f"the text has only {len(self.text)} characters")
        end = self._break_before(offset + max_chars, earliest=offset + max_chars * 4 // 5)
        return Part(
            url=self.url,
            title=self.title,
            content=self.text[offset:end],
            next_offset=end if end < len(self.text) else None,
            total_chars=None if self.pdf else len(self.text),
            pages=self.pages,
            reader=self.reader,
            warnings=[*self.notes, *self._flawed_pages(), *warnings] or None,
        )

    def _break_before(self, end: int, earliest: int) -> int:
        if end >= len(self.text):
            return end
        breaks = (self.text.rfind(mark, earliest, end) for mark in ("\n", " "))
        return next((place + 1 for place in breaks if place >= 0), end)

    def _flawed_pages(self) -> list[str]:
        by_flaw = {flaw: [page for page, its in self.flaws.items() if its == flaw] for flaw in FLAWS}
        return [
            f"Not read: pages {_ranges(pages)}, which are {FLAWS[flaw]}." for flaw, pages in by_flaw.items() if pages
        ]


def _ranges(pages: list[int]) -> str:
    runs = ([page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0]))
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return ", ".join(ranges[:MOST_RANGES]) + (" and more" if len(ranges) > MOST_RANGES else "")


def _unreadable(flaw: Flaw) -> RynokError:
    step = "Look for another copy of the document" + (", or use OCR." if flaw in ("scanned", "garbled") else ".")
    message = f"The PDF is {FLAWS[flaw]}."
    return RynokError(
        "permission_denied" if flaw == "locked" else "bad_request", message, reason=f"pdf_{flaw}", next_step=step
    )
