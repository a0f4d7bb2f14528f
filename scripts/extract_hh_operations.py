"""Extracts the facts of hh.ru's OpenAPI specification into the table from which the hh_* tools are made.

    python scripts/extract_hh_operations.py openapi.yaml

The table maps "METHOD /path" to the places (query, form, json) that take fields, and each field to a few words:
its type, then any of `many`, `required`, `deprecated` and `max=N`. Besides JSON's own types there are `a|b` for a
choice, `id` and `name` for an object with that one key, and `{a*,b}` for any other object, with `*` on required keys.
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

Node = dict[str, Any]

TABLE = Path(__file__).parent.parent / "packages/hh-connector/src/hh_connector/api/operations.json"
METHODS = ("get", "post", "put", "delete")
BODIES = {"application/json": "json", "application/x-www-form-urlencoded": "form"}
SET_BY_THE_CLIENT = ("host", "locale")

# No parameter is typed as an array. Only the wording says that it takes several values, and for a few not even that.
SAYS_MANY = re.compile(r"(?i)несколько значений|множественный|один или несколько|^идентификаторы|^коды|^справочник \[")
ALSO_MANY = re.compile(r"text\..*|excluded_text|filter_with_vacancy_ids|education_levels")


class Specification:
    def __init__(self, path: Path) -> None:
        self._root: Node = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))

    def operations(self) -> Iterator[tuple[str, Node]]:
        for path, item in self._root["paths"].items():
            for method in METHODS:
                if operation := item.get(method):
                    parameters = map(self._resolved, [*item.get("parameters", []), *operation.get("parameters", [])])
                    places = {"query": self._query(list(parameters)), **self._body(operation)}
                    yield f"{method.upper()} {path}", {place: fields for place, fields in places.items() if fields}

    def _query(self, parameters: list[Node]) -> dict[str, str]:
        return {
            p["name"]: self._flat_field(p["name"], {**p, **self._merged(p["schema"])}, p.get("required", False))
            for p in parameters
            if p["in"] == "query" and p["name"] not in SET_BY_THE_CLIENT
        }

    def _body(self, operation: Node) -> Node:
        body: Node = {}
        for media, content in self._resolved(operation.get("requestBody", {})).get("content", {}).items():
            place, schema = BODIES[media], self._merged(content["schema"])
            field = self._json_field if place == "json" else self._flat_field
            body[place] = {
                name: field(name, self._merged(inner), name in schema["required"])
                for name, inner in schema["properties"].items()
                if not self._merged(inner).get("readOnly")
            }
        return body

    def _flat_field(self, name: str, schema: Node, required: bool) -> str:
        many = SAYS_MANY.search(schema.get("description", "")) or ALSO_MANY.fullmatch(name)
        return _words(_scalar(name, schema), schema, many=bool(many) and schema["type"] == "string", required=required)

    def _json_field(self, name: str, schema: Node, required: bool) -> str:
        many = schema.get("type") == "array"
        item = self._merged(schema["items"]) if many else schema
        keys = list(item["properties"])
        kind = keys[0] if keys in (["id"], ["name"]) else self._shape(item) if keys else _scalar(name, item)
        return _words(kind, schema, many=many, required=required)

    def _shape(self, schema: Node) -> str:
        if schema.get("type") == "array":
            return f"[{self._shape(self._merged(schema['items']))}]"
        keys = (
            name + "*" * (name in schema["required"]) + self._shape(self._merged(inner))
            for name, inner in schema["properties"].items()
        )
        return "{" + ",".join(keys) + "}" if schema["properties"] else ""

    def _merged(self, schema: Node) -> Node:
        """One schema with the keys of every alternative. A key is required if it is so in all of them."""
        schema = self._resolved(schema)
        parts = [self._merged(part) for part in schema.get("allOf", [])]
        required = set(schema.get("required", [])).union(*(part["required"] for part in parts))
        options = [self._merged(option) for key in ("oneOf", "anyOf") for option in schema.get(key, [])]
        if options := [option for option in options if option.get("enum") != [None]]:
            required |= set.intersection(*(option["required"] for option in options))
        merged: Node = {}
        properties: Node = {}
        for part in (*parts, *options, schema):
            merged |= part
            properties |= part.get("properties", {})
        return merged | {"properties": properties, "required": required, "allOf": [], "oneOf": [], "anyOf": []}

    def _resolved(self, node: Node) -> Node:
        if "$ref" not in node:
            return node
        target = self._root
        for step in node["$ref"].split("/")[1:]:
            target = target[step]
        return self._resolved(target) | {key: value for key, value in node.items() if key != "$ref"}


def _scalar(name: str, schema: Node) -> str:
    if len(choices := [choice for choice in schema.get("enum", []) if choice]) > 1:
        return "|".join(choices)
    is_whole = schema["type"] == "number" and not name.endswith(("_lat", "_lng"))  # "page=1.0" is no page
    return "integer" if is_whole else str(schema["type"])


def _words(kind: str, schema: Node, *, many: bool, required: bool) -> str:
    limit = f"max={schema['maximum']}" if kind == "integer" and "maximum" in schema else ""
    flags = {"many": many, "required": required, "deprecated": schema.get("deprecated"), limit: limit}
    return " ".join([kind, *(flag for flag, holds in flags.items() if holds)])


def main() -> None:
    parser = argparse.ArgumentParser(description="Rewrites the table of hh.ru's operations.")
    parser.add_argument("specification", type=Path, help="from https://api.hh.ru/openapi/specification/public")
    parser.add_argument("--output", type=Path, default=TABLE)
    arguments = parser.parse_args()
    operations = sorted(Specification(arguments.specification).operations(), key=lambda pair: pair[0].split()[::-1])
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(places)}" for name, places in operations)
    arguments.output.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8", newline="\n")
    print(f"{len(operations)} operations written to {arguments.output}")


if __name__ == "__main__":
    main()
