"""A PDF's text, a few pages at a time."""

import re
import time
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from enum import StrEnum
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from mcp_core.parsing import text
from research_connector.read.extract.columns import Piece, in_reading_order

LIBRARIES = ("pypdfium2",)
BATCH_SECONDS = 3  # then the worker reports back, so that a call which runs out of time loses little
LONGEST_STAMP = 40  # characters that a scanner or a signature puts on an image
WIDE_GAP = 0.7  # of a line's height; spaces between words are narrower
FEWEST_SIGNS = 5
HYPHEN = "\x02"  # PDFium's mark for a word broken at the end of a line
NOISE = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\ufffe]"
SHIFTED_WORD = r"[a-z][A-Z]|[a-zA-Z][\\\[\]^_`]|[\\\[\]^_`][a-z]"


class Flaw(StrEnum):
    """Why a file or one of its pages gives no text. The values are errors' reasons."""

    SCANNED = "pdf_scanned"
    GARBLED = "pdf_garbled"
    DAMAGED = "pdf_damaged"
    LOCKED = "pdf_locked"


class Batch(NamedTuple):
    texts: list[str]  # one for each page
    pages: int
    title: str | None
    flaws: dict[int, Flaw]  # by page number


def pages_from(body: bytes, first: int, chars: float) -> Batch | Flaw:
    """Pages from index `first` on, until they hold more than `chars` characters; or why the file cannot be opened."""
    from pypdfium2 import PdfiumError, raw  # type: ignore[import-untyped]

    try:
        document = _opened(body)
    except PdfiumError as error:
        return Flaw.LOCKED if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY) else Flaw.DAMAGED
    texts: list[str] = []
    flaws: dict[int, Flaw] = {}
    stop = time.monotonic() + BATCH_SECONDS
    for index in range(first, len(document)):
        try:
            with closing(document[index]) as page:
                content, flaw = _page(page)
        except PdfiumError:
            content, flaw = "", Flaw.DAMAGED
        if flaw:
            flaws[index + 1] = flaw
        texts.append(content and f"{content}\n\n")
        chars -= len(texts[-1])
        if chars < 0 or time.monotonic() > stop:
            break
    return Batch(texts, len(document), _title(document), flaws)


@lru_cache(maxsize=1)  # the next part of the same file usually comes to the same worker
def _opened(body: bytes) -> Any:
    from pypdfium2 import PdfDocument

    return PdfDocument(body)


def _title(document: Any) -> str | None:
    try:
        return text(document.get_metadata_value("Title"))
    except UnicodeError:
        return None


def _page(page: Any) -> tuple[str, Flaw | None]:
    from pypdfium2 import raw

    layer = page.get_textpage()
    lines = groupby(in_reading_order(list(_pieces(layer))), lambda piece: piece.line)
    drawn = "\n".join(" ".join(piece.text for piece in line) for _, line in lines)
    if is_garbled(drawn) or (sum(map(str.isalpha, drawn)) < len(drawn) / 2 and _draws_spaces(layer)):
        return "", Flaw.GARBLED
    is_scan = len(drawn) < LONGEST_STAMP and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return _tidy(drawn), Flaw.SCANNED if is_scan else None


def _pieces(layer: Any) -> Iterator[Piece]:
    """In the order of drawing. Only a word's ends are measured, since each call into PDFium takes a while."""
    from pypdfium2 import raw

    handle, box = layer.raw, raw.FS_RECTF()
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(layer.count_chars()))
    characters = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    number = 0
    for line in re.finditer(f"[^\r\n{HYPHEN}]+{HYPHEN}?", characters):
        words: list[str] = []
        left = right = bottom = 0.0
        for word in re.finditer(r"[^ \t\xa0\u2000-\u200a\u2028\u2029\u202f\u3000]+", line[0]):
            raw.FPDFText_GetLooseCharBox(handle, line.start() + word.start(), box)
            gap = (box.top - box.bottom) * WIDE_GAP
            is_new_line = abs(box.bottom - bottom) > (gap / 2 if box.left < left else gap * 2)  # PDFium joins some
            if words and (is_new_line or box.left - right > gap):
                yield Piece(" ".join(words), left, right, number)
                words, number = [], number + is_new_line
            left = left if words else box.left
            words.append(word[0])
            raw.FPDFText_GetLooseCharBox(handle, line.start() + word.end() - 1, box)
            right, bottom = box.right, box.bottom
        if words:
            yield Piece(" ".join(words), left, right, number)
        number += 1


def _draws_spaces(layer: Any) -> bool:
    """Whether many spaces are letters on the page. A true space has no ink, so its box has a corner at its origin."""
    from pypdfium2 import raw

    x, y, inked = c_double(), c_double(), []
    for index in range(layer.count_chars()):
        if raw.FPDFText_GetUnicode(layer, index) in (0x20, 0xA0) and not raw.FPDFText_IsGenerated(layer, index):
            raw.FPDFText_GetCharOrigin(layer, index, x, y)
            left, _, right, _ = layer.get_charbox(index)
            inked.append(min(abs(x.value - left), abs(x.value - right)) > 0.01)
    return sum(inked) >= max(3, len(inked) / 4)


def is_garbled(raw: str) -> bool:
    """Formulas have unmapped glyphs too, but fewer than spaces. Cyrillic read as Latin-1 is all accents."""
    words, noise = raw.split(" "), len(re.findall(NOISE, raw))
    accented, letters = len(re.findall("[À-ÿ]", raw)), sum(map(str.isalpha, raw))
    is_shifted = noise > 0 and sum(bool(re.search(SHIFTED_WORD, word)) for word in words) > max(20, len(words) * 0.4)
    is_noise = noise > max(FEWEST_SIGNS, len(raw) * 0.05, len(words))
    return is_noise or is_shifted or accented > max(20, letters * 0.6) or _lacks_letters(raw, letters)


def _lacks_letters(raw: str, letters: int) -> bool:
    """A font may map every letter to a space, which leaves the punctuation alone, or to some other one sign."""
    words = re.sub(r"(?:[._] ?){4,}(?= ?\d+$)", " ", raw, flags=re.MULTILINE).split()  # the dots of a table of contents
    stray = sum(bool(re.fullmatch(r"[,.;:!?«»()]{1,3}", word)) for word in words)
    if stray >= max(3, len(words) * 0.3) and letters < 2 * len(words):
        return True
    repeats = Counter(word[0] for word in words if re.fullmatch(r"(\D)\1+[,.;:]?", word))
    sign, times = max(repeats.items(), key=lambda pair: pair[1], default=("", 0))
    lengths = {len(word) for word in words if word[0] == sign}
    return times >= max(FEWEST_SIGNS, len(words) * 0.5) and len(lengths) > 3 and (sign not in "._-" or not letters)


def _tidy(raw: str) -> str:
    """Only ligatures are normalised: NFKC on all of it would turn 10² into 102."""
    content = raw.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    content = re.sub("[\ufb00-\ufb06]", lambda found: unicodedata.normalize("NFKC", found[0]), content)
    content = re.sub(rf"(?<=[a-zа-яёäöüß]{{2}})[-\xad{HYPHEN}]\n(?=[a-zа-яёäöüß]{{2}})", "", content)
    content = re.sub(NOISE, "", re.sub(f"{HYPHEN}$", "-", content, flags=re.MULTILINE))
    return "\n".join(filter(None, (" ".join(line.split()) for line in content.split("\n"))))
