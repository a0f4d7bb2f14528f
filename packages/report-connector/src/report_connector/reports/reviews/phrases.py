"""The phrases that one group of reviews uses far more often than another."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import snowballstemmer

LONGEST = 4  # words
FEWEST_REVIEWS = 3  # that must use a phrase
CHANCE = 6.63  # the G statistic that chance alone reaches for one phrase in a hundred
SAME_REVIEWS = 0.75  # a phrase whose reviews are this much those of a related one adds nothing
NEGATIONS = frozenset(("не", "без"))
STICKY = NEGATIONS | {"очень"}  # as in «не очень удобно»
FILLERS = frozenset(
    re.findall(
        r"\w+",
        """а б бы был была были было быть в вам вас весь во вообще вот все всего всем всех вы где да даже для до его ее
        ей если есть еще же за и из или им их к как когда ко который кто ли либо меня мне мной мой моя мы на над нам нас
        него нее нет нету ни них но ну о об он она они оно от очень по под после потом при про просто с сам сама свой
        себе себя со совсем сразу так такая также такой там те тем то того тоже только тот тут ты у уже хотя чем через
        что чтобы эта эти это этого этом этот эту я товар""",
    )
)

Stems = tuple[str, ...]


class Phrase(NamedTuple):
    text: str  # as it is most often written
    reviews: int
    share: float
    other_reviews: int  # in the other group
    other_share: float
    example: str


class _Group:
    """Word forms count as one word, and a review counts once however often it repeats a phrase."""

    def __init__(self, texts: Sequence[str], stem: Callable[[str], str]) -> None:
        self.texts = texts
        self.users: defaultdict[Stems, set[int]] = defaultdict(set)
        self.spellings: defaultdict[Stems, list[str]] = defaultdict(list)
        for number, text in enumerate(texts):
            for words in _runs_of_words(text):
                stems = tuple(map(stem, words))
                self.users[stems].add(number)
                self.spellings[stems].append(" ".join(words))


def telling_phrases(one: Sequence[str], other: Sequence[str], most: int) -> tuple[list[Phrase], list[Phrase]]:
    """Those of each group, the most telling first."""
    stem = cache(snowballstemmer.stemmer("russian").stemWord)
    first, second = _Group(one, stem), _Group(other, stem)
    return _telling(first, second, most), _telling(second, first, most)


def _telling(group: _Group, other: _Group, most: int) -> list[Phrase]:
    size, other_size = len(group.texts), len(other.texts)
    scores = {
        stems: _g_statistic(len(users), size, len(other.users.get(stems, ())), other_size)
        for stems, users in group.users.items()
        if len(users) >= FEWEST_REVIEWS
    }
    chosen: list[Stems] = []
    for stems in sorted(scores, key=lambda stems: (-scores[stems], -len(stems), stems)):
        if scores[stems] < CHANCE or len(chosen) == most:
            break
        if not any(_repeats(stems, earlier, group) for earlier in chosen):
            chosen.append(stems)

    def phrase_of(stems: Stems) -> Phrase:
        users, others = group.users[stems], len(other.users.get(stems, ()))
        example = min((group.texts[number] for number in sorted(users)), key=lambda text: abs(len(text) - 100))
        text = Counter(group.spellings[stems]).most_common(1)[0][0]
        return Phrase(text, len(users), round(len(users) / size, 4), others, round(others / other_size, 4), example)

    return list(map(phrase_of, chosen))


def _repeats(stems: Stems, earlier: Stems, group: _Group) -> bool:
    users = group.users[stems]
    return not set(stems).isdisjoint(earlier) and len(users & group.users[earlier]) >= SAME_REVIEWS * len(users)


def _runs_of_words(text: str) -> Iterator[list[str]]:
    """Within a clause. A negation stays with its word, so «не течет» is never counted as «течет»."""
    for clause in re.split(r"[.,;:!?()\n…]| [-–—] ", text.lower().replace("ё", "е")):
        words: list[str] = []
        for word in re.findall(r"[^\W_]+", clause):
            if words and words[-1].rpartition(" ")[2] in STICKY and words[-1] != "очень":
                words[-1] += f" {word}"
            else:
                words.append(word)
        bounds = [word not in FILLERS and word not in NEGATIONS and not word.isdecimal() for word in words]
        for start in range(len(words)):
            for end in range(start, min(start + LONGEST, len(words))):
                if bounds[start] and bounds[end]:
                    yield words[start : end + 1]


def _g_statistic(uses: int, size: int, other_uses: int, other_size: int) -> float:
    """How unlikely it is that both groups use a phrase equally often. 0 if the first uses it less."""
    if uses / size <= other_uses / other_size:
        return 0
    share = (uses + other_uses) / (size + other_size)
    cells = (
        (uses, size * share),
        (size - uses, size * (1 - share)),
        (other_uses, other_size * share),
        (other_size - other_uses, other_size * (1 - share)),
    )
    return 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen)
