"""Spelling: one form for a text, and its words and numbers."""

import re
import unicodedata
from functools import lru_cache

LOOK_ALIKES = "авекмнорстух"
TO_LATIN = str.maketrans(LOOK_ALIKES, "abekmhopctyx")
_TO_CYRILLIC = str.maketrans("abekmhopctyx", LOOK_ALIKES)
_SIGNS = {"ё": "е", "×": "x", "”": '"', "″": '"', "–": "-", "—": "-", "‑": "-", "№": " ", "й": "й"}
_UNUSUAL = r"[^ -~а-я]"
_DECIMAL_COMMA = r",(?<=\d,)(?=\d(?![\d/])(?! \d)|\d{2,3} ?(?:л|кг|l|kg|м|мм|см)\b|(?<=\b0,)\d)"
_INITIALS = r"\.(?<=\b[a-z]\.)(?=[a-z]\b)"  # "R.O.C.S."
_PIECE = r"([^\w]*+)(\d++(?:\.\d++)*+|[a-z]++|[а-я]++|[^\W\d]++|$)"


def normalise(text: str) -> str:
    """Lower case, single spaces, no accents, one alphabet in each word and a point in decimals."""
    text = " ".join(unicodedata.normalize("NFC", text).upper().casefold().split())
    text = re.sub(_UNUSUAL, lambda found: _plain(found[0]), text).replace("_", " ")
    if "'" in text:
        text = re.sub(r"(?<=[a-zа-я])'(?=[a-zа-я])", "", text.replace("''", '"'))
    if re.search(r"[a-z][а-я]|[а-я][a-z]", text):
        text = re.sub(r"[a-zа-я]{2,}", lambda found: _one_alphabet(found[0]), text)
    text = re.sub(_DECIMAL_COMMA, ".", text)
    if "/" in text:
        text = re.sub(r"\bд/(?=[а-я]{3})", "для ", text)
    text = re.sub(_INITIALS, "", text)
    return re.sub(r" (?<=\d )(?=000(?!\d))", "", text)


def split(text: str) -> list[tuple[str, str]]:
    """Each run of letters or digits in a normalised text, with the gap before it. The last run is empty."""
    return re.findall(_PIECE, text)


def is_russian(word: str) -> bool:
    return "а" <= word[:1] <= "я"


@lru_cache(maxsize=1024)
def _plain(sign: str) -> str:
    if sign in _SIGNS:
        return _SIGNS[sign]
    if sign in "’`´ʼ":
        return "'"
    if sign in "™®©":
        return " "
    parts = unicodedata.normalize("NFKD", sign).casefold()
    return "".join(part for part in parts if unicodedata.category(part) not in ("Mn", "Cf"))


def _one_alphabet(word: str) -> str:
    """A stray look-alike joins the rest of its word. Two whole words that have run together stay as they are."""
    if re.search("[a-z]{4}", word) and re.search("[а-я]{4}", word):
        return word
    latin, cyrillic = word.translate(TO_LATIN), word.translate(_TO_CYRILLIC)
    can_be_cyrillic = not re.search("[a-z]", cyrillic)
    if latin.isascii() and not (can_be_cyrillic and 2 * sum(map(is_russian, word)) > len(word)):
        return latin
    return cyrillic if can_be_cyrillic else word
