"""Lines for the person."""

from mcp_core.cli.terminal import console, plain
from mcp_core.notices import Notice


def say(message: Notice | str, style: str = "", *, indent: int = 0, stderr: bool = False) -> None:
    """It is never broken into lines, so that a path or a command in it can be copied."""
    line = plain(message, style)
    line.pad_left(indent)
    console(stderr=stderr).print(line, soft_wrap=True)


def explain(message: Notice | str, style: str = "") -> None:
    """Prose, which is broken between words to fit the window."""
    console().print(plain(message, style))
