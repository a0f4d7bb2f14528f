"""A PDF's text, a few pages at a time."""

import io
import re
import time
import unicodedata
from enum import StrEnum
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from mcp_core.parsing import text
from research_connector.read.content import encodable

if TYPE_CHECKING:
    from pypdf import PageObject, PdfReader

BATCH_SECONDS = 3  # then the worker reports back, so that a call which runs out of time loses little
LONGEST_STAMP = 40  # characters that a scanner or a signature puts on an image
NOISE = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\ufffe]"
GLYPH_NAMES = r"(?:/(?:uni[0-9A-F]{4}|[a-zA-Z]{0,5}\d{1,5})){5,}"


class Flaw(StrEnum):
    """Why a file or one of its pages gives no text. The values are errors' reasons."""

    SCANNED = "pdf_scanned"
    GARBLED = "pdf_garbled"
    DAMAGED = "pdf_damaged"
    LOCKED = "pdf_locked"


class Batch(NamedTuple):
    text: str
    next_page: int
    pages: int
    title: str | None
    flaws: dict[int, Flaw]  # by page number


def pages_from(body: bytes, first: int, chars: int) -> Batch | Flaw:
    """Pages from index `first` on, until they hold more than `chars` characters; or why the file cannot be opened."""
    from pypdf.errors import FileNotDecryptedError

    try:
        reader = _opened(body)
        total = len(reader.pages)
    except FileNotDecryptedError:
        return Flaw.LOCKED
    except Exception:  # pypdf trips in many ways over a broken file
        return Flaw.DAMAGED
    parts: list[str] = []
    flaws: dict[int, Flaw] = {}
    index, stop = first, time.monotonic() + BATCH_SECONDS
    while index < total and chars >= 0 and time.monotonic() < stop:
        content, flaw = _page(reader.pages[index])
        index += 1
        if flaw:
            flaws[index] = flaw
        if content:
            parts.append(f"{content}\n\n")
            chars -= len(parts[-1])
    return Batch("".join(parts), index, total, _title(reader), flaws)


@lru_cache(maxsize=1)  # the next part of the same file usually comes to the same worker
def _opened(body: bytes) -> "PdfReader":
    from pypdf import PdfReader

    return PdfReader(io.BytesIO(body))


def _title(reader: "PdfReader") -> str | None:
    try:
        return text(reader.metadata and reader.metadata.title)
    except Exception:
        return None


def _page(page: "PageObject") -> tuple[str, Flaw | None]:
    try:
        raw = page.extract_text()
        is_scan = len(raw.strip()) < LONGEST_STAMP and len(page.images) > 0
    except Exception:
        return "", Flaw.DAMAGED
    if is_garbled(raw):
        return "", Flaw.GARBLED
    return _tidy(raw), Flaw.SCANNED if is_scan else None


def is_garbled(raw: str) -> bool:
    """Formulas have unmapped glyphs too, but fewer than spaces. Cyrillic read as Latin-1 is all accents."""
    noise = len(re.findall(NOISE, raw)) + sum(map(len, re.findall(GLYPH_NAMES, raw)))
    accented, letters = len(re.findall("[À-ÿ]", raw)), sum(map(str.isalpha, raw))
    return noise > max(5, len(raw) * 0.05, raw.count(" ")) or accented > max(20, letters * 0.6)


def _tidy(raw: str) -> str:
    """Only ligatures are normalised: NFKC on all of it would turn 10² into 102."""
    content = re.sub("[\ufb00-\ufb06]", lambda found: unicodedata.normalize("NFKC", found[0]), encodable(raw))
    content = "\n".join(" ".join(line.split()) for line in re.sub(NOISE, "", content).split("\n"))
    content = re.sub(r"(?<=[a-zа-яё]{2})[-\xad]\n(?=[a-zа-яё]{2})", "", content)
    return re.sub(r"\n{3,}", "\n\n", content).strip()
