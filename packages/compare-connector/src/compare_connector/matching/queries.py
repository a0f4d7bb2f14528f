"""Turns a product card's title into a short query for the same product."""

from collections.abc import Iterator
from itertools import takewhile

from compare_connector.matching.attributes import COUNTS
from compare_connector.matching.condition import gives_battery_health, stated_wear
from compare_connector.matching.model import Candidate
from compare_connector.matching.text import is_adjective, is_russian, normalise
from compare_connector.matching.titles import ADD_ONS, Reading, read
from compare_connector.matching.tokens import Token
from compare_connector.matching.verdicts import judge
from compare_connector.matching.vocabulary import vocabulary

_LONGEST_NAME = 8  # Latin words
_RUSSIAN_WORDS = 4
_NAME_ROLES = ("word", "number", "brand", "line", "tier", "times")


def query_for(title: str, brand: str | None) -> str:
    """A short query that names this exact product, and which its own title matches."""
    reading = read(title)
    chosen = {*_kind(reading), *_name(reading), *_qualities(reading), *_amounts(reading)}
    words = _write(reading.tokens, chosen)
    maker = _missing_brand(reading, brand)
    whole = normalise(title)
    if gives_battery_health(reading) and not stated_wear(reading):
        words, whole = f"{words} б/у", f"{whole} б/у"
    for query in (f"{maker} {words}", words, f"{maker} {whole}"):
        if judge(query, [Candidate(title, brand)])[0].verdict == "match":
            return query.strip()
    return whole


def without_wear(query: str) -> str:
    """The query for the same product when new."""
    reading = read(query)
    if not stated_wear(reading):
        return query
    return _write(reading.tokens, {at for at, token in enumerate(reading.tokens) if token.role not in ("used", "end")})


def _kind(title: Reading) -> Iterator[int]:
    """The noun for the thing, unless a line such as "iPhone" says it already."""
    if title.kinds and title.kinds[0] is not title.implied:
        yield next(position for position, token in enumerate(title.tokens) if token.sense is title.kinds[0])
    elif not title.kinds:
        yield from _russian_words(title.tokens[:1], 1)


def _name(title: Reading) -> Iterator[int]:
    """A model's name is the first run of Latin words and numbers. Goods and books are named by Russian words too."""
    tokens, kind = title.tokens, title.kind
    is_add_on = kind is not None and kind.group in ADD_ONS
    run = _latin_run(tokens, is_add_on=is_add_on, after_link=True)
    yield from run
    if run and is_add_on:
        yield from (at for at in _latin_run(tokens, is_add_on=True, after_link=False) if not tokens[at].zone)
        yield from [at for at in range(run[0]) if tokens[at].role == "link" and tokens[at].key == "for"][-1:]
    if run and kind and kind.name == "graphics card" and tokens[run[-1] + 1].role == "measure":
        after = range(run[-1] + 2, len(tokens))  # "RTX 5070 12 ГБ GAMING OC"
        yield from takewhile(lambda at: _is_name(tokens[at]) and not _ends_name(tokens[at]), after[:_LONGEST_NAME])
    has_number = any(tokens[at].role == "number" for at in run)
    if not has_number or (kind is not None and kind.group == "goods"):
        yield from _russian_words(tokens, _RUSSIAN_WORDS if run else _RUSSIAN_WORDS + 2)
    if not has_number or (kind and kind.name in vocabulary().rules["named_by_article"]):
        numbers = [at for at, token in enumerate(tokens) if _is_code(token) and at > max(run, default=-1)]
        yield from _code_around(tokens, numbers[0]) if numbers else ()


def _latin_run(tokens: list[Token], *, is_add_on: bool, after_link: bool) -> list[int]:
    """The run that holds a product line, or else a number, or else the first. An accessory's is what it is for."""
    runs: list[list[int]] = [[]]
    for position, token in enumerate(tokens):
        is_name = _is_name(token) or (token.role == "colour" and runs[-1] and token.text.isascii())
        if runs[-1] and (not is_name or _ends_name(token)):
            runs.append([])
        if is_name:
            runs[-1].append(position)

    def merit(run: list[int]) -> tuple[bool, ...]:
        roles = {tokens[at].role for at in run}
        is_target = tokens[run[0]].zone == "for"
        is_placed = is_add_on and is_target is after_link
        return is_placed, "line" in roles, "brand" in roles, roles != {"number"}

    best = max(filter(None, runs), key=merit, default=[])
    brands = [at for at, token in enumerate(tokens) if token.role == "brand" and not token.zone][:1]
    starts = [at for at in best if not tokens[at].attached][_LONGEST_NAME:]
    return sorted({*brands, *(at for at in best if not starts or at < starts[0])})


def _ends_name(token: Token) -> bool:
    is_fraction = token.gap == "/" and token.role == "number" and token.zone != "for"
    return not is_fraction and token.gap != "-" and token.gap.strip(' "«»') not in ("", ".", "&")


def _is_name(token: Token) -> bool:
    if token.zone == "without" or token.sense.group == "network":
        return token.zone != "without"
    if token.role == "synonym":
        return token.text.isascii() and token.key not in vocabulary().rules["not_in_names"]
    return token.role in _NAME_ROLES and (token.role != "word" or token.key.isascii())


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
        if taken >= most + is_adjective(token.text):
            return


def _is_code(token: Token) -> bool:
    return token.role == "number" and (len(token.text) > 2 or token.attached or not token.zone)


def _code_around(tokens: list[Token], position: int) -> range:
    start = end = position
    while start and tokens[start].attached:
        start -= 1
    while tokens[end + 1].attached and tokens[end + 1].role != "end":
        end += 1
    return range(start, end + 1)


def _qualities(title: Reading) -> Iterator[int]:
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


def _amounts(title: Reading) -> Iterator[int]:
    kind = title.kind
    dimensions = {"GB", "size", vocabulary().rules["priced_by"].get(kind.name) if kind else None}
    if kind is None or kind.group != "device":
        dimensions |= {"g", "ml", "mm", *COUNTS}
    positions = {id(token): position for position, token in enumerate(title.tokens)}
    seen = set()
    for measure in title.measures:
        key = (measure.dimension, measure.value if measure.dimension == "GB" else 0)
        if measure.dimension in dimensions and key not in seen and id(measure.token) in positions:
            seen.add(key)
            yield positions[id(measure.token)]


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


def _missing_brand(title: Reading, brand: str | None) -> str:
    names = [token for token in read(brand or "").tokens if token.role not in ("noise", "end")]
    said = {name for token in title.tokens for name in (token.key, *token.sense.parents)}
    return normalise(brand or "") if any(name.key not in said for name in names) else ""
