"""What one server shows to its clients."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mcp_core.operation import Operation
from mcp_core.runtime import Runtime


@dataclass(frozen=True)
class Prompt:
    name: str
    description: str
    arguments: dict[str, str]  # name -> description; all are required
    template: str  # with {name} for each argument


@dataclass(frozen=True)
class Offering:
    name: str
    runtime: Runtime
    tools: Sequence[Operation[Any]]
    prompts: Sequence[Prompt] = ()
