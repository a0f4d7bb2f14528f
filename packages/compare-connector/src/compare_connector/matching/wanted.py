"""What a query asks for, and where a title says the same."""

from dataclasses import dataclass, field
from itertools import pairwise

from rapidfuzz.distance import Prefix

from compare_connector.matching.sound import consonants, sound_alike
from compare_connector.matching.text import is_russian, stem
from compare_connector.matching.titles import ADD_ONS, Reading, opens_with_line, read
from compare_connector.matching.tokens import Token
from compare_connector.matching.vocabulary import Sense, vocabulary

NAMING_ROLES = frozenset({"word", "number", "brand", "line", "tier", "synonym", "kind"})
MAX_TERMS = 40

Hits = list[set[int]]
"""For each term of the query, its positions among a title's tokens."""


@dataclass
class Wanted:
    """`terms` are the query's words and numbers that name the product, in order; the rest is in `query`."""

    query: Reading
    kind: Sense | None
    terms: list[Token]
    makers: frozenset[str]
    _seen: dict[tuple[str, str], tuple[int, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.is_add_on = self.kind is not None and self.kind.group in ADD_ONS
        self.numbers = [index for index, term in enumerate(self.terms) if term.role == "number"]
        self._joined = {
            first.text + second.text: (index, index + 1)
            for index, (first, second) in enumerate(pairwise(self.terms))
            if "number" not in (first.role, second.role)
        }
        self._sounds = [(consonants(term.text), consonants(stem(term.text))) for term in self.terms]

    def find(self, tokens: list[Token]) -> Hits:
        hits: Hits = [set() for _ in self.terms]
        for position, token in enumerate(tokens):
            if token.role in ("measure", "end"):
                continue
            found = self._seen.get((token.text, token.key))
            if found is None:
                found = self._seen[token.text, token.key] = self._terms_said_by(token)
            for index in found:
                if _zones_agree(self.terms[index].zone, token.zone):
                    hits[index].add(position)
        for term, positions in zip(self.terms, hits, strict=True):
            if not positions and term.role == "word" and len(term.text) > 3:
                positions.update(_written_apart(term, tokens))
        return hits

    def _terms_said_by(self, token: Token) -> tuple[int, ...]:
        if token.role == "number":
            return tuple(index for index in self.numbers if self.terms[index].key == token.key)
        said = tuple(index for index in range(len(self.terms)) if self._says(token, index))
        return said or self._joined.get(token.text, ())

    def _says(self, token: Token, index: int) -> bool:
        term = self.terms[index]
        if term.key == token.key or term.text == token.text:
            return True
        if term.role == "number" or token.role == "link" or (term.sense.name and token.sense.name):
            return False
        return any(self._is_spelling(word, index) for word in token.text.split())

    def _is_spelling(self, word: str, index: int) -> bool:
        asked = self.terms[index].text
        if is_russian(asked) == is_russian(word):
            return asked == word or (is_russian(asked) and asked[:3] == word[:3] and _same_root(asked, word))
        heard = consonants(word)
        if heard not in self._sounds[index] and heard[:-1] not in self._sounds[index]:
            return False
        return sound_alike(asked, word) or (min(len(asked), len(word)) > 4 and sound_alike(stem(asked), stem(word)))


def want(text: str) -> Wanted:
    query = read(text)
    terms = [token for token in query.tokens if token.role in NAMING_ROLES and token.sense not in query.kinds[:1]]
    kind = query.kinds[0] if query.kinds else query.implied if opens_with_line(terms) else None
    own = [term for term in terms if term.zone != "for" and not _is_other_product(term, kind)]
    return Wanted(query, kind, terms[:MAX_TERMS], makers_of(own))


def _is_other_product(term: Token, kind: Sense | None) -> bool:
    """Nvidia does not make the laptop of "ноутбук rtx 4060", nor Sony the wheel of "руль ps5"."""
    if not term.sense.kind or kind is None:
        return False
    made = vocabulary().kinds[term.sense.kind]
    return made is not kind and kind.name not in made.parents


def makers_of(tokens: list[Token]) -> frozenset[str]:
    """The brands that the tokens name or imply: "iphone" gives Apple."""
    named = [token.sense for token in tokens if token.role == "brand" or (token.role == "line" and token.sense.parents)]
    return frozenset(name for sense in named for name in (sense.name, *sense.parents))


def _zones_agree(asked: str, said: str) -> bool:
    """Neither "без сахара" is "с сахаром", nor oil "с добавлением оливкового" olive oil."""
    if said == "with a trace of":
        return asked in ("with", said)
    return (asked == "without") == (said == "without")


def _written_apart(term: Token, tokens: list[Token]) -> list[int]:
    """Finds "reptomin" in "Repto Min"."""
    for position, token in enumerate(tokens[:-1]):
        if term.text.startswith(token.text) and token.text + tokens[position + 1].text == term.text:
            return [position, position + 1]
    return []


def _same_root(one: str, other: str) -> bool:
    """One word in two cases, or a noun and its adjective: "чесноком" and "чесночный"."""
    if Prefix.similarity(one, other) < min(len(one), len(other)) - 4:
        return False
    short, long = sorted((stem(one), stem(other)), key=len)
    shared = Prefix.similarity(short, long)
    suffixes = vocabulary().rules["adjective_suffixes"]
    return short == long or (len(short) > 3 and shared >= len(short) - 1 and long[shared:] in suffixes)
