"""An offer as a `Product`: its title, and what the site states beside the title."""

import re
from functools import lru_cache

from compare_connector.matching.language.text import normalise
from compare_connector.matching.language.vocabulary import Sense, vocabulary
from compare_connector.matching.model import Candidate
from compare_connector.matching.parsing.measures import LEAST_STORAGE, Measure
from compare_connector.matching.parsing.names import plain_code
from compare_connector.matching.parsing.product import Product, parse
from compare_connector.matching.parsing.tokens import Token

_LONGEST_VALUE = 80  # a longer spec is prose


def read_offer(offer: Candidate) -> Product:
    product = parse(offer.title)
    product.brand = _read_brand(offer.brand or "")
    product.part_number = plain_code(offer.part_number) if offer.part_number else ""
    product.barcodes = frozenset(code.strip().lstrip("0") for code in offer.barcodes if len(code.strip(" 0")) > 6)
    for name, value in offer.specs:
        if len(value) <= _LONGEST_VALUE:
            _apply_spec(product, normalise(name), value)
    return product


def same_colour(one: Sense, other: Sense) -> bool:
    return one is other or one.name in other.parents or other.name in one.parents


@lru_cache(maxsize=1024)
def _read_brand(brand: str) -> list[Token]:
    tokens = parse(brand).tokens
    return tokens if any(token.role not in ("noise", "end") for token in tokens) else []


def _apply_spec(product: Product, name: str, value: str) -> None:
    """A spec that we can place overrules the title. Any other can only confirm a word that the title leaves out."""
    topic = next((topic for topic, names in vocabulary().rules["specs"].items() if re.match(names, name)), None)
    unit = name.rpartition(",")[2] if "," in name and value.strip()[-1:].isdecimal() else ""  # "Объем, мл"
    spec = parse(f"{value} {unit}")
    match topic:
        case "storage" | "ram" if len(spec.values("GB")) == 1:
            is_storage = topic == "storage"
            kept = [
                each for each in product.measures if each.dimension != "GB" or _is_storage(product, each) != is_storage
            ]
            product.measures = kept + spec.measures
        case "in" | "ml" | "g" if len(spec.values(topic)) == 1:
            _overrule_amount(product, topic, spec)
        case "colour" if spec.colours:
            families = {name for colour in spec.colours for name in (colour.name, *colour.parents)}
            kept_colours = [each for each in product.colours if not families.isdisjoint((each.name, *each.parents))]
            product.colours = list(dict.fromkeys(kept_colours + spec.colours))
        case "brand":
            product.brand = product.brand or _read_brand(value)
        case "model":
            product.card_model = spec
            product.details += spec.tokens
        case "condition":
            product.wear = product.wear or spec.wear
        case None:
            product.details += spec.tokens


def _is_storage(product: Product, memory: Measure) -> bool:
    sizes = product.values("GB")
    return memory.value >= LEAST_STORAGE or (len(sizes) > 1 and memory.value == sizes[-1])


def _overrule_amount(product: Product, dimension: str, spec: Product) -> None:
    """The spec of a multipack may give one unit or the total, and a diagonal is rounded in titles."""
    [value] = spec.values(dimension)
    stated = [*product.values(dimension), *([product.pack.total] if product.pack else [])]
    if all(abs(value - each) > 0.05 * value for each in stated):
        product.measures = [each for each in product.measures if each.dimension != dimension] + spec.measures
    del product.pack  # it is worked out again when next asked for
