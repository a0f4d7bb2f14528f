"""An Operation is one typed async function. Tools, self-checks and the reference derive from it."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from mcp_core.arguments import Photos
from mcp_core.inputs import Inputs
from mcp_core.models import Result

if TYPE_CHECKING:
    from mcp_core.runtime import Runtime
    from mcp_core.source import Source

R = TypeVar("R", bound=Result)

FIRST_HIT = "<the first row of the search probe>"  # a fixed id would be delisted one day
PHOTOS = inspect.Parameter("photos", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Photos)


@dataclass(frozen=True)
class Probe:
    """A known input for the self-check, and the key paths (or ".class", "[data-x-name=y]") that the parser needs."""

    arguments: Mapping[str, Any] = field(default_factory=dict)
    expects: tuple[str, ...] = ()


@dataclass(frozen=True)
class View:
    """An MCP App that shows a tool's result."""

    uri: str
    html: Callable[["Runtime"], str]
    data: Callable[[Result], dict[str, Any]]  # a result as the page takes it; `_meta` carries one for each language


@dataclass(eq=False)
class Operation(Generic[R]):
    """`function` takes a Fetch, or a Call if it only uses other operations, and then the tool's arguments."""

    source: "Source"
    name: str
    function: Callable[..., Awaitable[R]]
    description: str = ""  # the function's docstring by default
    probe: Probe | None = None
    cache: bool = True  # off for what is private, has effects, or is built from other operations
    read_only: bool = True
    destructive: bool = False
    open_world: bool = True
    view: View | None = None
    image_hosts: tuple[str, ...] = ()  # for the card of a source that is no shop

    def __post_init__(self) -> None:
        self.description = self.description or " ".join((self.function.__doc__ or "").split())

    @property
    def summary(self) -> str:
        return self.description.split(". ")[0].rstrip(".")

    @cached_property
    def context_type(self) -> type:
        kind: type = self._parameters[0].annotation
        return kind

    @property
    def photo_hosts(self) -> tuple[str, ...]:
        """A card that has any takes `photos`, which the wrapper serves."""
        shop = self.source.shop
        return shop.image_hosts if shop and shop.card is self else self.image_hosts

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs([*self._parameters[1:], *([PHOTOS] if self.photo_hosts else [])])

    @cached_property
    def _parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.function, eval_str=True).parameters.values())
