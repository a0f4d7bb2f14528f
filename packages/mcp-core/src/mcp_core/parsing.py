"""Strict models for what must be there, and tolerant readers, which answer None, for the rest."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from mcp_core.errors import drift
from mcp_core.notices import notice
from mcp_core.signatures import observe

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

    from mcp_core.models import Money

MOSCOW = timezone(timedelta(hours=3))
LONGEST_DESCRIPTION = 3000
LARGEST_AMOUNT = 10**13
NOT_JSON = notice("drift.not_json", "The site's data is not the JSON that it used to be.")

_AMOUNT = re.compile(
    r"(?:[₽¥￥] ?)?([1-9]\d{0,2}(?: \d{3})+|\d+)([.,]\d{1,2}|\.\d{2}0{2,})? ?(?:₽|руб\.?|р\.)?", re.ASCII
)
_COUNT = re.compile(r"\(?([1-9]\d{0,2}(?: \d{3})+|\d+)\)?(?: (?!тыс|млн)[^\W\d]{2,}\.?)*")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")


class Shape(BaseModel):
    """The part of a site's answer that must be there. Fields are read by their own or their camelCase name."""

    model_config = ConfigDict(
        defer_build=True, alias_generator=to_camel, populate_by_name=True, coerce_numbers_to_str=True
    )

    @classmethod
    def read(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            paths = error_paths(error)
            raise drift(
                notice("drift.shape", "The site's answer changed shape at {paths}.", paths=paths), paths
            ) from None


def error_paths(error: ValidationError) -> list[str]:
    """Where validation failed, without the values, which may be personal."""
    paths = ("".join("[]" if isinstance(step, int) else f".{step}" for step in e["loc"]) for e in error.errors())
    return list(dict.fromkeys(path.lstrip(".") or "the top level" for path in paths))[:5]


def dig(data: Any, *paths: str) -> Any:
    """The value at the first dotted path that has one. A number steps into a list."""
    for path in paths:
        value = data
        for step in path.split("."):
            if isinstance(value, dict):
                value = value.get(step)
            elif isinstance(value, list) and step.isdigit() and int(step) < len(value):
                value = value[int(step)]
            else:
                value = None
        if value is not None and value != "":
            return value
    return None


def list_at(data: Any, path: str = "") -> list[Any]:
    """The list at `path`; an empty one if it is no list."""
    value = dig(data, path) if path else data
    return value if isinstance(value, list) else []


def rows(data: Any, path: str = "") -> list[dict[str, Any]]:
    """The objects in the list at `path`."""
    return [row for row in list_at(data, path) if isinstance(row, dict)]


def objects_in(tree: Any) -> Iterator[dict[str, Any]]:
    """Every object at any depth, for data whose place is not fixed."""
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from objects_in(branch)


def spec_table(pairs: Iterable[tuple[object, object]]) -> dict[str, str]:
    """The rows that have both a name and a value."""
    cleaned = ((text(name), text(value)) for name, value in pairs)
    return {name.rstrip(": "): value for name, value in cleaned if name and value}


def money(value: object, *, minor: bool = False) -> "Money | None":
    """One positive amount, or None: never a guess at "1.2K", a range, a sign or "from 500".

    `minor` says that the amount is in kopecks or fen.
    """
    if type(value) is int and 0 < value < LARGEST_AMOUNT and not (minor and value % 100):
        return value // 100 if minor else value
    if isinstance(value, str):
        found = _AMOUNT.fullmatch(" ".join(value.split()))
        value = float(found[1].replace(" ", "") + (found[2] or "").replace(",", ".")) if found else None
    if isinstance(value, bool) or not isinstance(value, (int, float)) or not 0 < value < LARGEST_AMOUNT:
        return None
    amount = round(value / 100 if minor else value, 2)
    return (int(amount) if amount == int(amount) else amount) or None


def count(value: object) -> int | None:
    """An exact whole number, also as "3 244 отзыва"; not "2.9k" or "400+"."""
    if isinstance(value, str):
        found = _COUNT.fullmatch(" ".join(value.split())) if len(value) < 60 else None
        return int(found[1].replace(" ", "")) if found else None
    return value if type(value) is int and value >= 0 else None


def rating(value: object, *, out_of: int = 5) -> float | None:
    """A rating on the scale of 5. Sites write 0 for "not rated"."""
    if isinstance(value, str) and re.fullmatch(r"\d{1,3}(?:[.,]\d+)?", value.strip()):
        value = float(value.replace(",", "."))
    if isinstance(value, bool) or not isinstance(value, (int, float)) or not 0 < value <= out_of:
        return None
    return round(value * 5 / out_of, 2) or None


def flag(value: object) -> bool | None:
    if isinstance(value, str):
        return {"true": True, "false": False}.get(value.lower())
    return value if isinstance(value, bool) else None


def text(value: object) -> str | None:
    """One clean line, or None if nothing is left."""
    if type(value) is int:
        return str(value)
    if not isinstance(value, str):
        return None
    return " ".join((value if value.isprintable() else _INVISIBLE.sub("", value)).split()) or None


def joined(*parts: object, by: str = " ") -> str | None:
    return by.join(filter(None, map(text, parts))) or None


def description(value: object, *, mask: Callable[[str], str | None] = str) -> str | None:
    """A seller's HTML or plain text as plain text, cut to a length that a model can afford.

    `mask` goes before the cut, which could leave half of a phone.
    """
    if not isinstance(value, str):
        return None
    page = parse_html(value)
    page.strip_tags(["script", "style"])
    plain = mask((text(page.text(separator=" ")) or "")[: 2 * LONGEST_DESCRIPTION]) or None
    return plain[:LONGEST_DESCRIPTION] + "…" if plain and len(plain) > LONGEST_DESCRIPTION else plain


def iso_date(value: object, zone: tzinfo = MOSCOW) -> str | None:
    """The day of an ISO time as written, or of Unix seconds in `zone`."""
    try:
        if isinstance(value, str):
            return datetime.fromisoformat(value[:10]).date().isoformat()
        if isinstance(value, (int, float)) and math.isfinite(value) and value > 1:
            return datetime.fromtimestamp(value, UTC).astimezone(zone).date().isoformat()
    except (ValueError, OverflowError, OSError):
        pass
    return None


def https_url(value: object) -> str | None:
    """A site's own link or image address, if it is safe to show."""
    url = f"https:{value}" if isinstance(value, str) and value.startswith("//") else value
    return url if isinstance(url, str) and re.fullmatch(r"https://[^\s\"'<>]+", url) and url.isprintable() else None


def load_json(source: str | bytes) -> Any:
    try:
        data = json.loads(source)
    except (ValueError, RecursionError):
        raise drift(NOT_JSON) from None
    observe(data)
    return data


def json_after(page: str, marker: str) -> Any:
    """The JSON value that follows `marker`, a regular expression; a string that holds JSON is decoded again."""
    found = re.search(rf"(?:{marker})\s*", page)
    if not found:
        raise drift(notice("drift.no_data", "The page no longer holds its data where it used to."))
    try:
        data, _ = json.JSONDecoder().raw_decode(page, found.end())
    except (ValueError, RecursionError):
        raise drift(NOT_JSON) from None
    if isinstance(data, str):
        return load_json(data)
    observe(data)
    return data


def parse_html(markup: str | bytes) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborHTMLParser

    return LexborHTMLParser(markup)


def text_at(node: "LexborHTMLParser | LexborNode | None", selector: str, *, deep: bool = True) -> str | None:
    """The text of the first match; with `deep=False`, without that of its children."""
    found = node.css_first(selector) if node is not None else None
    return text(found.text(deep=deep)) if found is not None else None


def attribute_at(node: "LexborHTMLParser | LexborNode | None", selector: str, name: str) -> str | None:
    found = node.css_first(selector) if node is not None else None
    return text(found.attributes.get(name)) if found is not None else None
