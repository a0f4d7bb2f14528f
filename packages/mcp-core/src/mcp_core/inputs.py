"""A function's parameters as a flat JSON schema, and the validation of arguments against them.

The schema is written here because pydantic's has `$ref` and `anyOf`, which some clients refuse, and because
building a model for every tool would slow start-up. A validator is built on its tool's first call.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from inspect import Parameter, signature
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, NotRequired, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo
from typing_extensions import TypedDict

from mcp_core.errors import RynokError
from mcp_core.invalid_values import invalid_value
from mcp_core.notices import Notice, notice

if TYPE_CHECKING:
    from mcp_core.runtime import Runtime

Schema = dict[str, Any]

LENIENT = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True, allow_inf_nan=False)
_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", dict: "object", list: "array"}


@dataclass(frozen=True, eq=False)
class Narrowed:
    """Annotates a group: a name maps to None if the tool lacks that argument, or else to a narrower type."""

    types: Mapping[str, Any]


@dataclass(frozen=True)
class Choices:
    """Annotates a list whose values depend on what is mounted. They are listed; the operation checks them."""

    of: Callable[["Runtime"], list[str]]


class Inputs:
    """A parameter that is a dataclass is a group: the tool takes its fields as arguments of their own."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self._groups: dict[str, Any] = {p.name: kind for p in parameters if is_dataclass(kind := _bare(p.annotation))}
        flat = [each for p in parameters for each in (_members(p.annotation) if p.name in self._groups else [p])]
        self.types = {p.name: p.annotation for p in flat}
        self.defaults = {p.name: p.default for p in flat if p.default is not Parameter.empty}

    @cached_property
    def schema(self) -> Schema:
        properties = {name: _schema(kind) for name, kind in self.types.items()}
        for name, default in self.defaults.items():
            if isinstance(default, str | int | float):
                properties[name]["default"] = default
        return _object(properties, [name for name in self.types if name not in self.defaults])

    def schema_on(self, runtime: "Runtime") -> Schema:
        """The schema with the choices that this server has."""
        properties = dict(self.schema["properties"])
        for name, kind in self.types.items():
            if (choices := _marker(kind, Choices)) and (values := choices.of(runtime)):
                properties[name] = properties[name] | {"items": {"type": "string", "enum": values}}
        return self.schema | {"properties": properties}

    def values_of(self, name: str) -> list[Any]:
        """What an argument with a fixed set of values can be; nothing if the tool lacks it."""
        return list(self.schema["properties"].get(name, {}).get("enum", ()))

    def validate(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """All the arguments, defaults included."""
        try:
            return {**self.defaults, **self._validator.validate_python(_as_meant(dict(arguments), self.schema))}
        except ValidationError as error:
            first, *others = map(self._explain, error.errors()[:5])
            raise RynokError("bad_request", first.then(*others)) from None

    def grouped(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Validated arguments as the function takes them."""
        rest = dict(values)
        groups = {
            name: kind(**{member: rest.pop(member) for member in kind.__dataclass_fields__ if member in rest})
            for name, kind in self._groups.items()
        }
        return rest | groups

    @cached_property
    def _validator(self) -> TypeAdapter[Any]:
        fields = {name: NotRequired[kind] if name in self.defaults else kind for name, kind in self.types.items()}
        arguments = TypedDict("arguments", fields)  # type: ignore[misc]
        arguments.__pydantic_config__ = LENIENT  # type: ignore[attr-defined]
        return TypeAdapter(arguments)

    def _explain(self, problem: Mapping[str, Any]) -> Notice:
        name = ".".join(map(str, problem["loc"]))[:80]
        if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
            known = notice("known_arguments", "The known ones are: {names}.", names=self.types) if self.types else None
            return notice("unknown_argument", "This tool has no such argument.").then(known).about(name)
        return invalid_value(problem).about(name)


def _as_meant(value: Any, schema: Schema) -> Any:
    """Some clients send a list or an object as JSON text. Models send one value for a list, and fill every blank."""
    kind = schema.get("type")
    if kind in ("array", "object") and isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if kind == "array":
        each = schema.get("items", {})
        items = value if isinstance(value, list | tuple) else [value]
        return [_as_meant(item, each) for item in items if not _is_blank(item, each)]
    if not isinstance(value, dict) or "properties" not in schema:
        return value
    known = schema["properties"]
    optional = known.keys() - set(schema.get("required", ()))
    given = {name: each for name, each in value.items() if not (name in optional and _is_blank(each, known[name]))}
    return {name: _as_meant(each, known.get(name, {})) for name, each in given.items()}


def _is_blank(value: Any, schema: Schema) -> bool:
    """Null, empty text, the text "null", a zero where zero means nothing, or a list of only those."""
    if isinstance(value, list):
        return bool(value) and all(_is_blank(item, schema.get("items", {})) for item in value)
    word = value.strip().lower() if isinstance(value, str) else value
    if word is None or word in ("", "null"):
        return True
    if isinstance(word, bool) or word not in (0, "0", "0.0"):
        return False
    if "enum" in schema:
        return not {0, "0"}.intersection(schema["enum"])
    if schema.get("type") == "string":
        return not isinstance(word, str)  # as text, it may be a message or a code
    return schema.get("type") in ("array", "object") or schema.get("minimum", 0) > 0


def _bare(kind: Any) -> Any:
    return get_args(kind)[0] if get_origin(kind) is Annotated else kind


def _marker(kind: Any, wanted: type) -> Any:
    return next((marker for marker in getattr(kind, "__metadata__", ()) if isinstance(marker, wanted)), None)


def _members(group: Any) -> list[Parameter]:
    types = narrowed.types if (narrowed := _marker(group, Narrowed)) else {}
    members = [
        p.replace(annotation=types.get(p.name, p.annotation)) for p in signature(_bare(group)).parameters.values()
    ]
    return [member for member in members if member.annotation is not None]


def _schema(kind: Any) -> Schema:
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


def _constrained(schema: Schema, infos: Iterable[FieldInfo]) -> Schema:
    """Limits on a text's length are enforced but not listed: they are far off, and the list has a byte budget."""
    keywords = {"ge": "minimum", "le": "maximum"} | ({"max_length": "maxItems"} if schema["type"] == "array" else {})
    for info in infos:
        if info.description:
            schema["description"] = info.description
        for rule in info.metadata:
            schema |= {keyword: getattr(rule, name) for name, keyword in keywords.items() if hasattr(rule, name)}
    return schema


def _object(properties: Schema, required: list[str]) -> Schema:
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | {"required": required} if required else schema
