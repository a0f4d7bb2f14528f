"""A query or a title, read into one structure."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from compare_connector.matching.language.text import is_russian
from compare_connector.matching.language.vocabulary import Sense, vocabulary
from compare_connector.matching.model import Quantity
from compare_connector.matching.parsing.measures import Measure, take_measures
from compare_connector.matching.parsing.names import bracketed_codes, codes_in, model_of
from compare_connector.matching.parsing.nouns import ADD_ONS, Noun, implied_kind, nouns_of
from compare_connector.matching.parsing.packs import Pack, pack_of
from compare_connector.matching.parsing.tokens import Token, join_phrases, repair_codes, tokenise

DENIED = ("without", "with a trace of")
_MOST_VIDEO_MEMORY = 48


@dataclass
class Product:
    """All that is known of a thing. What it is for, and what comes with it, are in the tokens' zones."""

    text: str
    tokens: list[Token]
    senses: dict[str, list[Token]]  # the tokens by role
    nouns: list[Noun]
    implied: Sense | None  # the kind that its product line makes
    measures: list[Measure]
    colours: list[Sense]
    # What the site states outside the title:
    brand: list[Token] = field(default_factory=list)
    details: list[Token] = field(default_factory=list)
    card_model: "Product | None" = None
    part_number: str = ""
    barcodes: frozenset[str] = frozenset()

    @cached_property
    def kind(self) -> Sense | None:
        """The listed kind, which tells how to read the figures. The "стекло" of "Сироп 1 л, стекло" is not it."""
        has_own_noun = any(noun.place == "opening" and not noun.is_listed for noun in self.nouns[:1])
        listed = (noun.kind for noun in self.nouns if noun.is_listed)
        return next((kind for kind in listed if not (has_own_noun and kind.group in ADD_ONS)), self.implied)

    @cached_property
    def makers(self) -> frozenset[str]:
        return makers_of([*self.stated("brand"), *self.stated("line"), *self.brand])

    @cached_property
    def model(self) -> list[int]:
        return model_of(self.tokens, self.kind)

    @cached_property
    def part_numbers(self) -> set[str]:
        """Codes that are surely the maker's numbers."""
        return bracketed_codes(self.text) | ({self.part_number} - {""})

    @cached_property
    def codes(self) -> set[str]:
        """All that may be."""
        return codes_in(self.text) | self.part_numbers

    @cached_property
    def pack(self) -> Pack | None:
        if not self.measures:
            return None
        names = {noun.kind.name for noun in self.nouns} | {token.key for token in self.stated("facet")}
        return pack_of(self.measures, self.kind, names)

    @cached_property
    def wear(self) -> str | None:
        """The sign that it is not new."""
        is_goods = self.kind is not None and self.kind.group == "goods"
        rules = vocabulary().rules
        signs = (sign.key for sign in self.stated("used") if self.implied or sign.key not in rules["wear_of_gadgets"])
        return next((sign for sign in signs if not is_goods or sign in rules["wear_of_goods"]), None)

    @cached_property
    def has_loose_plus(self) -> bool:
        """A "+" after the model's last word may be a part of the name, or may mean "with"."""
        last = self.model[-1] if "+" in self.text and self.model else None
        return last is not None and self.tokens[last].role == "word" and "+" in self.tokens[last + 1].gap

    def stated(self, role: str) -> list[Token]:
        """The tokens of a role that the text does not deny."""
        return [token for token in self.senses.get(role, ()) if token.zone not in DENIED]

    def values(self, dimension: str) -> list[float]:
        return sorted({measure.value for measure in self.measures if measure.dimension == dimension})


def parse(text: str) -> Product:
    tokens = tokenise(text)
    measures = take_measures(tokens)
    for measure in measures:
        _fold(tokens, measure)
    tokens = [token for token in join_phrases(tokens) if token.role != "folded"]
    repair_codes(tokens)
    senses = _mark_zones(tokens)
    implied = implied_kind(senses.get("line", []), measures, tokens)
    colours = [token.sense for token in senses.get("colour", ()) if token.zone not in DENIED]
    product = Product(text, tokens, senses, nouns_of(tokens, implied), implied, measures, colours)
    _reread_units(product)
    _find_diagonal(product)
    return product


def pack_quantity(title: str) -> Quantity | None:
    """The pack total that a title states: "3 шт по 400 г" is 1200 g."""
    pack = parse(title).pack
    return Quantity(pack.total, pack.unit) if pack else None


def makers_of(tokens: list[Token]) -> frozenset[str]:
    """The brands that the tokens name or imply: "iphone" gives Apple."""
    named = [token.sense for token in tokens if token.role == "brand" or (token.role == "line" and token.sense.parents)]
    return frozenset(name for sense in named for name in (sense.name, *sense.parents))


def _fold(tokens: list[Token], measure: Measure) -> None:
    """Leaves one token for a measure, which keeps its place in the text and joins no phrase."""
    first, *rest = tokens[measure.start : measure.end]
    for token in rest:
        first.text += token.gap + token.text
        token.role, token.key = "folded", ""
    first.key, measure.token = "", first


def _mark_zones(tokens: list[Token]) -> dict[str, list[Token]]:
    """The links "для" and "с" govern the rest of their clause; "без" and "не" govern up to the next noun."""
    senses: dict[str, list[Token]] = {}
    zone = outer = ""
    for index, token in enumerate(tokens):
        if token.after_break:
            if "+" in token.gap:
                zone = outer = "with"
            elif zone in DENIED or not _continues_list(token):
                zone = outer = ""
        if token.role == "link" and token.key != "and":
            zone = token.key
            outer = outer if zone in DENIED else zone
            continue
        if zone == "for" and token.role in ("brand", "line") and _is_purpose(tokens[index - 1]):
            zone = outer = ""
        token.zone = zone
        senses.setdefault(token.role, []).append(token)
        if zone in DENIED and (token.role != "word" or not token.word.is_adjective):
            zone = outer
    return senses


def _continues_list(token: Token) -> bool:
    """ "для iPhone 14/15" and "для стекол, зеркал" go on, but "для кошек / Корм" and "для кошек, сухой" do not."""
    if token.word.is_noun:
        return not token.word.is_nominative and token.gap.strip() in ("/", ",")
    return token.gap.strip() in ("/", "") and not token.word.is_nominative


def _is_purpose(token: Token) -> bool:
    """After "для кошек" or "для детей" a brand is the maker's; after "для пылесоса" it is the device's."""
    return (
        token.role in ("facet", "synonym")
        and is_russian(token.text)
        and token.sense.group in ("", "animal", "age", "wearer")
    )


def _reread_units(product: Product) -> None:
    """A graphics card's "12G" is not grams, nor are the "500 л" of paper litres."""
    misread, meant = vocabulary().rules["units_by_kind"].get(product.kind.name if product.kind else "", ("", ""))
    for measure in product.measures:
        if measure.dimension == misread and not (meant == "GB" and measure.value > _MOST_VIDEO_MEMORY):
            measure.dimension, measure.value = meant, measure.written


def _find_diagonal(product: Product) -> None:
    """The code of a television or a monitor starts with its inches: "QE55Q7F"."""
    if product.kind and vocabulary().rules["priced_by"].get(product.kind.name) == "in" and not product.values("in"):
        tokens = product.tokens
        at = next((at for at in product.model if tokens[at].role == "number"), None)
        if at is not None and tokens[at + 1].attached and re.fullmatch(r"19|[2-9]\d", tokens[at].text):
            product.measures.append(Measure("in", float(tokens[at].text), float(tokens[at].text), at, at + 1))
