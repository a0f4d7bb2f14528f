"""Whether a Russian and a Latin spelling are the same name: "керхер" and "karcher"."""

import re
from functools import lru_cache

from rapidfuzz.fuzz import ratio

# Hushing sounds all become "h", since "ch" is "х" in Karcher, "ш" in Chanel and "ч" in Chicco.
_RUSSIAN = str.maketrans("абвгдежзийклмнопрстуфхцчшщыэюя", "abvgdegsiiklmnoprstufhshhhieua", "ъь")
_LATIN = str.maketrans("cqwyjz", "kkvigs")
_CLUSTERS = {"sch": "h", "tch": "h", "sh": "h", "ch": "h", "kh": "h", "zh": "g", "ph": "f", "th": "t", "ts": "s"}
_CLUSTERS |= {"ght": "t", "qu": "kv", "wh": "v", "x": "ks", "ee": "i", "oo": "u", "ce": "se", "ci": "si", "cy": "si"}
_CLUSTERS |= {"cci": "hi", "ya": "a", "yu": "u", "tion": "hn", "dg": "g", "ow": "ou", "ew": "u"}
_CLUSTER = "|".join(_CLUSTERS)
_NO_VOWELS = str.maketrans("", "", "aeiou")


def sound_alike(one: str, other: str) -> bool:
    """Consonants must agree. The fewer there are, the closer the vowels must be."""
    (first, consonants), (second, other_consonants) = _sound(one), _sound(other)
    if consonants != other_consonants or (not consonants and len(one) != len(other)):
        return False
    return ratio(first, second) >= (100, 85, 66, 60, 50)[min(len(consonants), 4)]


def consonants(word: str) -> str:
    """What all words that sound alike have in common."""
    return _sound(word)[1]


@lru_cache(maxsize=50_000)
def _sound(word: str) -> tuple[str, str]:
    if word.isascii():
        spoken = re.sub(_CLUSTER, lambda found: _CLUSTERS[found[0]], word).translate(_LATIN)
    else:
        spoken = word.replace("дж", "ж").replace("тс", "с").translate(_RUSSIAN)
    spoken = re.sub(r"(.)(?=\1)", "", spoken)
    return spoken, spoken.translate(_NO_VOWELS)
