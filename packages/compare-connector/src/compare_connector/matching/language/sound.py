"""Whether a Russian and a Latin spelling are the same name: "керхер" and "karcher"."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from rapidfuzz.fuzz import ratio

# Hushing sounds all become "h", since "ch" is "х" in Karcher, "ш" in Chanel and "ч" in Chicco.
_RUSSIAN = str.maketrans("абвгдежзийклмнопрстуфхцчшщыэюя", "abvgdegsiiklmnoprstufhshhhieua", "ъь")
_LATIN = str.maketrans("cqwyjz", "kkvigs")
_CLUSTERS = {"sch": "h", "tch": "h", "sh": "h", "ch": "h", "kh": "h", "zh": "g", "ph": "f", "th": "t", "ts": "s"}
_CLUSTERS |= {"ght": "t", "qu": "kv", "wh": "v", "x": "ks", "ee": "i", "oo": "u", "ce": "se", "ci": "si", "cy": "si"}
_CLUSTERS |= {"cci": "hi", "ya": "a", "yu": "u", "tion": "hn", "dg": "g", "ow": "ou", "ew": "u"}
_CLUSTER = "|".join(_CLUSTERS)
# Other ways to read a Latin spelling, as in Dolce, Rocher, Tech, Walker, Dewal, Hugo, Jura, Xiaomi and Bluetooth.
_READINGS = (
    (r"c(?=[ei])", "ch"),
    (r"(?<=[aeiou])[trsxd]$|(?<=[aeiou])gh", ""),
    (r"ch(?![ei])|ch$", "k"),
    (r"w", "u"),
    (r"(?<=[eo])w", "v"),
    (r"(?<![cstpkzgw])h(?=[aeiouy])", "g"),
    (r"j", "i"),
    (r"^x|th", "s"),
)
_NO_VOWELS = str.maketrans("", "", "aeiou")


def sound_alike(one: str, other: str) -> bool:
    """Consonants must agree. The fewer there are, the closer the vowels must be."""
    return any(
        ratio(first, _sounds(other)[shared]) >= (100, 85, 66, 60, 50)[min(len(shared), 4)]
        for shared, first in _sounds(one).items()
        if shared in _sounds(other) and (shared or len(one) == len(other))
    )


def consonants(word: str) -> Iterable[str]:
    """Of each way to read the word. Words that sound alike have one of these in common."""
    return _sounds(word).keys()


def spoken(word: str) -> str:
    """The word in one rough alphabet of sounds."""
    return next(iter(_sounds(word).values()))


@lru_cache(maxsize=50_000)
def _sounds(word: str) -> dict[str, str]:
    """Each reading by its consonants, the plainest first."""
    if word.isascii():
        others = (_pattern(rule).sub(sound, word) for rule, sound in _READINGS) if len(word) > 3 else ()
        spellings = dict.fromkeys((word, *others))
        readings = [_pattern(_CLUSTER).sub(lambda it: _CLUSTERS[it[0]], each).translate(_LATIN) for each in spellings]
    else:
        readings = [word.replace("дж", "ж").replace("дз", "з").replace("тс", "с").translate(_RUSSIAN)]
    sounds: dict[str, str] = {}
    for reading in readings:
        single = _pattern(r"(.)(?=\1)").sub("", reading)
        sounds.setdefault(single.translate(_NO_VOWELS), single)
    return sounds


_pattern = cache(re.compile)  # quicker to reach than the cache of `re`
