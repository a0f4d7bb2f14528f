"""A tool's fields as the typed parameters from which the core builds its schema and its validator."""

from inspect import Parameter, Signature
from typing import Annotated, Any, Literal

import pydantic

from hh_connector.api.idempotency import MADE_WHEN_SENT
from hh_connector.api.registry import Field, Tool
from mcp_core import Fetch

SCALARS = {"string": str, "id": str, "name": str, "integer": int, "number": float, "boolean": bool}
# A value in a path stays one segment, and a numeric id cannot turn into a neighbour such as /vacancies/drafts.
SEGMENT = r"^[A-Za-z0-9_-][A-Za-z0-9_.-]{0,199}$"
NUMERIC = dict.fromkeys(("vacancy_id", "employer_id", "nid"), r"^[0-9]{1,20}$")
Confirm = Annotated[bool, pydantic.Field(description="Send it. Otherwise the tool only shows what it would send")]


def signature_of(tool: Tool) -> Signature:
    parameters = [Parameter("fetch", Parameter.POSITIONAL_ONLY, annotation=Fetch), *map(_parameter, tool.fields)]
    if tool.effect != "read":
        parameters.append(Parameter("confirm", Parameter.KEYWORD_ONLY, annotation=Confirm, default=False))
    return Signature(parameters)


def _parameter(field: Field) -> Parameter:
    required = "required" in field.flags and field.name != MADE_WHEN_SENT
    kind: Any = list[_item_type(field)] if "many" in field.flags else _item_type(field)  # type: ignore[misc]
    if rules := _rules(field, required):
        kind = Annotated[kind, pydantic.Field(**rules)]
    default = Parameter.empty if required else None
    return Parameter(field.argument, Parameter.KEYWORD_ONLY, annotation=kind, default=default)


def _item_type(field: Field) -> Any:
    if "|" in field.kind:
        return Literal[tuple(field.kind.split("|"))]
    return SCALARS.get(field.kind, dict[str, Any])


def _rules(field: Field, required: bool) -> dict[str, Any]:
    notes = [
        field.about,
        "By id" if field.kind == "id" else None,
        f"Keys, * if required: {field.kind}" if field.kind.startswith("{") else None,
        "Deprecated" if "deprecated" in field.flags else None,
    ]
    rules = {
        "description": ". ".join(filter(None, notes)) or None,
        "pattern": NUMERIC.get(field.name, SEGMENT) if field.place == "path" else None,
        "min_length": 1 if required and field.kind in ("string", "id") else None,
        "ge": {"page": 0, "per_page": 1}.get(field.name),
        "le": next((int(flag.removeprefix("max=")) for flag in field.flags if flag.startswith("max=")), None),
    }
    return {name: rule for name, rule in rules.items() if rule is not None}
