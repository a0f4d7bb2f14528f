"""What a title calls its model, in a form that is the same in every shop."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from compare_connector.choice.makers import own_tokens, spelling
from compare_connector.matching.language.text import is_russian, normalise
from compare_connector.matching.language.usage import usage
from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.parsing.names import code_around, is_proper, plain_code
from compare_connector.matching.parsing.nouns import ADD_ONS
from compare_connector.matching.parsing.product import Product
from compare_connector.matching.parsing.tokens import Token

SHORT = 2  # letters; such a word is part of a code, as in "S10" and "520 BT"
LONG_NUMBER = 3  # digits; such a number names a model with no other word
FEATURE_CODE = r"""(?x) mp[34] | ipx?\d\d? | spf\d+ | [2-9]d | (?:usb|bt|qc|hdmi)\d(?:\.\d)? | \d\ in\ \d | lr\d+
    | rj\d\d | cat[5-8][ea]? | gu10 | [\d.]+[xх*][\d.]+\W?[xх*см].*"""
STANDARD = r"[aа][2-6]|[eе](?:14|27)|(?:6|10|16|25|32)[aа]"  # paper, a lamp's base, a current; but a device's model
PART_NUMBER = r"[a-z]{2,}\d[\da-z]"
MISREAD = r"\d{3,} ?[a-z]"
YEAR = r"20[12]\d"
CHIP_OR_YEAR = rf"\b(?:[mi]\d|ryzen \d|{YEAR})\b"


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


def name_of(product: Product, maker: str | None) -> Name:
    tokens, part_number = _without_part_number(_tokens(product, maker))
    numbers = tuple(map(_key, filter(_is_number, tokens)))
    if _has_article(product) and (article := next((each for each in numbers if len(each) > LONG_NUMBER), None)):
        return Name(maker, (article,), is_code=True)
    lead = list(takewhile(lambda token: not _is_number(token), tokens))
    marks = {_key(token) for token in tokens if token not in lead or len(token.key) <= SHORT} - set(numbers)
    marks |= _tiers(product)
    words = {token.key for token in (*lead, *(each for each in product.brand if each.role == "line"))} - marks
    is_numbered_device = bool(numbers) and is_device(product) and maker in vocabulary().brands  # "Honor 90"
    if not (_is_code(tokens) or words or is_numbered_device):
        return Name(maker, marks=frozenset(marks | set(numbers)))
    if _is_code(tokens):
        words, marks = words | part_number, marks | _russian_series(product, maker, tokens[0])
    elif not (numbers and is_device(product)):
        words |= _sort(product, maker)
    return Name(maker, numbers, frozenset(marks | _fit(product)), frozenset(words), _is_code(tokens))


def written_name(product: Product, maker: str | None) -> str:
    """Without the maker, and in the seller's own letter case."""
    tokens, said = _tokens(product, maker), ""
    for before, token in zip([None, *tokens], tokens, strict=False):
        is_next = before is product.tokens[product.tokens.index(token) - 1]
        said += (token.gap if is_next and token.gap in ("", "-", ".", "/") else " ") + token.text
    return " ".join(as_in(product.text, word) for word in said.split())


def as_in(title: str, word: str) -> str:
    found = re.search(rf"(?i)(?<![^\W\d]){re.escape(word)}(?![^\W\d])", title)
    return found[0] if found else word.title()


def is_device(product: Product) -> bool:
    return product.kind is not None and product.kind.group == "device"


def _tokens(product: Product, maker: str | None) -> list[Token]:
    """The model's name without its maker, its colour and its features."""
    tokens = product.tokens
    own = [token for token in own_tokens(product) if not _is_feature_code(product, token)]
    numbers = [at for at in product.model if tokens[at].role == "number" and tokens[at] in own]
    codes = {near for at in numbers for near in code_around(tokens, at)}
    codes |= set(_later_code(product, own)) if _has_article(product) or not codes else set()
    run = [tokens[at] for at in sorted({*product.model, *codes}) if tokens[at] in own]
    makers = spelling(run, maker)
    if makers and makers[-1] is not run[-1]:  # what stands before the maker describes the thing
        run = [token for at, token in enumerate(run) if at > run.index(makers[0]) or token.role == "line"]
    kept: list[Token] = []
    for token in takewhile(lambda each: each.key not in vocabulary().rules["after_models"], run):
        is_in_code = not (token.gap and tokens[tokens.index(token) + 1].gap)  # the "670ME" of "55Z670ME" is no measure
        is_colour = token.role == "colour" and any(each.role == "number" for each in kept)
        is_maker = token in makers or token.role == "brand" or token.key == maker
        if not is_maker and (is_in_code or not (is_colour or _is_feature(token))):
            kept.append(token)
    return kept if any(map(_is_number, kept)) else kept + _misread_number(product, run)


def _misread_number(product: Product, run: Sequence[Token]) -> list[Token]:
    """The "5200 W" of the fridge "ITS 5200 W" is its model, and not its power."""
    after = product.tokens[product.tokens.index(run[-1]) + 1] if run and is_device(product) else None
    is_misread = after and after.role == "measure" and not after.after_break and re.fullmatch(MISREAD, after.text)
    return [after] if after and is_misread else []


def _key(token: Token) -> str:
    return token.key or token.text


