"""A text as a list of tokens, each with its meaning from the vocabulary."""

import re
from dataclasses import dataclass
from functools import lru_cache

from compare_connector.matching.language.morphology import Word, analyse
from compare_connector.matching.language.text import LOOK_ALIKES, TO_LATIN, is_russian, normalise, split
from compare_connector.matching.language.vocabulary import Sense, vocabulary

WORD, NUMBER = Sense("word", ""), Sense("number", "")
_LONGEST_PHRASE = 5
_PREPOSITIONS = frozenset("свкуо") | {"на", "от", "со", "не", "во", "ко"}
_KIND_PREFIXES = ("авто", "электро", "мото", "мини", "видео", "фото")
_ROMAN = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7"}
_SILENT_ENDING = r"(?:(?<=\d)(?:-?(?:го|ого|nd|rd|th)|-[аоыи]?[йея])|ъ)\b"  # of an ordinal, or of an old-style brand
_PLUS = r"\+(?:(?<=pro\+)|(?<=про\+)|(?<=[\da-z]\+)(?!\w)|(?<=pro \+)(?! ?[а-я]))"


@dataclass(slots=True, eq=False)
class Token:
    """`key` is the same for all spellings of a listed word. `zone` is the link word that governs the token."""

    text: str
    gap: str
    key: str
    sense: Sense
    role: str
    word: Word
    zone: str = ""

    @property
    def attached(self) -> bool:
        """Written as one code with the token before."""
        return self.gap in ("", "-")

    @property
    def after_break(self) -> bool:
        return self.gap not in ("", " ", "-")


def tokenise(text: str) -> list[Token]:
    """Words and numbers, not yet joined into phrases. An empty token closes the list."""
    text = re.sub(_SILENT_ENDING, "", normalise(text))
    if "+" in text:
        text = re.sub(_PLUS, " plus ", text).replace("  ", " ")
    text = re.sub(r"c(?<=[а-я,] c)(?= [а-я]+(?:ом|ем|ой|ей|ью|ми|ым|им)\b)", "с", text)  # a Latin "c" for "с"
    tokens = [Token(word, gap, *_look_up(word)) for gap, word in split(text) if word or gap]
    if not tokens or tokens[-1].text:
        tokens.append(Token("", " ", *_look_up("")))
    if " v" in text or " i " in text:
        _read_numerals(tokens)
    if not tokens[0].gap:
        tokens[0].gap = " "
    return tokens


def join_phrases(tokens: list[Token]) -> list[Token]:
    """Makes one token of each listed phrase, the longest first, and gives listed words their common key."""
    known = vocabulary()
    joined, index = [], 0
    while index < len(tokens) - 1:
        token, length = tokens[index], 1
        if (token.key, tokens[index + 1].key) in known.openings and (token.gap or token.role != "number"):
            token, length = _phrase(tokens[index : index + _LONGEST_PHRASE])
        if token.sense.name:
            token.key = token.sense.name
        joined.append(token)
        index += length
    return [*joined, tokens[-1]]


def repair_codes(tokens: list[Token]) -> None:
    """Reads Cyrillic look-alikes beside a number as Latin: "М2", "DT-830В"."""
    for index, token in enumerate(tokens):
        if token.role != "number":
            continue
        before, after = tokens[index - 1], tokens[index + 1]
        if token.attached or (token.gap == " " and before.text not in _PREPOSITIONS and len(before.text) == 1):
            _to_letters(before)
        if not after.gap:
            _to_letters(after)


def _read_numerals(tokens: list[Token]) -> None:
    """The "V" of "Major V" is a numeral, unlike those of "V15" and "12 V"."""
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        follows_name = before.role == "word" and before.text.isascii() and len(before.text) > 2
        stands_alone = token.gap == " " and not (after.attached or after.role == "number")
        if follows_name and stands_alone and (token.text == "v" or (token.text == "i" and is_russian(after.text))):
            token.key, token.sense, token.role = "5" if token.text == "v" else "1", NUMBER, "number"


def _to_letters(token: Token) -> None:
    if token.role in ("measure", "times", "end", "number") or token.sense.role == "tier":
        return
    if len(token.text) <= 4 and not token.text.strip(LOOK_ALIKES):
        token.key, token.sense, token.role = token.text.translate(TO_LATIN), WORD, "word"
    elif len(token.text) <= 2 and token.role in ("link", "noise"):
        token.key, token.sense, token.role = token.text, WORD, "word"


def _phrase(tokens: list[Token]) -> tuple[Token, int]:
    for length in range(len(tokens), 1, -1):
        parts = tokens[:length]
        sense = vocabulary().phrases.get(tuple(part.key for part in parts))
        if sense and not any(_splits_phrase(part) for part in parts[1:]):
            text = parts[0].text + "".join(part.gap + part.text for part in parts[1:])
            return Token(text, parts[0].gap, sense.name, sense, sense.role, _grammar_of(parts)), length
    return tokens[0], 1


def _grammar_of(phrase: list[Token]) -> Word:
    return next((part.word for part in phrase if part.word.is_noun), phrase[0].word)


def _splits_phrase(token: Token) -> bool:
    return "," in token.gap or (token.role == "number" and token.gap not in ("", " ", ":"))


@lru_cache(maxsize=50_000)
def _look_up(text: str) -> tuple[str, Sense, str, Word]:
    word = analyse(text)
    if not text:
        return "", WORD, "end", word
    if text[0].isdecimal() or text in _ROMAN:
        return _number_key(_ROMAN.get(text, text)), NUMBER, "number", word
    known = vocabulary()
    inflected = (known.lemmas[lemma] for lemma in word.lemmas if lemma in known.lemmas)
    sense = known.words.get(text) or next(inflected, None) or _compound(text)
    return word.lemma, sense, sense.role, word


def _number_key(number: str) -> str:
    """Zeros after the point say nothing, and a long code is the same with or without its points."""
    whole, _, fraction = number.partition(".")
    if not fraction.strip("0") and len(fraction) < 3:
        return whole
    digits = number.replace(".", "")
    return digits if len(digits) > 4 else number


def _compound(word: str) -> Sense:
    """An "автолампа" is a "лампа"."""
    for prefix in _KIND_PREFIXES:
        if word.startswith(prefix) and (sense := vocabulary().words.get(word[len(prefix) :])) and sense.role == "kind":
            return sense
    return WORD
