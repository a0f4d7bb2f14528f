"""A row that names a product is an entry."""

from collections.abc import Iterator
from typing import NamedTuple

from mcp_core.notices import Notice


class Entry(NamedTuple):
    number: int
    name: str
    quantity: str = ""
    ticked: bool = False


Reading = Iterator[Entry | Notice]  # a notice is a warning
