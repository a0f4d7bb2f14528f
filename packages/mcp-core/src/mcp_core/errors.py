"""The eight ways in which a call can fail."""

import math
from collections.abc import Sequence
from typing import Any, Literal

from mcp_core.redaction import redact

Code = Literal[
    "auth_missing",
    "rate_limited",
    "timeout",
    "transport_down",
    "parser_drift",
    "bad_request",
    "permission_denied",
    "not_found",
]

RETRYABLE: frozenset[Code] = frozenset({"rate_limited", "timeout", "transport_down"})
NEXT_STEPS: dict[Code, str] = {
    "auth_missing": "Set the credential in the server's environment and restart it.",
    "rate_limited": "Wait before asking this source again.",
    "timeout": "Try again.",
    "transport_down": "Check the connection and try again later.",
    "parser_drift": "Use another source, and send the file from `marketplace-mcp doctor --report FILE` to maintainers.",
    "bad_request": "Correct the argument and call again.",
    "permission_denied": "Use an account that has this right.",
    "not_found": "Check the id, or search by name.",
}


class RynokError(Exception):
    """A failure that reaches the user as JSON. `details` become further keys of it."""

    def __init__(
        self,
        code: Code,
        message: str,
        *,
        next_step: str | None = None,
        reason: str | None = None,
        retry_after: float | None = None,
        retryable: bool | None = None,
        **details: Any,
    ) -> None:
        self.code = code
        self.message = redact(message)
        self.next_step = redact(next_step or NEXT_STEPS[code])
        self.reason = reason
        self.retry_after = retry_after
        self.retryable = code in RETRYABLE if retryable is None else retryable
        self.details = details
        super().__init__(self.message)

    def as_dict(self) -> dict[str, Any]:
        fields = {
            "code": self.code,
            "message": self.message,
            "retryable": self.retryable,
            "next_step": self.next_step,
            "retry_after": None if self.retry_after is None else math.ceil(self.retry_after),
            "reason": self.reason,
            **self.details,
        }
        return {name: value for name, value in fields.items() if value is not None}


class SettingsError(Exception):
    """A setting has a bad value, which stops start-up."""


class Unavailable(Exception):
    """A connector cannot work as configured: its own server exits, the unified one goes on without it."""


def bad_request(argument: str, problem: str) -> RynokError:
    return RynokError("bad_request", f"{argument}: {problem}")


def not_found(message: str) -> RynokError:
    return RynokError("not_found", message)


def drift(message: str, paths: Sequence[str] = ()) -> RynokError:
    """The data changed shape. `paths` are the keys that were not as expected."""
    return RynokError("parser_drift", message, paths=list(paths) or None)
