"""The grammar of a Russian word: its dictionary form, its part of speech and its case."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from rapidfuzz.distance import Prefix

from compare_connector.matching.language.text import is_russian

_LONGEST_WORD = 40
_NOMINAL = ("NOUN", "ADJF", "PRTF")
_ADJECTIVE = r"(..+?)(?:[ыио]й|ая|яя|[оеы]е|(?<![нт])ие|[ыи]х|[ое]го|[ое]му|ую|юю|[ыи]ми?|ей|[ое]м)"
_UNLISTED_ADJECTIVE = r"(..+(?:[нв]|ск|щ))(?:[ыо]й|(?<=[кщ])и[йехм]|ая|[оы]е|ы[хм]|[ое]го|ую|[ыи]ми|(?<=щ)е[ей])"
_UNLISTED_NOUN = r"(.{4,}?)(?:([аяыиьеой])|(ов|ев|ом|ем|ой|ей|ам|ами|ах|у|ю))"
_SUFFIX = r"(?:[иа]?тел|[еа]н|ац|[ое]?ч?к|[ои]к|ек|ец|иц|[оеи]?чн|[ое]в|ск|[еая]?нн|[иая]?н|ьн|ист|ическ)?"
_ENDING = r"(?:[ыио]й|и[ея]|[аяоеыиьй])?$"
_SOFTENED = str.maketrans("чжшц", "кгхк")


class Word(NamedTuple):
    """A form may belong to several words, so `lemmas` has them all, the likeliest first."""

    lemmas: tuple[str, ...]
    is_noun: bool = False
    is_adjective: bool = False
    is_nominative: bool = False
    is_known: bool = False  # to the dictionary
    is_name: bool = False  # of a person or a place, and nothing else

    @property
    def lemma(self) -> str:
        return self.lemmas[0]


@lru_cache(maxsize=50_000)
def analyse(text: str) -> Word:
    """A word that may be an adjective counts as one: "детская" is rarely a nursery."""
    if not is_russian(text) or not 3 <= len(text) <= _LONGEST_WORD:
        return Word((text,))
    readings = _dictionary().parse(text)
    if not readings:
        return _guess(text)
    nominal = [(form, tag.grammemes, lemma) for form, tag, lemma, *_ in readings if tag.POS in _NOMINAL]
    ranked = sorted(_reading(text, grammemes, lemma) for _, grammemes, lemma in nominal)
    if not ranked:
        return Word((text,), is_known=True)
    is_adjective = ranked[0].is_adjective
    is_nominative = any(each.is_adjective == is_adjective and not each.is_oblique for each in ranked)
    lemmas = tuple(dict.fromkeys(each.lemma for each in ranked))
    return Word(lemmas, not is_adjective, is_adjective, is_nominative, is_known=True, is_name=ranked[0].is_name)


def are_cognate(one: Word, other: Word) -> bool:
    """One word in two forms, or two words of one root: "чесноком" and "чесночный", "удаление" and "удалитель"."""
    if not set(one.lemmas).isdisjoint(other.lemmas):
        return True
    short, long = sorted((one.lemma, other.lemma), key=len)
    if len(short) > 5 and long == f"о{short}":  # "чистка" and "очистка"
        return True
    if one.is_adjective and other.is_adjective:  # "сливочный" is not "сливовый"
        return False
    shared = Prefix.similarity(one.lemma.translate(_SOFTENED), other.lemma.translate(_SOFTENED))
    shortest = 3 if one.is_adjective or other.is_adjective else 5  # "карта" is not "картина"
    return any(
        _is_suffix(one.lemma[root:]) and _is_suffix(other.lemma[root:]) for root in range(shared, shortest - 1, -1)
    )


class _Reading(NamedTuple):
    """Sorts the likeliest first."""

    is_name: bool
    is_noun: bool
    is_inflected: bool
    is_oblique: bool
    length: int
    lemma: str

    @property
    def is_adjective(self) -> bool:
        return not self.is_noun


def _reading(text: str, grammemes: frozenset[str], lemma: str) -> _Reading:
    if "PRTF" in grammemes and (found := re.fullmatch(_ADJECTIVE, text.removesuffix("ся"))):
        lemma = _masculine(found[1])  # the dictionary gives the verb
    lemma = lemma.replace("ё", "е")
    is_name = not grammemes.isdisjoint(("Surn", "Name", "Patr", "Geox", "Trad", "Orgn"))
    return _Reading(is_name, "NOUN" in grammemes, lemma != text, "nomn" not in grammemes, len(lemma), lemma)


def _guess(text: str) -> Word:
    """By the ending alone. The library's own guesser takes ten times as long, and titles are full of new words."""
    if found := re.fullmatch(_UNLISTED_ADJECTIVE, text):
        return Word((_masculine(found[1]),), is_adjective=True)
    if found := re.fullmatch(_UNLISTED_NOUN, text):
        return Word((found[1], text), is_noun=True, is_nominative=not found[3])
    return Word((text,), is_noun=True, is_nominative=True)


def _masculine(stem: str) -> str:
    return stem + ("ий" if stem[-1] in "гкхжшщч" else "ый")


def _is_suffix(tail: str) -> bool:
    return re.match(_SUFFIX + _ENDING, tail) is not None


@cache
def _dictionary() -> Any:
    from pymorphy3 import MorphAnalyzer, units  # type: ignore[import-untyped]

    return MorphAnalyzer(result_type=None, units=[units.DictionaryAnalyzer()], probability_estimator_cls=None)
