"""Turns a product card's title into a short query for the same product."""

from collections.abc import Iterator
from itertools import islice

from compare_connector.matching.fields.condition import gives_battery_health
from compare_connector.matching.language.text import is_russian, normalise
from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.matcher import judge
from compare_connector.matching.model import Candidate
from compare_connector.matching.parsing.measures import COUNTS
from compare_connector.matching.parsing.names import code_around, is_proper
from compare_connector.matching.parsing.nouns import ADD_ONS
from compare_connector.matching.parsing.product import Product, parse
from compare_connector.matching.parsing.tokens import Token

_RUSSIAN_WORDS = 4


def query_for(title: str, brand: str | None) -> str:
    """A short query that names this exact product, and which its own title matches."""
    product = parse(title)
    chosen = {*_kind(product), *_name(product), *_qualities(product), *_amounts(product)}
    words = _write(product.tokens, chosen)
    maker = _missing_brand(product, brand)
    whole = normalise(title)
    if gives_battery_health(product) and not product.wear:
        words, whole = f"{words} б/у", f"{whole} б/у"
    for query in (f"{maker} {words}", words, f"{maker} {whole}"):
        if judge(query, [Candidate(title, brand)])[0].verdict == "match":
            return query.strip()
    return whole


def without_wear(query: str) -> str:
    """The query for the same product when new."""
    product = parse(query)
    if not product.wear:
        return query
    return _write(product.tokens, {at for at, token in enumerate(product.tokens) if token.role not in ("used", "end")})


def _kind(title: Product) -> Iterator[int]:
    """The noun for the thing, unless a line such as "iPhone" says it already."""
    if not title.nouns:
        yield from _russian_words(title.tokens[:1], 1)
    elif title.nouns[0].kind is not title.implied:
        yield title.nouns[0].position


def _name(title: Product) -> Iterator[int]:
    """The brand and the model. Goods and books are named by Russian words too."""
    tokens, kind, run = title.tokens, title.kind, title.model
    yield from run
    if not any(is_proper(tokens[at]) and len(tokens[at].text) > 3 for at in run):  # its brand is elsewhere
        names = (at for at, token in enumerate(tokens) if is_proper(token) and len(token.text) > 3 and not token.zone)
        yield from islice(names, 1)
    if kind and kind.group in ADD_ONS and (targets := [at for at in run if tokens[at].zone == "for"]):
        yield from [at for at in range(targets[0]) if tokens[at].role == "link" and tokens[at].key == "for"][-1:]
    has_number = any(tokens[at].role == "number" for at in run)
    if not has_number or (kind is not None and kind.group == "goods"):
        yield from _russian_words(tokens, _RUSSIAN_WORDS if run else _RUSSIAN_WORDS + 2)
    if not has_number or (kind and kind.name in vocabulary().rules["named_by_article"]):
        numbers = [at for at, token in enumerate(tokens) if _is_code(token) and at > max(run, default=-1)]
        yield from code_around(tokens, numbers[0]) if numbers else ()


def _russian_words(tokens: list[Token], most: int) -> Iterator[int]:
    """The first words, each with its link. After a slash, sellers repeat themselves."""
    taken = 0
    for position, token in enumerate(tokens):
        if taken >= 2 and "/" in token.gap:
            return
        if token.role in ("word", "synonym", "kind") and is_russian(token.text) and len(token.text) > 2:
            yield position
            if tokens[position - 1].role == "link":
                yield position - 1
            taken += 1
        if taken >= most + token.word.is_adjective:
            return


def _is_code(token: Token) -> bool:
    return token.role == "number" and (len(token.text) > 2 or token.attached or not token.zone)


def _qualities(title: Product) -> Iterator[int]:
    """One colour, one answer to each question that matters, and the condition."""
    is_device = title.kind is not None and title.kind.group == "device"
    rules = vocabulary().rules
    matter = {*rules["priced_facets"], *rules["unusual_facets"]}
    taken = set()
    for position, token in enumerate(title.tokens):
        if token.role not in ("colour", "facet", "used", "replica") or token.zone == "without":
            continue
        if (token.role, token.sense.group) in taken or (
            token.role == "facet" and is_device and token.key not in matter
        ):
            continue
        taken.add((token.role, token.sense.group))
        yield position
        if token.role == "facet" and title.tokens[position - 1].role == "link":
            yield position - 1


def _amounts(title: Product) -> Iterator[int]:
    kind = title.kind
    dimensions = {"GB", "size", vocabulary().rules["priced_by"].get(kind.name) if kind else None}
    is_numbered = any(title.tokens[at].role == "number" and title.tokens[at].attached for at in title.model)
    if kind.group != "device" if kind else not is_numbered:
        dimensions |= {"g", "ml", "mm", *COUNTS}
    positions = {token: position for position, token in enumerate(title.tokens)}
    seen = set()
    for measure in title.measures:
        key = (measure.dimension, measure.value if measure.dimension == "GB" else 0)
        if measure.dimension in dimensions and key not in seen and measure.token in positions:
            seen.add(key)
            yield positions[measure.token]


def _write(tokens: list[Token], chosen: set[int]) -> str:
    """The chosen tokens in the title's order, with a repeated word said once."""
    parts, said = [], set()
    for position in sorted(chosen):
        token = tokens[position]
        is_joined = position - 1 in chosen and token.gap in ("", "-", ".", "/", "+")
        if token.role in ("brand", "line", "kind", "word", "tier") and len(token.text) > 2 and not is_joined:
            if token.key in said:
                continue
            said.add(token.key)
        text = "x" if token.role == "times" else token.text
        parts.append((token.gap if is_joined else " ") + text)
    return "".join(parts).strip()


def _missing_brand(title: Product, brand: str | None) -> str:
    names = [token for token in parse(brand or "").tokens if token.role not in ("noise", "end")]
    said = {name for token in title.tokens for name in (token.key, *token.sense.parents)}
    return normalise(brand or "").strip() if any(name.key not in said for name in names) else ""
