"""What the installed packages add to Rynok through entry points."""

import sys
from functools import lru_cache
from importlib import metadata


def entry_points(group: str) -> metadata.EntryPoints:
    return _scan(tuple(sys.path)).get(group, metadata.EntryPoints())


@lru_cache(maxsize=1)
def _scan(path: tuple[str, ...]) -> dict[str, metadata.EntryPoints]:
    """A scan reads a file of every installed package, so it is repeated only when the import path changes."""
    found = metadata.entry_points()
    return {group: found.select(group=group) for group in found.groups if group.startswith("rynok.")}
