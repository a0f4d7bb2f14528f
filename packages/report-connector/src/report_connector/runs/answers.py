"""What a site answered, and the same as JSON for the journal.

A result's own JSON will not do: it has lost its hidden fields and has put its messages into words. Here a message is
its kind and its parameters, and its sentence is found again in the catalogue.
"""

import json
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any, Generic, TypeVar

from mcp_core import Card, Listing, Notice, Offer, Offers, Result, Review, Reviews, RynokError, Variant, not_found
from mcp_core.catalogues import CATALOGUES
from mcp_core.models import Identity
from mcp_core.notices import Reader, Title
from mcp_core.shop import Assortment, Cards

R = TypeVar("R", bound=Result)

MODELS = {
    model.__name__: model for model in (Assortment, Listing, Cards, Offers, Card, Offer, Variant, Reviews, Review)
}
UNUSED = ("description", "specs", "variants", "gallery", "image", "photos")  # by any report


@dataclass(frozen=True)
class Answer(Generic[R]):
    at: datetime
    result: R | None = None
    failure: RynokError | None = None


def may_pass(failure: RynokError) -> bool:
    """As a refusal may, unlike a wrong link."""
    return failure.retryable or failure.code in ("transport_down", "auth_missing")


def to_json(answer: Answer[Any]) -> str | None:
    """Only a shop's result, or its word that there is no such thing. Anything else is asked again."""
    missing = answer.failure.message if answer.failure and answer.failure.code == "not_found" else None
    if not missing and not isinstance(answer.result, tuple(MODELS.values())):
        return None
    return json.dumps([answer.at.isoformat(), answer.result, missing], default=_plain, separators=(",", ":"))


def from_json(text: str) -> Answer[Any] | None:
    """None if it holds a message that the catalogue lacks, or no longer fits the models."""
    try:
        at, result, missing = json.loads(text, object_hook=_restored)
    except (LookupError, ValueError):
        return None
    return Answer(datetime.fromisoformat(at), result, missing and not_found(missing))


def _plain(value: Any) -> Any:
    if isinstance(value, Identity):
        return {name: field for name, field in vars(value).items() if field}
    if isinstance(value, Notice):
        params = {name: _titled(param) for name, param in value.params.items()}
        reader = value.only_for and value.only_for.name
        return {
            "is": "Notice",
            "fields": [value.kind, params, value.parts, _titled(value.subject), reader, value.otherwise],
        }
    model, defaults = _core_model(type(value))  # type: ignore[arg-type]
    return {"is": model} | {name: field for name, default in defaults if (field := getattr(value, name)) != default}


def _titled(value: Any) -> Any:
    if isinstance(value, Title):
        return {"is": "Title", "english": value, "russian": value.russian}
    return list(map(_titled, value)) if isinstance(value, tuple) else value


@cache
def _core_model(own: type[Result]) -> tuple[str, list[tuple[str, Any]]]:
    """Its name, and its fields' defaults. What a connector adds to a model is dropped."""
    model = next(each for each in MODELS.values() if issubclass(own, each))
    return model.__name__, [(name, field.default) for name, field in model.model_fields.items() if name not in UNUSED]


def _restored(fields: dict[str, Any]) -> Any:
    match fields.pop("is", None):
        case None:
            return {name: _frozen(value) for name, value in fields.items()}
        case "Title":
            return Title(**fields)
        case "Notice":
            kind, params, parts, subject, reader, otherwise = map(_frozen, fields["fields"])
            template, plural = ("", None) if parts else _templates()[kind]
            return Notice(kind, template, params, plural, parts, subject, reader and Reader[reader], otherwise)
        case model:
            return MODELS[model](**fields)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


@cache
def _templates() -> dict[str, tuple[str, str | None]]:
    import polib

    entries = polib.pofile((CATALOGUES / "ru" / "LC_MESSAGES" / "rynok.po").read_text("utf-8"))
    known = {entry.msgctxt or "": (entry.msgid, entry.msgid_plural or None) for entry in entries}
    return known | {"quoted": ("{text}", None)}  # a site's own words, which have no translation
