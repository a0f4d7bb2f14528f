"""What a query asks for."""

import re
from dataclasses import dataclass
from functools import cached_property

from compare_connector.matching.language.usage import usage
from compare_connector.matching.language.vocabulary import Sense, vocabulary
from compare_connector.matching.parsing.names import code_around, is_proper, plain_code
from compare_connector.matching.parsing.nouns import ADD_ONS, Noun, opens_with_line
from compare_connector.matching.parsing.product import Product, makers_of
from compare_connector.matching.parsing.tokens import Token

NAMING_ROLES = frozenset({"word", "number", "brand", "line", "tier", "synonym", "kind"})
MAX_TERMS = 40
_LONGEST_TYPED = 8  # words


@dataclass
class Wanted:
    """`terms` are the query's words and numbers that name the product, in order; the rest is in `query`.

    A shopper means every word that they type. A shop's title, pasted or linked, also describes the product in words
    that another shop would not use, so of a query that `is_title` only the terms in `model` are sure to be needed.
    """

    query: Product
    noun: Noun | None
    kind: Sense | None
    terms: list[Token]
    is_title: bool

    @cached_property
    def model(self) -> list[int]:
        """The terms of the brand and the model's name."""
        in_name = {self.query.tokens[position] for position in self.query.model}
        return [index for index, term in enumerate(self.terms) if term in in_name]

    @cached_property
    def brand(self) -> list[int]:
        """The terms that are a listed brand, or the linked product's."""
        stated = {token.key for token in self.query.brand if token.role in ("word", "brand")}
        needed = self.model if self.is_title else range(len(self.terms))
        return [
            at for at, term in enumerate(self.terms) if term.key in stated or (term.role == "brand" and at in needed)
        ]

    @cached_property
    def code(self) -> int | None:
        """The term of a code or a line's number that identifies the product with no other word."""
        for index in self.numbers:
            number, before = self.terms[index], self.terms[max(index - 1, 0)]
            has_letters = index > 0 and before.key.isascii() and (number.attached or len(before.key) <= 4)
            if len(number.key) >= 5 or (has_letters and len(number.key + before.key) >= 5 and len(number.key) >= 3):
                return index
        return None

    @cached_property
    def numbers(self) -> list[int]:
        return [index for index, term in enumerate(self.terms) if term.role == "number"]

    @cached_property
    def names(self) -> list[int]:
        return [index for index, term in enumerate(self.terms) if is_proper(term)]

    @cached_property
    def makers(self) -> frozenset[str]:
        own = [term for term in self.terms if term.zone != "for" and not self._is_other_product(term)]
        return makers_of(own + self.query.brand)

    @cached_property
    def is_add_on(self) -> bool:
        return self.kind is not None and self.kind.group in ADD_ONS

    @cached_property
    def names_product(self) -> bool:
        return bool(self.terms or self.kind or self.query.measures or self.query.stated("facet"))

    @cached_property
    def is_specific(self) -> bool:
        """Whether it names one product, whose prices are comparable, and not "кроссовки nike" or a case."""
        own = [term for term in self.terms if not term.zone or (term.zone == "for" and self.is_title)]
        if self.is_add_on or len(own) + len(self.makers) < 2:
            return False
        if any(term.key in vocabulary().rules["one_model_lines"] for term in own):
            return True
        latin = sum(term.role == "tier" or (term.role == "word" and term.text.isascii()) for term in own)
        has_name = bool(self.makers) or any(term.text.isascii() and term.text.isalpha() for term in own)
        return (has_name and any(term.role == "number" for term in own)) or latin >= (1 if self.makers else 3)

    def is_made_by_many(self, offer: Product) -> bool:
        """One chip or one text is sold under many brands."""
        kind = offer.kind or self.kind
        return kind is not None and kind.name in vocabulary().rules["made_by_many"]

    def _is_other_product(self, term: Token) -> bool:
        """Nvidia does not make the laptop of "ноутбук rtx 4060", nor Sony the wheel of "руль ps5"."""
        if not term.sense.kind or self.kind is None:
            return False
        made = vocabulary().kinds[term.sense.kind]
        return made is not self.kind and self.kind.name not in made.parents


def want(query: Product, *, is_linked: bool = False) -> Wanted:
    is_title = is_linked or _looks_like_title(query)
    noun = _head(query, is_title=is_title)
    heads = {each.kind for each in query.nouns if each is noun or (noun and each.place == "compound")}
    taken = {each.token for each in query.nouns if each.kind in heads}
    taken |= _in_part_numbers(query) if is_title else set()
    terms = [t for t in query.tokens if t.role in NAMING_ROLES and t not in taken and t.sense not in heads]
    kind = noun.kind if noun else query.implied if opens_with_line(terms) else None
    said = {name for term in terms for name in (term.key, *term.sense.parents)}
    brand = [token for token in query.brand if token.role in NAMING_ROLES and token.key not in said]
    return Wanted(query, noun, kind, (terms + brand)[:MAX_TERMS], is_title)


def _in_part_numbers(query: Product) -> set[Token]:
    """A maker's number in brackets is compared whole, so its pieces are no terms."""
    tokens = query.tokens
    starts = (at for at, token in enumerate(tokens) if token.gap[-1:] in ("(", "[") and at not in query.model)
    codes = ([tokens[at] for at in code_around(tokens, start)] for start in starts if query.part_numbers)
    texts = ((code, plain_code("".join(token.text for token in code))) for code in codes)
    return {token for code, text in texts if text in query.part_numbers for token in code}


def _head(query: Product, *, is_title: bool) -> Noun | None:
    """After a name, a shopper's unlisted noun is as often a flavour or a theme: "грин милк миндаль"."""
    for noun in query.nouns[:_LONGEST_TYPED]:
        if noun.is_listed and not (is_title and _is_afterthought(query, noun)):
            return noun
        is_common = noun.token.word.is_known and not any(map(is_proper, query.tokens[:-1]))  # "картофель"
        is_first = noun.place == "opening" or (is_title and _follows_name(query, noun))
        if is_first and (is_common or usage(noun.token.key).is_kind):
            return noun
    return None


def _follows_name(query: Product, noun: Noun) -> bool:
    before = query.tokens[: noun.position]
    return not query.implied and all(is_proper(t) or not t.word.is_noun for t in before if t.role != "measure")


def _is_afterthought(query: Product, noun: Noun) -> bool:
    """The spray of "Средство для стекол Clin, спрей" is one more word about it."""
    return any(token.zone == "for" for token in query.tokens[: noun.position]) and not _follows_name(query, noun)


def _looks_like_title(query: Product) -> bool:
    """Shoppers type few words and hardly any punctuation."""
    words = sum(bool(token.text) and not token.attached and token.role != "link" for token in query.tokens)
    return words > _LONGEST_TYPED or (words > 3 and re.search(r"\D,|, |[(\[|]|/ | /| - ", query.text) is not None)
