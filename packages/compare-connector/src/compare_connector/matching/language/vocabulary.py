"""The word lists in `data/`, loaded on first use."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from compare_connector.matching.language.morphology import analyse
from compare_connector.matching.language.text import normalise, split


@dataclass(frozen=True, slots=True)
class Sense:
    """What a word or phrase means. All spellings of one thing share a `name`.

    `group` is a kind's or a brand's class, or a facet's question. `parents` are what the word implies: a wider
    kind or a facet, a maker, or a shade's colours. `kind` is the kind of thing that a product line makes.
    """

    role: str
    name: str
    group: str = ""
    parents: tuple[str, ...] = ()
    kind: str = ""


@dataclass
class Vocabulary:
    words: dict[str, Sense] = field(default_factory=dict)  # by exact spelling
    lemmas: dict[str, Sense] = field(default_factory=dict)
    phrases: dict[tuple[str, ...], Sense] = field(default_factory=dict)  # by lemmas
    openings: set[tuple[str, str]] = field(default_factory=set)  # the first two lemmas of each phrase
    kinds: dict[str, Sense] = field(default_factory=dict)
    brands: dict[str, Sense] = field(default_factory=dict)
    facets: dict[str, Sense] = field(default_factory=dict)
    units: dict[str, tuple[str, float]] = field(default_factory=dict)  # spelling: dimension and factor
    rules: dict[str, Any] = field(default_factory=dict)

    def add(self, sense: Sense, spellings: str, *, inflects: bool = True) -> None:
        for spelling in spellings.split(","):
            words = [word for _, word in split(normalise(spelling)) if word]
            lemmas = tuple(analyse(word).lemma for word in words)
            if len(words) > 1:
                self.phrases.setdefault(lemmas, sense)
                self.openings.add((lemmas[0], lemmas[1]))
            elif words:
                self.words.setdefault(words[0], sense)
                if inflects:
                    self.lemmas.setdefault(lemmas[0], sense)


@cache
def vocabulary() -> Vocabulary:
    known = Vocabulary(rules=_load("rules"))
    _add_words(known)
    _add_kinds(known)
    _add_brands(known)
    for dimension, factors in _load("units").items():
        for factor, spellings in factors.items():
            known.units |= dict.fromkeys(spellings.split(), (dimension, float(factor)))
    return known


def _add_words(known: Vocabulary) -> None:
    data = _load("words")
    for role in ("link", "tier"):
        for name, spellings in data[role].items():
            known.add(Sense(role, name), spellings, inflects=False)
    for role in ("used", "new", "replica", "noise", "synonym"):
        for name, spellings in data[role].items():
            known.add(Sense(role, name), spellings)
    for heading, spellings in data["colour"].items():
        name, parents = _heading(heading)
        known.add(Sense("colour", name, parents=parents), spellings)
    for question, answers in data["facet"].items():
        for name, spellings in answers.items():
            known.facets[name] = Sense("facet", name, question)
            known.add(known.facets[name], spellings)


def _add_kinds(known: Vocabulary) -> None:
    for group, kinds in _load("kinds").items():
        for heading, spellings in kinds.items():
            name, parents = _heading(heading)
            known.kinds[name] = Sense("kind", name, group, parents)
            known.add(known.kinds[name], spellings)


def _add_brands(known: Vocabulary) -> None:
    data = _load("brands")
    for kind, lines in data.pop("lines").items():
        for heading, spellings in lines.items():
            name, parents = _heading(heading)
            known.brands[name] = Sense("line", name, parents=parents, kind="" if kind == "any" else kind)
            known.add(known.brands[name], f"{name}, {spellings}")
    for group, entries in data["makers"].items():
        for entry in entries.split(";"):
            name = entry.split(",")[0].strip()
            known.brands[name] = Sense("brand", name, group)
            known.add(known.brands[name], entry)


def _heading(heading: str) -> tuple[str, tuple[str, ...]]:
    name, *parents = heading.split(" < ")
    return name, tuple(parents)


def data_text(name: str) -> str:
    return (files("compare_connector.matching") / "data" / name).read_text(encoding="utf-8")


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(data_text(f"{name}.toml"))
