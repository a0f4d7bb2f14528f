"""Runs a stranger's page in a browser that has no profile. Its modules need Playwright, from the `render` extra."""

from importlib.util import find_spec


def can_render() -> bool:
    return find_spec("playwright") is not None
