"""A text that has been read, and the parts in which it is handed out."""

from bisect import bisect_right
from itertools import accumulate, groupby
from typing import Any, Self

from pydantic import ConfigDict, Field

from mcp_core import Call, Notice, Result, RynokError, bad_request, notice
from mcp_core.errors import Code
from mcp_core.notices import Warnings
from research_connector.read.extract.passages import matches
from research_connector.read.extract.pdf import Flaw, pages_from
from research_connector.read.extract.worker import extract
from research_connector.read.results import Part, Passage

MOST_RANGES = 20
SHORT_PAGE = 500  # characters; a guess that seldom extracts past the page wanted
NO_MATCH = notice("research.no_match", "None of these words was found in the text that was read.")
SOME_WORDS = notice("research.some_words", "No passage has all of these words, so those with the most are given.")
MAIN_ONLY = notice("research.main_only", "A remote reader gave this text, and it may have left parts of the page out.")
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
    whole: str | None = None  # all of a page's visible text, if `text` is less
    left_out: int | None = None  # the percentage of it that `text` lacks, if that is much
    is_remote: bool = False
    kept_at: float = 0  # when it was last put in the cache
    pages: int | None = None
    page_starts: list[int] = Field(default_factory=list)  # the offsets of the pages extracted so far
    flaws: dict[int, Flaw] = Field(default_factory=dict)

    def entire(self) -> Self:
        notes = [*self.notes, MAIN_ONLY] if self.is_remote else self.notes
        return self.model_copy(update={"text": self.whole or self.text, "left_out": None, "notes": notes})

    def lacks(self, page: int, chars: float) -> float:
        """How many more characters to extract, so that there are over `chars` from the start of `page`."""
        if self.pdf is None:
            return 0
        if page > len(self.page_starts):
            return chars + max(0, page - 1 - len(self.page_starts)) * SHORT_PAGE
        return max(0, self.page_starts[page - 1] + chars + 1 - len(self.text))

    async def extended(self, call: Call, chars: float) -> Self:
        """Each batch sends the whole file to a worker, so it aims to double the text at least."""
        batch = await extract(call, pages_from, self.pdf, len(self.page_starts), max(chars, len(self.text)))
        if isinstance(batch, Flaw):
            raise _unreadable(batch)
        starts = [*self.page_starts, *accumulate(map(len, batch.texts), initial=len(self.text))][:-1]
        text, flaws, finished = self.text + "".join(batch.texts), self.flaws | batch.flaws, len(starts) >= batch.pages
        if finished and not text:
            found = list(flaws.values())
            raise _unreadable(max(found, key=found.count, default=Flaw.SCANNED))
        changes = {"text": text, "flaws": flaws, "title": batch.title, "pages": batch.pages}
        return self.model_copy(update=changes | {"page_starts": starts, "pdf": None if finished else self.pdf})

    def start_of(self, page: int) -> int:
        if self.pages and page > self.pages:
            raise bad_request("url", notice("research.past_last", "The PDF ends at page {last}.", last=self.pages))
        return self.page_starts[page - 1] if self.pages else 0

    def part(self, offset: int, max_chars: int) -> Part:
        end = self._break_before(offset + max_chars, earliest=offset + max_chars * 4 // 5)
        next_offset = end if end < len(self.text) else None
        return self._result(offset, content=self.text[offset:end], page=self._page_at(offset), next_offset=next_offset)

    async def passages(self, call: Call, words: str, offset: int, max_chars: int) -> Part:
        """As many as fit in `max_chars`, and at least one."""
        spans, has_all = await extract(call, matches, self.text, words, offset)
        fitting = max(1, bisect_right(list(accumulate(end - start for start, _, end in spans)), max_chars))
        given = [
            Passage(offset=start, page=self._page_at(word), text=self.text[start:end].rstrip())
            for start, word, end in spans[:fitting]
        ]
        doubt = NO_MATCH if not spans else None if has_all else SOME_WORDS
        return self._result(offset, doubt, passages=given, next_offset=spans[fitting][0] if spans[fitting:] else None)

    def _result(self, offset: int, doubt: Notice | None = None, **fields: Any) -> Part:
        if offset > len(self.text):
            problem = notice("research.past_end", "The text ends at {end}.", end=len(self.text))
            raise bad_request("offset", problem)
        return Part(
            url=self.url,
            title=self.title,
            total_chars=None if self.pdf else len(self.text),
            pages=self.pages,
            reader=self.reader,
            warnings=[*self.notes, *self._flawed_pages(), *filter(None, (self._omission(), doubt))],
            **fields,
        )

    def _page_at(self, offset: int) -> int | None:
        return bisect_right(self.page_starts, offset) or None

    def _omission(self) -> Notice | None:
        if not self.left_out:
            return None
        omission = notice("research.left_out", "About {share}% of the page's text was left out.", share=self.left_out)
        return omission.then(notice("research.next.whole", "Set whole to true to get all of it."))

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
