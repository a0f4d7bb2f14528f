"""What a query asks for, and where a title says the same."""

from dataclasses import dataclass, field
from itertools import pairwise
from os.path import commonprefix

from compare_connector.matching.reading import ADD_ONS, Reading, read
from compare_connector.matching.sound import consonants, sound_alike
from compare_connector.matching.text import is_russian, stem
from compare_connector.matching.tokens import Token
from compare_connector.matching.vocabulary import Sense, vocabulary

NAMING_ROLES = frozenset({"word", "number", "brand", "line", "tier", "synonym", "kind"})
MAX_TERMS = 40

Hits = list[list[int]]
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
        hits: Hits = [[] for _ in self.terms]
        for position, token in enumerate(tokens):
            if token.role in ("measure", "end"):
                continue
            found = self._seen.get((token.text, token.key))
            if found is None:
                found = self._seen[token.text, token.key] = self._terms_said_by(token)
            for index in found:
                if (token.zone == "without") == (self.terms[index].zone == "without"):
                    hits[index].append(position)
        for term, positions in zip(self.terms, hits, strict=True):
            if not positions and term.role != "number" and len(term.text) > 3:
                positions += _written_apart(term, tokens)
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
        if " " in token.text:
            return term.text in token.text.split()
        if is_russian(term.text) == is_russian(token.text):
            return is_russian(term.text) and term.text[:3] == token.text[:3] and _same_root(term.text, token.text)
        heard = consonants(token.text)
        if heard not in self._sounds[index] and heard[:-1] not in self._sounds[index]:
            return False
        if min(len(term.text), len(token.text)) < 5:
            return sound_alike(term.text, token.text)
        return sound_alike(term.text, token.text) or sound_alike(stem(term.text), stem(token.text))


def want(text: str) -> Wanted:
    query = read(text)
    terms = [token for token in query.tokens if token.role in NAMING_ROLES and token.sense not in query.kinds[:1]]
    kind = query.kinds[0] if query.kinds else query.implied if _opens_with_line(terms) else None
    return Wanted(query, kind, terms[:MAX_TERMS], makers_of([term for term in terms if term.zone != "for"]))


def makers_of(tokens: list[Token]) -> frozenset[str]:
    """The brands that the tokens name or imply: "iphone" gives Apple."""
    named = [token.sense for token in tokens if token.role in ("brand", "line")]
    return frozenset(name for sense in named for name in (sense.name, *sense.parents))


def _opens_with_line(terms: list[Token]) -> bool:
    """ "ps5 slim" asks for a console, but "elden ring ps5" does not."""
    for term in terms:
        if term.sense.kind:
            return True
        if term.role == "word" and not is_russian(term.text):
            return False
    return False


def _written_apart(term: Token, tokens: list[Token]) -> list[int]:
    """Finds "reptomin" in "Repto Min"."""
    for position, token in enumerate(tokens[:-1]):
        if term.text.startswith(token.text) and token.text + tokens[position + 1].text == term.text:
            return [position, position + 1]
    return []


def _same_root(one: str, other: str) -> bool:
    """One word in two cases, or a noun and its adjective: "чесноком" and "чесночный"."""
    if len(commonprefix([one, other])) < min(len(one), len(other)) - 4:
        return False
    short, long = sorted((stem(one), stem(other)), key=len)
    shared = len(commonprefix([short, long]))
    suffixes = vocabulary().rules["adjective_suffixes"]
    return short == long or (shared >= max(4, len(short) - 1) and long[shared:] in suffixes)
