"""What a title calls its maker and its model, in a form that is the same in every shop."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from compare_connector.matching.language.usage import usage
from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.parsing.names import code_around, is_proper
from compare_connector.matching.parsing.nouns import ADD_ONS
from compare_connector.matching.parsing.product import Product
from compare_connector.matching.parsing.tokens import Token

SHORT = 2  # letters; such a word is part of a code, as in "S10" and "520 BT"
LONG_NUMBER = 3  # digits; such a number names a model with no other word


@dataclass(frozen=True)
class Name:
    maker: str | None
    numbers: tuple[str, ...] = ()
    marks: frozenset[str] = frozenset()  # what no title of this model leaves out: "S", "Pro", "Redmi"
    words: frozenset[str] = frozenset()  # the rest, such as "Tune"
    is_code: bool = False  # the numbers and marks identify it, so a title may leave out its words

    @property
    def is_known(self) -> bool:
        return bool(self.maker and (self.numbers or self.words))

    @property
    def core(self) -> tuple[str | None, tuple[str, ...], frozenset[str]]:
        return self.maker, self.numbers, self.marks


def stated_maker(product: Product) -> str | None:
    """From the brand field. That of "Redmi" is Xiaomi."""
    tokens = product.brand[:-1]
    listed = next((token for token in tokens if token.role == "brand" or _has_maker(token)), None)
    return _maker_of(listed) if listed else "".join(token.text for token in tokens) or None


def name_of(product: Product, makers: Collection[str]) -> Name:
    """`makers` are those of the other offers' brand fields, by which an unlisted brand is known in a title."""
    maker = _maker(product, makers)
    tokens = name_tokens(product, maker)
    first = next((at for at, token in enumerate(tokens) if token.role == "number"), len(tokens))
    numbers = tuple(token.key for token in tokens if token.role == "number")
    marks = {token.key for at, token in enumerate(tokens) if token.role != "number" and (at > first or _is_mark(token))}
    marks |= {token.key for token in (*product.stated("tier"), *product.brand) if not token.zone and _is_tier(token)}
    words = {token.key for token in tokens if token.role != "number"} - marks
    is_lettered = any(token.role == "word" and len(token.key) <= SHORT for token in tokens)
    is_code = bool(numbers) and (is_lettered or any(len(number) >= LONG_NUMBER for number in numbers))
    if not (is_code or words):
        return Name(maker, marks=frozenset(marks | set(numbers)))
    if not numbers:
        words |= _sort(product, maker)
    return Name(maker, numbers, frozenset(marks | _fit(product)), frozenset(words), is_code)


def name_tokens(product: Product, maker: str | None) -> list[Token]:
    """The model's name without its maker, its colour and its features."""
    rules, all_tokens = vocabulary().rules, product.tokens
    places = set(product.model)
    places |= {near for at in product.model if all_tokens[at].role == "number" for near in code_around(all_tokens, at)}
    run = [all_tokens[at] for at in sorted(places) if not all_tokens[at].zone]
    own = _spelling(run, maker)
    if own and own[-1] is not run[-1]:  # what stands before the maker describes the thing
        run = [token for at, token in enumerate(run) if at > run.index(own[0]) or token.role == "line"]
    kept: list[Token] = []
    for token in run:
        is_colour = token.role == "colour" and any(each.role == "number" for each in kept)
        is_feature = token.key in rules["not_in_names"] or token.key in rules["not_in_models"]
        is_maker = token in own or token.role == "brand" or token.key == maker
        if not (is_colour or is_feature or is_maker or token.role in ("new", "noise", "measure", "kind")):
            kept.append(token)
    return kept


def written(product: Product, tokens: Sequence[Token]) -> str:
    """The tokens in the seller's own letter case."""
    said = ""
    for at, token in enumerate(tokens):
        is_next = at > 0 and product.tokens.index(token) == product.tokens.index(tokens[at - 1]) + 1
        said += (token.gap if is_next and token.gap in ("", "-", ".", "/") else " ") + token.text
    return " ".join(as_in(product.text, word) for word in said.split())


def as_in(title: str, word: str) -> str:
    found = re.search(rf"(?i)(?<![^\W\d]){re.escape(word)}(?![^\W\d])", title)
    return found[0] if found else word.title()


def _maker(product: Product, makers: Collection[str]) -> str | None:
    """The title outranks the brand field, which may hold a seller's name. A chip's maker is not the card's."""
    own, stated = [token for token in product.tokens if not token.zone], stated_maker(product)
    if stated and _spelling(own, stated):
        return stated
    lines = [token for token in own if _has_maker(token)]
    is_generic = product.kind is not None and product.kind.name in vocabulary().rules["made_by_many"]
    chips = {_maker_of(line) for line in lines} if is_generic else set()
    listed = (_maker_of(token) for token in (*(each for each in own if each.role == "brand"), *lines))
    run = [token for at in product.model if (token := product.tokens[at]) in own]
    seen = (token.text for token in run if token.text in makers and token.role == "word")
    opening = run[0].text if len(run) > 1 and _may_be_maker(run[0]) and not run[1].attached else None
    known = next((maker for maker in listed if maker not in chips), None) or next(seen, None)
    return known or stated or opening or min(chips, default=None)


def _has_maker(token: Token) -> bool:
    return token.role == "line" and bool(token.sense.parents)


def _maker_of(token: Token) -> str:
    return token.sense.parents[-1] if token.sense.parents else token.key


def _may_be_maker(token: Token) -> bool:
    is_feature = token.key in vocabulary().rules["not_in_models"]
    return token.role == "word" and len(token.text) > SHORT and not is_feature


def _spelling(tokens: Sequence[Token], maker: str | None) -> Sequence[Token]:
    """The tokens that spell the maker, whose name may be several words."""
    for start, token in enumerate(tokens):
        if token.role == "brand" and token.key == maker:
            return [token]
        for end in range(start + 1, start + 4):
            if "".join(each.text for each in tokens[start:end]) == maker:
                return tokens[start:end]
    return []


def _is_tier(token: Token) -> bool:
    return token.role == "tier" or token.key in vocabulary().rules["sub_brands"]


def _is_mark(token: Token) -> bool:
    return _is_tier(token) or (len(token.key) <= SHORT and token.role != "line")


def _sort(product: Product, maker: str | None) -> set[str]:
    """A name with no number may cover a whole range, whose goods differ in a flavour, a purpose or a further name."""
    own = _spelling(product.tokens, maker)
    return {
        token.key
        for token in product.tokens
        if token not in own and token.key not in vocabulary().rules["not_in_names"]
        if token.role in ("facet", "synonym", "number")
        or (token.role == "word" and (is_proper(token) or usage(token.key).is_variety))
    }


def _fit(product: Product) -> set[str]:
    """What makes another choice of the same name: a screen's size, or the device that an accessory is for."""
    if product.kind is None:
        return set()
    if product.kind.group in ADD_ONS:
        return {product.tokens[at].key for at in product.model if product.tokens[at].zone == "for"}
    is_screen = vocabulary().rules["priced_by"].get(product.kind.name) == "in"
    return {f"{round(inches)} in" for inches in product.values("in")[-1:] if is_screen}
