"""A result as the page takes it: worded for a person, and with what the assistant's copy leaves out to stay small."""

from datetime import datetime
from typing import Any

from mcp_core import Result
from mcp_core.links import site_of
from mcp_core.notices import Reader, words_for

SAID_IN_LABELS = ("sample_data", "history.site_points", "history.too_little")
SAID_BY_SOURCES = ("no_answer", "no_answers", "unsure.only")  # a result with `sources` shows them in their own places


def shown(result: Result) -> dict[str, Any]:
    warnings = getattr(result, "warnings", [])
    cautions = [*getattr(result, "winner_warnings", ()), *(each for each in warnings if each.kind == "unsure.cheaper")]
    elsewhere = SAID_IN_LABELS + (SAID_BY_SOURCES if hasattr(result, "sources") else ())
    others = [each for each in warnings if each.kind not in elsewhere and each not in cautions]
    data = result.model_copy(update={"warnings": others}).as_dict(Reader.PERSON)
    _add_looks(result, data)
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    return {"read_at": now, "cautions": words_for(cautions, Reader.PERSON), **data}


def _add_looks(value: object, data: Any) -> None:
    """Gives every offer in `data`, at any depth, its photo, its colour and its site's name."""
    if isinstance(value, list):
        for item, dumped in zip(value, data, strict=False):
            _add_looks(item, dumped)
    elif isinstance(value, Result):
        for name, field in value:
            if name in data:
                _add_looks(field, data[name])
            elif field and name in ("image", "colour"):
                data[name] = field
        if data.get("url"):
            data["site"] = site_of(data["url"])
