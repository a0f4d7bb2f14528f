"""A tool's flat arguments as the path, query and body that hh.ru expects."""

from collections.abc import Mapping
from typing import Any

from hh_connector.access.exchange import api_request
from hh_connector.api.registry import BODIES, Field, Tool
from mcp_core import Request, Result, bad_request, notice

JOINED = {"manager_ids": "{}", "excluded_text": "{}", "filter_with_vacancy_ids": "[{}]"}  # lists that do not repeat
PHRASE_DEFAULTS = {"text.logic": "all", "text.field": "everywhere", "text.period": "all_time"}


class Payload(Result):
    """What is sent, in a form that a person can check."""

    method: str
    path: str
    query: dict[str, Any] | None
    body: dict[str, Any] | None


def pack(tool: Tool, arguments: Mapping[str, Any]) -> Payload:
    if tool.one_of and sum(arguments[name] not in (None, []) for name in tool.one_of) != 1:
        raise bad_request(", ".join(tool.one_of), notice("hh.one_of", "Give exactly one of them."))
    path, query, body = dict[str, Any](), dict[str, Any](), dict[str, Any]()
    for field in tool.fields:
        value = arguments[field.argument]
        clears = field.place == "json" and field.name not in tool.one_of  # only JSON can say "an empty list"
        if value is not None and (value != [] or clears):
            {"path": path, "query": query}.get(field.place, body).update(_packed(field, value))
    if "text" in body and any(field.name == "is_automated" for field in tool.fields):
        body.setdefault("is_automated", True)
    return Payload(
        method=tool.method, path=tool.route.format_map(path), query=_per_phrase(query) or None, body=body or None
    )


def request_of(tool: Tool, payload: Payload) -> Request:
    request = api_request(payload.method, payload.path, payload.query, once=tool.effect != "read")
    body = dict(payload.body or {})
    return request.with_body(**{field.place: body for field in tool.fields if field.place in BODIES})


def _packed(field: Field, value: Any) -> dict[str, Any]:
    if field.place == "form" and field.kind == "object":
        return _form_fields(field, value)
    if field.name in JOINED:
        value = JOINED[field.name].format(",".join(value))
    elif field.kind in ("id", "name"):
        value = [{field.kind: item} for item in value] if isinstance(value, list) else {field.kind: value}
    return {field.name: None if value == {} else value}


def _form_fields(field: Field, fields: dict[str, Any]) -> dict[str, Any]:
    for value in fields.values():
        if any(isinstance(item, dict | list) for item in (value if isinstance(value, list) else [value])):
            problem = notice("hh.form_field", "A form field takes text, a number, true or false, or a list of those.")
            raise bad_request(field.argument, problem)
    return fields


def _per_phrase(query: dict[str, Any]) -> dict[str, Any]:
    """In a resume search, once any `text.*` is given, hh.ru wants the whole set of them for every `text`."""
    given = {name: values for name, values in query.items() if name.startswith("text.")}
    if not given:
        return query
    phrases = len(query.get("text", ()))
    for name, values in given.items():
        if not phrases or len(values) not in (1, phrases):
            problem = notice("hh.per_text", "It needs `text`, and either one value or one for each text.")
            raise bad_request(name.replace(".", "_"), problem)
    options = {name: [default] for name, default in PHRASE_DEFAULTS.items()} | given
    return query | {name: values * (phrases // len(values)) for name, values in options.items()}
