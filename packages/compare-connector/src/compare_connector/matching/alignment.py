"""Where an offer says the query's terms, in whatever spelling."""

from collections import defaultdict
from collections.abc import Iterator, KeysView
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from rapidfuzz.distance import OSA

from compare_connector.matching.language.morphology import analyse, are_cognate
from compare_connector.matching.language.sound import consonants, sound_alike
from compare_connector.matching.language.text import is_russian
from compare_connector.matching.language.usage import usage
from compare_connector.matching.parsing.product import Product
from compare_connector.matching.parsing.tokens import Token
from compare_connector.matching.wanted import Wanted

Hits = list[set[int]]
"""For each term of the query, its positions among some tokens."""

_SHORTEST_MISSPELT = 6
_SHORTEST_RUN_TOGETHER = 11


@dataclass
class Aligned:
    """`hits` place the terms in the title, `brand_hits` in the brand field and `detail_hits` in the specs."""

    product: Product
    hits: Hits
    brand_hits: Hits
    detail_hits: Hits
    positions: set[int]  # of all the title's hits

    def says(self, index: int) -> bool:
        return bool(self.hits[index] or self.brand_hits[index] or self.detail_hits[index])

    @cached_property
    def left_over(self) -> KeysView[Token]:
        """The title's words that are neither the query's, nor its own brand, nor its name for the thing."""
        product = self.product
        taken = self.positions | {noun.position for noun in product.nouns[:1]}
        said = {token.key for token in product.brand} | {product.tokens[position].key for position in taken}
        roles = ("word", "synonym", "kind", "brand", "line")
        own = (t for t in product.tokens if t.role in roles and t.key not in said and t.zone != "without")
        return dict.fromkeys(own).keys()


class Aligner:
    """Remembers what each word of the titles was found to say."""

    def __init__(self, wanted: Wanted) -> None:
        self._terms, self._is_title = wanted.terms, wanted.is_title
        self._seen: dict[tuple[str, str], tuple[int, ...]] = {}
        self._nowhere: Hits = [set() for _ in self._terms]
        self._joined = {
            first.text + second.text: (index, index + 1)
            for index, (first, second) in enumerate(pairwise(self._terms))
            if "number" not in (first.role, second.role)
        }
        self._by_clue: defaultdict[str, set[int]] = defaultdict(set)
        for index, term in enumerate(self._terms):
            for clue in _clues(term, by_sound=True):
                self._by_clue[clue].add(index)
        self._alphabets = {is_russian(term.text) for term in self._terms if term.role != "number"}

    def align(self, product: Product) -> Aligned:
        hits = self.find(product.tokens)
        return Aligned(product, hits, self.find(product.brand), self.find(product.details), set().union(*hits))

    def find(self, tokens: list[Token]) -> Hits:
        if not tokens:
            return self._nowhere
        hits: Hits = [set() for _ in self._terms]
        for position, token in enumerate(tokens):
            if token.role in ("measure", "end"):
                continue
            found = self._seen.get((token.text, token.key))
            if found is None:
                found = self._seen[token.text, token.key] = self._terms_said_by(token)
            for index in found:
                if _zones_agree(self._terms[index].zone, token.zone):
                    hits[index].add(position)
        for term, positions in zip(self._terms, hits, strict=True):
            if not positions and term.role == "word" and len(term.text) > 3:
                positions.update(_in_pieces(term, tokens))
        return hits

    def _terms_said_by(self, token: Token) -> tuple[int, ...]:
        if token.role == "number":
            return tuple(at for at, term in enumerate(self._terms) if term.role == "number" and term.key == token.key)
        clues = _clues(token, by_sound=(not is_russian(token.text)) in self._alphabets)
        likely = {index for clue in clues for index in self._by_clue.get(clue, ())}
        said = tuple(index for index in likely if self._says(token, self._terms[index]))
        return said or self._joined.get(token.text) or self._run_together(token)

    def _says(self, token: Token, term: Token) -> bool:
        if term.key == token.key or term.text == token.text:
            return True
        if term.role == "number" or token.role == "link" or (term.sense.name and token.sense.name):
            return False
        return self._is_misspelling(token, term) or any(_is_spelling(word, term) for word in token.text.split())

    def _run_together(self, token: Token) -> tuple[int, ...]:
        """The terms in a word that has lost its spaces: "средстводляудаления"."""
        if len(token.text) < _SHORTEST_RUN_TOGETHER or not _is_strange(token):
            return ()
        found = tuple(at for at, term in enumerate(self._terms) if len(term.text) > 3 and term.text in token.text)
        return found if len(found) > 1 or len(token.text) > 1.5 * _SHORTEST_RUN_TOGETHER else ()

    def _is_misspelling(self, token: Token, term: Token) -> bool:
        """A seller's slip. One in a listed brand is left to be judged as an imitation."""
        if min(len(token.text), len(term.text)) < _SHORTEST_MISSPELT or term.role in ("brand", "line"):
            return False
        if OSA.distance(token.text, term.text, score_cutoff=1) > 1:
            return False
        are_coined = len(term.text) >= _SHORTEST_RUN_TOGETHER and not (token.word.is_known or term.word.is_known)
        return are_coined or _is_strange(token) or (self._is_title and _is_strange(term))


def _clues(token: Token, *, by_sound: bool) -> Iterator[str]:
    """Two spellings of one word share at least one of these, so no other pair need be compared."""
    yield token.key
    for word in token.text.split():
        yield word[:3]
        yield word[-3:]
        if by_sound:
            yield from consonants(word)
            if len(word) > 4 and is_russian(word):
                yield from consonants(analyse(word).lemma)


def _is_spelling(word: str, term: Token) -> bool:
    if is_russian(term.text) == is_russian(word):
        return term.text == word or (is_russian(word) and are_cognate(term.word, analyse(word)))
    is_long = min(len(term.text), len(word)) > 4
    return sound_alike(term.text, word) or (is_long and sound_alike(term.word.lemma, analyse(word).lemma))


def _is_strange(token: Token) -> bool:
    return token.role == "word" and not token.word.is_known and not usage(token.key).families


def _zones_agree(asked: str, said: str) -> bool:
    """Neither "без сахара" is "с сахаром", nor oil "с добавлением оливкового" olive oil."""
    if said == "with a trace of":
        return asked in ("with", said)
    return (asked == "without") == (said == "without")


def _in_pieces(term: Token, tokens: list[Token]) -> list[int]:
    """Finds "reptomin" in "Repto Min", and "поверхностей" in "поверхн."."""
    for position, token in enumerate(tokens[:-1]):
        if term.text.startswith(token.text):
            after = tokens[position + 1]
            if token.text + after.text == term.text:
                return [position, position + 1]
            if after.gap.startswith(".") and len(token.text) > 2 and is_russian(token.text):
                return [position]
    return []
