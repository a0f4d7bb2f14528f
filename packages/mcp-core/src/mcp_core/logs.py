"""Logging, to stderr only: stdout belongs to the protocol."""

import logging
import re
import sys

from mcp_core.redaction import redact

log = logging.getLogger("rynok")


class SafeFormatter(logging.Formatter):
    """One line a record, without secrets, whatever outside text it quotes."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        line = redact(super().format(record))
        if record.name != log.name:  # a library may quote an address, and a secret in its path looks like any word
            line = re.sub(r"(://[^/?#\s]+)\S+", r"\1", line)
        return line if line.isprintable() else "".join(char if char.isprintable() else " " for char in line)


def log_to_stderr(level: str) -> None:
    """`level` applies to our own lines. Libraries stay at WARNING, since below it they log URLs and headers."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(SafeFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    log.setLevel(level.upper())
