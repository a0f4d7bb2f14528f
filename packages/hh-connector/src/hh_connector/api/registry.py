"""Which tool stands for which operation: tools.toml, joined with the facts in operations.json."""

import json
import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from mcp_core import notice
from mcp_core.errors import SettingsError

Effect = Literal["read", "costly_read", "write"]
BODIES = ("form", "json", "multipart")


@dataclass(frozen=True)
class Field:
    name: str  # hh.ru's
    place: str  # path, query, or one of BODIES
    kind: str  # as scripts/extract_hh_operations.py describes
    flags: Collection[str] = ()
    about: str | None = None

    @property
    def argument(self) -> str:
        return self.name.replace(".", "_")


@dataclass(frozen=True)
class Tool:
    name: str
    toolset: str
    call: str  # "METHOD /path", as the specification has it
    route: str
    about: str
    effect: Effect
    fields: tuple[Field, ...]
    one_of: tuple[str, ...]
    unlisted: bool

    @property
    def method(self) -> str:
        return self.call.split()[0]


def toolsets() -> list[str]:
    return list(_registry()["toolsets"])


def exceptions() -> dict[str, str]:
    """The operations that have no tool, and why."""
    return dict(_registry()["exceptions"])


def tools_of(chosen: Collection[str]) -> Iterator[Tool]:
    if unknown := set(chosen).difference(toolsets(), ["all"]):
        problem = notice(
            "hh.toolset",
            "There is no toolset {names}. Choose among {known}.",
            names=sorted(unknown),
            known=["all", *toolsets()],
        )
        raise SettingsError(problem.about("HH_TOOLSETS"))
    facts = json.loads(files(__package__).joinpath("operations.json").read_bytes())
    for toolset, entries in _registry()["toolsets"].items():
        if toolset in chosen or "all" in chosen:
            for name, entry in entries.items():
                yield _tool(name, toolset, entry, {} if entry.get("unlisted") else facts[entry["call"]])


def _tool(name: str, toolset: str, entry: dict[str, Any], facts: dict[str, Any]) -> Tool:
    method, path = entry["call"].split()
    route = entry.get("route", path)
    places = {"path": dict.fromkeys(re.findall(r"\{(\w+)\}", route), "string required")}
    places |= {place: facts.get(place, {}) | entry.get(place, {}) for place in ("query", *BODIES)}
    return Tool(
        name=name,
        toolset=toolset,
        call=entry["call"],
        route=route,
        about=entry["about"],
        effect=entry.get("effect", "read" if method == "GET" else "write"),
        fields=tuple(_field(field, place, words) for place, held in places.items() for field, words in held.items()),
        one_of=tuple(entry.get("one_of", ())),
        unlisted=entry.get("unlisted", False),
    )


def _field(name: str, place: str, words: str) -> Field:
    kind, *flags = words.split()
    return Field(name, place, kind, flags, _registry()["fields"].get(name))


@cache
def _registry() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("tools.toml").read_text(encoding="utf-8"))
