"""Finds where a text has some words, in any of their forms."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from functools import cache
from typing import NamedTuple

LIBRARIES = ("snowballstemmer",)
NUMBER = r"\d{1,3}(?:[ \xa0\u202f]\d{3})+(?!\d)|\d+"
LETTERS = r"[^\W\d_]+(?:[\xad\u0300-\u036f]+[^\W\d_]*)*"  # with soft hyphens and stress marks
WORD = re.compile(rf"(?<=\])\([^()\s]*\)|({NUMBER}|{LETTERS})")  # a link's target is passed over
CONSONANT = "[бвгджзклмнпрстфхцчшщ]"
FLEETING_VOWEL = rf"(?<={CONSONANT})[ое]([кцнлрм])ь?$"
NOUN_ENDING = r"(?:[ая](?:ми?|х)|[ое][вйм]|[аеиоуыьюя])$"
SHORTEST_WORD = 3  # shorter ones are mostly prepositions
LONGEST_WORD = 40
NEAR, CONTEXT = 300, 150  # characters between the words of one passage, and around them


class Hit(NamedTuple):
    start: int
    end: int
    word: int  # its place in the query


class Matches(NamedTuple):
    spans: list[tuple[int, int, int]]  # each passage's start, the start of its first word found, and its end
    has_all: bool


def words_of(query: str) -> list[str]:
    words = list(dict.fromkeys(_plain(word) for word in WORD.findall(query) if word))
    return [word for word in words if len(word) >= SHORTEST_WORD or not re.fullmatch("[а-яё]+", word)] or words


def matches(text: str, query: str, offset: int) -> Matches:
    """The passages that hold the most of the query's words close together, from `offset` on, in their order."""
    wanted = words_of(query)
    hits = _hits(text, wanted, offset)
    windows = _windows(hits)
    most = max((held for held, _ in windows), default=0)
    breaks = [0, *(found.end() for found in re.finditer(r"\n+|[.!?] ", text)), len(text)]
    spans: list[tuple[int, int, int]] = []
    for hit, (held, last) in zip(hits, windows, strict=True):
        covered = spans[-1][2] if spans else offset
        if held == most and hit.start >= covered:
            start = min(breaks[bisect_left(breaks, max(covered, hit.start - CONTEXT))], hit.start)
            end = min(breaks[bisect_left(breaks, min(len(text), last + CONTEXT))], last + 2 * CONTEXT)
            spans.append((start, hit.start, _word_end(text, end)))
    return Matches(spans, most == len(wanted))


def _hits(text: str, wanted: list[str], offset: int) -> list[Hit]:
    import snowballstemmer

    russian, english = snowballstemmer.stemmer("russian"), snowballstemmer.stemmer("english")

    def forms(word: str) -> set[str]:
        """The stemmer alone parts «кредит» from «кредита», and «день» from «дней»."""
        stem = (english if word.isascii() else russian).stemWord(word)
        bare = {re.sub(FLEETING_VOWEL, r"\1", word), re.sub(NOUN_ENDING, "", word)}
        return {word, stem, *(form for form in bare if re.fullmatch(f".{{3,}}|{CONSONANT}{{2}}", form))}

    sought, initials = [forms(word) for word in wanted], {word[0] for word in wanted}

    @cache
    def place(word: str) -> int | None:
        if len(word) > LONGEST_WORD or (word := _plain(word))[0] not in initials:
            return None
        own = forms(word)
        return next((index for index, each in enumerate(sought) if each & own), None)

    words = ((found, place(part)) for found in WORD.finditer(text) if found[1] for part in _readings(found[1]))
    return [Hit(*found.span(), word) for found, word in words if word is not None and found.start() >= offset]


def _readings(word: str) -> list[str]:
    """«3 490» is one number, or two in neighbouring cells."""
    return [word, *parts] if len(parts := word.split()) > 1 else [word]


def _plain(word: str) -> str:
    return re.sub(r"[\s\xad\u0300-\u036f]", "", unicodedata.normalize("NFC", word.lower())).replace("ё", "е")


def _windows(hits: list[Hit]) -> list[tuple[int, int]]:
    """For each hit, how many different words stand within NEAR of it, and where the last of them ends."""
    held: Counter[int] = Counter()
    windows, ahead = [], 0
    for hit in hits:
        while ahead < len(hits) and hits[ahead].start <= hit.start + NEAR:
            held[hits[ahead].word] += 1
            ahead += 1
        windows.append((len(+held), hits[ahead - 1].end))
        held[hit.word] -= 1
    return windows


def _word_end(text: str, end: int) -> int:
    """A number cut short would be another number."""
    rest = re.match(r"(?:\S| (?=\d)){0,40}", text[end : end + 40]) if not text[end - 1].isspace() else None
    return end + (rest.end() if rest else 0)
