"""A tool's arguments from a command line. PowerShell 5.1 eats JSON's quotes and spoils piped Cyrillic, so there are
two ways that need neither."""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mcp_core import bad_request, notice
from mcp_core.system_errors import system_error

OTHER_WAYS = notice(
    "call.next.forms", 'Write each argument as "name=value", or save the JSON in a file and pass "@FILE".'
)


def read_arguments(words: Sequence[str]) -> dict[str, Any]:
    """A value stays text, which the tool reads as its own type. A repeated name makes a list, and wins over JSON."""
    arguments: dict[str, Any] = {}
    named: defaultdict[str, list[str]] = defaultdict(list)
    for word in words:
        if pair := re.fullmatch(r"(\w+)=(.*)", word, re.DOTALL):
            named[pair[1]].append(pair[2])
        elif word.startswith("@"):
            arguments |= _object(_content(word), word)
        else:
            arguments |= _object(sys.stdin.buffer.read() if word == "-" else word, "JSON")
    return arguments | {name: values if len(values) > 1 else values[0] for name, values in named.items()}


def _content(word: str) -> bytes:
    try:
        return Path(word[1:]).expanduser().read_bytes()
    except OSError as error:
        raise bad_request(word, notice("call.no_file", "It cannot be read: {why}.", why=system_error(error))) from None


def _object(text: str | bytes, origin: str) -> dict[str, Any]:
    try:
        arguments = json.loads(text)
    except UnicodeDecodeError:
        raise bad_request(origin, notice("call.not_unicode", "Save it as UTF-8.")) from None
    except (ValueError, RecursionError) as error:
        problem = notice("call.bad_json", "It cannot be parsed: {cause}.", cause=error)
        raise bad_request(origin, problem, OTHER_WAYS) from None
    if not isinstance(arguments, dict):
        raise bad_request(origin, notice("call.not_object", "It must be an object."), OTHER_WAYS)
    return arguments
