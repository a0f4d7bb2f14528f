"""A function's parameters as a flat JSON schema, and the validation of arguments against them.

The schema is written here because pydantic's has `$ref` and `anyOf`, which some clients refuse, and because
building a model for every tool would slow start-up. A validator is built on its tool's first call.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from inspect import Parameter
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo
from typing_extensions import TypedDict

from mcp_core.errors import RynokError

LENIENT = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True, allow_inf_nan=False)
_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", dict: "object", list: "array"}


class Inputs:
    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self.types = {p.name: p.annotation for p in parameters}
        self.defaults = {p.name: p.default for p in parameters if p.default is not Parameter.empty}

    @cached_property
    def schema(self) -> dict[str, Any]:
        properties = {name: _schema(kind) for name, kind in self.types.items()}
        for name, default in self.defaults.items():
            if isinstance(default, str | int | float):
                properties[name]["default"] = default
        return _object(properties, [name for name in self.types if name not in self.defaults])

    def validate(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """All the arguments, defaults included. Models send null or "" for an option that they mean to skip."""
        given = {
            name: self._unpacked(name, value)
            for name, value in arguments.items()
            if name not in self.defaults or value not in (None, "")
        }
        try:
            return {**self.defaults, **self._validator.validate_python(given)}
        except ValidationError as error:
            raise RynokError("bad_request", "; ".join(map(self._explain, error.errors()[:5]))) from None

    @cached_property
    def _validator(self) -> TypeAdapter[Any]:
        fields = {name: NotRequired[kind] if name in self.defaults else kind for name, kind in self.types.items()}
        arguments = TypedDict("arguments", fields)  # type: ignore[misc]
        arguments.__pydantic_config__ = LENIENT  # type: ignore[attr-defined]
        return TypeAdapter(arguments)

    def _unpacked(self, name: str, value: Any) -> Any:
        """Some clients send a list or an object as a JSON string, and models send one value for a list."""
        kind = self.schema["properties"].get(name, {}).get("type")
        if kind in ("array", "object") and isinstance(value, str) and value.lstrip().startswith(("[", "{")):
            with suppress(ValueError, RecursionError):
                value = json.loads(value)
        return [value] if kind == "array" and not isinstance(value, list | tuple) else value

    def _explain(self, problem: Mapping[str, Any]) -> str:
        name = ".".join(map(str, problem["loc"]))[:80]
        if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
            return f"{name}: unknown argument (known: {', '.join(self.types) or 'none'})"
        return f"{name}: {problem['msg'].removeprefix('Value error, ')}"


def _schema(kind: Any) -> dict[str, Any]:
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _constrained(_schema(inner[0]), (info for info in inner[1:] if isinstance(info, FieldInfo)))
    if origin in (Union, UnionType):
        return _schema(next(option for option in inner if option is not NoneType))
    if origin is Literal:
        return {"type": _TYPES[type(inner[0])], "enum": list(inner)}
    if origin is list:
        return {"type": "array", "items": _schema(inner[0])}
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        fields = kind.model_fields
        properties = {name: _constrained(_schema(info.annotation), [info]) for name, info in fields.items()}
        return _object(properties, [name for name, info in fields.items() if info.is_required()])
    return {"type": _TYPES[origin or kind]}


def _constrained(schema: dict[str, Any], infos: Iterable[FieldInfo]) -> dict[str, Any]:
    """Limits on a text's length are enforced but not listed: they are far off, and the list has a byte budget."""
    keywords = {"ge": "minimum", "le": "maximum"} | ({"max_length": "maxItems"} if schema["type"] == "array" else {})
    for info in infos:
        if info.description:
            schema["description"] = info.description
        for rule in info.metadata:
            schema |= {keyword: getattr(rule, name) for name, keyword in keywords.items() if hasattr(rule, name)}
    return schema


def _object(properties: dict[str, Any], required: list[str]) -> dict[str, Any]:
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | {"required": required} if required else schema
