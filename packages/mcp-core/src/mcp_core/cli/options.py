"""A command's options, made from the inputs of the operation that it runs."""

import argparse
from typing import Any

from mcp_core.arguments import phrase_list
from mcp_core.operation import Operation

PREFIX = "input:"  # keeps them apart from the program's own options, which include --sources
READERS: dict[str, dict[str, Any]] = {
    "string": {},
    "integer": {"type": int, "metavar": "N"},
    "number": {"type": float, "metavar": "N"},
    "boolean": {"action": "store_true"},
    "array": {"type": phrase_list, "action": "extend", "metavar": "A,B"},
}


def add_inputs(parser: argparse.ArgumentParser, operation: Operation[Any], **helps: str) -> None:
    """Each optional argument becomes an option. `helps` are for the person: a description is for the model."""
    for name, about in operation.inputs.schema["properties"].items():
        if name in operation.inputs.defaults:
            reader = {"choices": about["enum"]} if "enum" in about else READERS[about["type"]]
            names = {"metavar": name.upper()} if reader is READERS["string"] else {}
            shown = helps.get(name, about.get("description"))
            parser.add_argument(f"--{name.replace('_', '-')}", dest=PREFIX + name, help=shown, **reader, **names)


def inputs_of(args: argparse.Namespace) -> dict[str, Any]:
    given = {name: value for name, value in vars(args).items() if name.startswith(PREFIX) and value is not None}
    return {name.removeprefix(PREFIX): value for name, value in given.items()}
