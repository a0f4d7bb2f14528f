"""Slips in a query, found by the words that the offers use."""

import re
from collections import Counter
from collections.abc import Iterable

from rapidfuzz.distance import OSA

from compare_connector.matching.language.morphology import analyse
from compare_connector.matching.language.sound import sound_alike, spoken
from compare_connector.matching.language.text import is_russian, normalise
from compare_connector.matching.language.usage import usage
from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.parsing.product import Product
from compare_connector.matching.parsing.tokens import Token

_SHORTEST = 5
_SHORTEST_WITH_TWO_SLIPS = 9
_COMMON_SLIP = 20  # times rarer than the right spelling


def corrections_for(query: Product, offers: Iterable[Product]) -> dict[str, str]:
    """A real word, a listed one, a number and a part of a code are never corrected."""
    tokens = query.tokens
    suspects = [token for at, token in enumerate(tokens[:40]) if _is_suspect(token) and not _is_in_code(tokens, at)]
    if not suspects:
        return {}
    words: Counter[str] = Counter()
    senses: set[str] = set()
    for offer in offers:
        named = [token for token in (*offer.tokens, *offer.brand) if token.role not in ("number", "measure")]
        words.update({word for token in named for word in re.split("[ -]", token.text) if len(word) > 3})
        senses.update(token.sense.name for token in named)
    listed = {text for text, sense in vocabulary().words.items() if sense.name in senses and len(text) > 3}
    return {token.text: meant for token in suspects if (meant := _meant(token, words, listed))}


def slips_among(corrections: dict[str, str]) -> dict[str, str]:
    """A brand in the other alphabet is read as the listed one, but is no mistake to tell of."""
    return {
        typed: meant
        for typed, meant in corrections.items()
        if is_russian(typed) == is_russian(meant) or not sound_alike(typed, meant)
    }


def corrected(text: str, corrections: dict[str, str]) -> str:
    return re.sub(r"[a-z]+|[а-я]+", lambda found: corrections.get(found[0], found[0]), normalise(text))


def _is_suspect(token: Token) -> bool:
    if token.role != "word" or not token.text.isalpha() or not _SHORTEST - 1 <= len(token.text) <= 30:
        return False
    return not usage(token.key).families or (is_russian(token.text) and not token.word.is_known)


def _is_in_code(tokens: list[Token], at: int) -> bool:
    before, token, after = tokens[at - 1], tokens[at], tokens[at + 1]
    is_attached = (token.attached and before.role == "number") or (after.attached and after.role == "number")
    has_vowel = re.search("[aeiouyаеиоуыэюя]", token.text) is not None
    return (is_attached and len(token.text) <= _SHORTEST + 1) or not has_vowel


def _meant(token: Token, words: Counter[str], listed: set[str]) -> str | None:
    """The nearest word of the offers, in any listed spelling. Sellers repeat a common slip, so statistics vote too."""
    distances = {word: _slips(token, word) for word in words.keys() | listed if abs(len(word) - len(token.text)) <= 3}
    allowed = 2 if len(token.text) >= _SHORTEST_WITH_TWO_SLIPS and not token.word.is_known else 1
    seen = usage(token.key).families
    is_said = any(slips == 0 and word in words and word not in listed for word, slips in distances.items())
    near = (word for word, slips in distances.items() if slips <= allowed and (slips or word in listed))
    for word in sorted(
        near, key=lambda word: (is_russian(word) != is_russian(token.text), distances[word], -words[word], word)
    ):
        is_far_commoner = usage(analyse(word).lemma).families >= _COMMON_SLIP * max(seen, 1)
        if len(token.text) < _SHORTEST and word not in listed:
            continue
        if not (is_said or seen) or (
            is_far_commoner and is_russian(word) and not token.word.is_known and is_russian(token.text)
        ):
            return word
    return None


def _slips(token: Token, word: str) -> int:
    if is_russian(word) == is_russian(token.text):
        distance = OSA.distance(token.text, word, score_cutoff=4)
        return min(distance, OSA.distance(token.word.lemma, analyse(word).lemma)) if distance <= 4 else distance
    if sound_alike(token.text, word):
        return 0
    return 2 * OSA.distance(spoken(token.text), spoken(word)) - 1 if min(len(word), len(token.text)) >= _SHORTEST else 3