def _is_number(token: Token) -> bool:
    return token.role in ("number", "measure")


def _is_code(tokens: Sequence[Token]) -> bool:
    numbers = [_key(token) for token in tokens if _is_number(token) and not re.fullmatch(YEAR, token.key)]
    is_lettered = any(token.role == "word" and len(token.key) <= SHORT for token in tokens)
    return bool(numbers) and (is_lettered or max(map(len, numbers)) >= LONG_NUMBER)


def _without_part_number(tokens: list[Token]) -> tuple[list[Token], set[str]]:
    """Some shops put the maker's number after the name, and others do not: "V15 Detect SV47"."""
    for at, token in enumerate(tokens):
        rest = "".join(map(_key, tokens[at:]))
        is_one_word = token.role == "word" and not token.attached and all(each.attached for each in tokens[at + 1 :])
        if is_one_word and re.match(PART_NUMBER, rest) and _is_code(tokens[:at]):
            return tokens[:at], {rest}
    return tokens, set()


def _has_article(product: Product) -> bool:
    return product.kind is not None and product.kind.name in vocabulary().rules["named_by_article"]


def _later_code(product: Product, own: Sequence[Token]) -> Iterator[int]:
    """Russian words may stand between a brand and its model: "Lumo Робот-пылесос S20 Pro"."""
    tokens = product.tokens
    has_article = _has_article(product)
    reach = tokens if has_article else takewhile(lambda token: "," not in token.gap, tokens)  # then come features
    for code in (code_around(tokens, at) for at, token in enumerate(reach) if token.role == "number" and token in own):
        text = "".join(tokens[at].text for at in code)
        if has_article and text.isdecimal() and len(text) > LONG_NUMBER:
            yield from code
            return
        opens = tokens[code[0]].role == "word" or is_device(product)  # of other goods, "5А" and "5х7" are figures
        is_lettered = opens and not text.isdecimal() and len(code) > 1
        if is_lettered and not has_article and plain_code(text) not in product.part_numbers:
            yield from code
            after = range(code.stop, len(tokens) - 1)
            yield from takewhile(lambda at: _goes_on(tokens[at]), after)
            return


def _goes_on(token: Token) -> bool:
    return token.text.isascii() and token.role != "measure" and not token.after_break


def _is_feature(token: Token) -> bool:
    rules = vocabulary().rules
    is_listed = token.key in rules["not_in_names"] or token.key in rules["not_in_models"]
    return is_listed or token.role in ("new", "noise", "measure", "kind")


def _is_feature_code(product: Product, token: Token) -> bool:
    tokens = product.tokens
    code = "".join(_key(tokens[at]) for at in code_around(tokens, tokens.index(token)))
    is_standard = not is_device(product) and re.fullmatch(STANDARD, code)
    return bool(is_standard or re.fullmatch(FEATURE_CODE, code))


def _tiers(product: Product) -> set[str]:
    """Wherever they stand, but for the messenger of "без RuStore и MAX"."""
    own = [token for token in own_tokens(product) if product.tokens[product.tokens.index(token) - 1].key != "and"]
    sub_brands = vocabulary().rules["sub_brands"]
    return {token.key for token in (*own, *product.brand) if token.role == "tier" or token.key in sub_brands}


def _russian_series(product: Product, maker: str | None, start: Token) -> set[str]:
    """A name between the maker and the code: "Аквафор Престиж А5"."""
    makers = spelling(product.tokens, maker)
    between = product.tokens[product.tokens.index(makers[-1]) + 1 : product.tokens.index(start)] if makers else []
    is_name = all(token.role == "word" and not token.after_break and _is_named(product, token) for token in between)
    return {token.key for token in between if is_name and is_russian(token.text)}


def _sort(product: Product, maker: str | None) -> set[str]:
    """A name with no number may cover a whole range. Its devices differ in a further name, and goods in a flavour."""
    if is_device(product):
        makers, own = spelling(product.tokens, maker), own_tokens(product)
        names = (each for each in own if each.role == "word" and is_russian(each.text) and _is_named(product, each))
        return {token.key for token in (*names, *product.stated("number")) if token in own and token not in makers}
    makers = spelling(product.tokens, maker)
    return {
        token.key
        for token in product.tokens
        if token not in makers and not _is_feature(token)
        if token.role in ("facet", "synonym", "number")
        or (token.role == "word" and (is_proper(token) or usage(token.key).is_variety))
    }


def _is_named(product: Product, token: Token) -> bool:
    is_capitalised = token is not product.tokens[0] and as_in(product.text, token.text)[0].isupper()
    return is_capitalised or is_proper(token)


def _fit(product: Product) -> set[str]:
    """What makes another choice of the same name: a screen's size, a computer's chip, or what a case is for."""
    kind, rules = product.kind, vocabulary().rules
    if kind is None:
        return set()
    if kind.group in ADD_ONS:
        return {product.tokens[at].key for at in product.model if product.tokens[at].zone == "for"}
    if kind.name in rules["renewed_under_one_name"]:
        return set(re.findall(CHIP_OR_YEAR, normalise(product.text)))
    return {f"{round(inches)} in" for inches in product.values("in")[-1:] if rules["priced_by"].get(kind.name) == "in"}
