"""Where a title names its model, and which maker's numbers it gives."""

import re
from collections.abc import Iterator
from itertools import takewhile

from compare_connector.matching.language.text import TO_LATIN, normalise
from compare_connector.matching.language.usage import usage
from compare_connector.matching.language.vocabulary import Sense, vocabulary
from compare_connector.matching.parsing.nouns import ADD_ONS
from compare_connector.matching.parsing.tokens import Token

_LONGEST_NAME = 8  # words
_NAME_ROLES = ("word", "number", "brand", "line", "tier", "times")
_SHORTEST_CODE = 5
_SHORTEST_BRACKETED = 7


def model_of(tokens: list[Token], kind: Sense | None) -> list[int]:
    """The positions of the brand and the model's name. An accessory's name includes what it is for."""
    runs = list(_runs(tokens))
    is_add_on = kind is not None and kind.group in ADD_ONS
    name = _best(tokens, runs, zone="for" if is_add_on else None)
    if is_add_on:
        name += [at for at in _best(tokens, runs, zone="") if not tokens[at].zone]
    elif len(name) == 1 and tokens[name[0]].role in ("word", "brand"):  # a brand, with its model further on
        name += _best(tokens, [run for run in runs if run[0] > name[0] and _has_word(tokens, run)], zone=None)
    elif name and kind and kind.name == "graphics card" and tokens[name[-1] + 1].role == "measure":
        after = range(name[-1] + 2, len(tokens))[:_LONGEST_NAME]  # "RTX 5070 12 ГБ GAMING OC"
        name += takewhile(lambda at: _is_name(tokens[at]) and not _ends_name(tokens[at]), after)
    brands = [at for at, token in enumerate(tokens) if token.role == "brand" and not token.zone]
    return sorted({*brands[:1], *name})


def code_around(tokens: list[Token], position: int) -> range:
    """The tokens that are written as one with this one: "DT-830B"."""
    start = end = position
    while start and tokens[start].attached and position - start < _LONGEST_NAME:
        start -= 1
    while tokens[end + 1].attached and tokens[end + 1].role != "end" and end - position < _LONGEST_NAME:
        end += 1
    return range(start, end + 1)


def plain_code(text: str) -> str:
    """One spelling for a maker's number, or nothing if the text cannot be one."""
    code = re.sub(r"[\W_]", "", normalise(text)).translate(TO_LATIN)
    return code if len(code) >= _SHORTEST_CODE and re.search(r"\d", code) else ""


def codes_in(text: str) -> set[str]:
    return set(
        filter(None, map(plain_code, (word for word in re.findall(r"\w[\w./-]{4,40}", text) if not word.isalpha())))
    )


def bracketed_codes(text: str) -> set[str]:
    """Shops put the maker's number alone in brackets. Sizes, years and standards such as "(LGA1700)" stand so too."""
    found = map(normalise, re.findall(r"[(\[]\s*(\w[\w./-]{5,40})\s*[)\]]", text))
    figures = r"\d+[xх/-]\d+(?:[xх/-]\d+)*\D{0,3}|[a-z]{1,4}\d?-?\d{3,5}[a-z]{0,2}|\d+\D+"
    codes = (plain_code(each) for each in found if not re.fullmatch(figures, each))
    return {code for code in codes if len(code) >= _SHORTEST_BRACKETED}


def is_proper(token: Token) -> bool:
    """Whether a word is a name rather than a description."""
    if token.role != "word":
        return token.role in ("brand", "line")
    known = usage(token.key)
    return (
        token.key.isascii()
        or known.is_name
        or token.word.is_name
        or not (known.families or token.word.is_known or token.word.is_adjective)
    )


def _runs(tokens: list[Token]) -> Iterator[list[int]]:
    """Unbroken runs of Latin words and numbers."""
    run: list[int] = []
    for position, token in enumerate(tokens):
        is_name = _is_name(token) or (bool(run) and _goes_on(token))
        if run and (not is_name or _ends_name(token)):
            yield run
            run = []
        if is_name:
            run.append(position)


def _goes_on(token: Token) -> bool:
    """What cannot start a name may go on with one: "Duty White", "Gen 2", or a coined Russian word."""
    if token.role in ("colour", "facet") or token.key == "generation":
        return token.text.isascii()
    is_coined = token.role == "word" and not (
        token.word.is_known or token.word.is_adjective or usage(token.key).families
    )
    return is_coined and not token.after_break and len(token.text) > 1


def _best(tokens: list[Token], runs: list[list[int]], zone: str | None) -> list[int]:
    """The run that holds a product line, or else a brand, or else the first with a word in it."""

    def merit(run: list[int]) -> tuple[bool, ...]:
        roles = {tokens[at].role for at in run}
        return tokens[run[0]].zone == zone, "line" in roles, "brand" in roles, not roles <= {"number", "times"}

    best = _without_echo(tokens, max(runs, key=merit, default=[])[: 5 * _LONGEST_NAME])
    starts = [at for at in best if not tokens[at].attached][_LONGEST_NAME:]
    return [at for at in best if not starts or at < starts[0]]


def _has_word(tokens: list[Token], run: list[int]) -> bool:
    return any(tokens[at].role in ("word", "line") and len(tokens[at].text) > 1 for at in run)


def _without_echo(tokens: list[Token], run: list[int]) -> list[int]:
    """A shop's own code repeats the model: "RTX 5070 PA-RTX5070"."""
    said: set[str] = set()
    echoes: set[int] = set()
    for at in run:
        if tokens[at].role == "number" and len(tokens[at].key) > 2:
            if tokens[at].key in said and tokens[at - 1].role != "times":
                echoes.update(code_around(tokens, at))
            said.add(tokens[at].key)
    return [at for at in run if at not in echoes]


def _ends_name(token: Token) -> bool:
    is_fraction = token.gap == "/" and token.role == "number" and token.zone != "for"
    return not is_fraction and token.gap != "-" and token.gap.strip(' "«»') not in ("", ".", "&")


def _is_name(token: Token) -> bool:
    if token.zone == "without" or token.sense.group == "network":
        return token.zone != "without"
    if token.role in ("synonym", "new"):
        return token.text.isascii() and token.key not in vocabulary().rules["not_in_names"]
    return token.role in _NAME_ROLES and (token.role != "word" or token.key.isascii())
