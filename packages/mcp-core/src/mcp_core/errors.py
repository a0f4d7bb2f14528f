"""The eight ways in which a call can fail."""

import math
from collections.abc import Sequence
from enum import StrEnum, auto
from typing import Any, Literal

from pydantic_core import core_schema

from mcp_core.notices import Notice, Reader, as_notice, notice, reader_of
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


class Reason(StrEnum):
    """The causes that sources share. A connector may add an enum of its own."""

    BLOCKED = auto()
    CAPTCHA = auto()
    CERTIFICATE = auto()
    CONNECTION = auto()
    CREDITS = auto()
    FOREIGN_HOST = auto()
    INTERNAL = auto()  # a bug of ours
    LOGIN = auto()
    NO_BROWSER = auto()
    QUEUED = auto()
    REDIRECT = auto()
    REDIRECT_LOOP = auto()
    REGION = auto()
    SERVER_ERROR = auto()
    STORAGE = auto()
    TOO_LARGE = auto()
    WARMING_UP = auto()


RETRYABLE: frozenset[Code] = frozenset({"rate_limited", "timeout", "transport_down"})
SEND_REPORT = notice("next.report", "Send the file from `marketplace-mcp doctor --report FILE` to Rynok's maintainers.")
OTHER_SOURCE = notice("next.other_source", "Use another source.")
TURN_OFF_VPN = notice("next.vpn", "Turn off any VPN or proxy, then wait.")
NEXT_STEPS: dict[Code, Notice] = {
    "auth_missing": notice("next.credential", "Set the credential in the server's environment and restart it."),
    "rate_limited": notice("next.wait", "Wait before asking this source again."),
    "timeout": notice("next.retry", "Try again."),
    "transport_down": notice("next.connection", "Check the connection and try again later."),
    "parser_drift": OTHER_SOURCE.then(SEND_REPORT),
    "bad_request": notice("next.argument", "Correct the argument and call again.").for_assistant(
        notice("next.input", "Correct it and try again.")
    ),
    "permission_denied": notice("next.account", "Use an account that has this right."),
    "not_found": notice("next.id", "Check the id, or search by name."),
}


class RynokError(Exception):
    """A failure that reaches the user as JSON. `details` become further keys of it."""

    def __init__(
        self,
        code: Code,
        message: Notice | str,
        *,
        next_step: Notice | None = None,
        reason: StrEnum | None = None,
        retry_after: float | None = None,
        retryable: bool | None = None,
        **details: Any,
    ) -> None:
        self.code = code
        self.message = as_notice(message).cleaned(redact)
        self.next_step = as_notice(next_step).cleaned(redact) if next_step else NEXT_STEPS[code]
        self.reason = reason
        self.retry_after = retry_after
        self.retryable = code in RETRYABLE if retryable is None else retryable
        self.details = details
        super().__init__(self.message)

    @property
    def cause(self) -> Notice:
        """The message as part of a warning, where a parser's details would only be noise."""
        if self.code != "parser_drift" or self.reason is Reason.INTERNAL:
            return self.message
        return self.message.for_maintainers(notice("unreadable", "Rynok could not understand the site's answer."))

    def as_dict(self, reader: Reader = Reader.ASSISTANT) -> dict[str, Any]:
        fields = {
            "code": self.code,
            "message": self.message,
            "retryable": self.retryable,
            "next_step": self.next_step,
            "retry_after": None if self.retry_after is None else math.ceil(self.retry_after),
            "reason": self.reason and str(self.reason),
            **self.details,
        }
        return {n: v.words(reader) if isinstance(v, Notice) else v for n, v in fields.items() if v is not None}

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        """A result may hold an error, such as that of one source among several."""
        worded = core_schema.plain_serializer_function_ser_schema(
            lambda error, info: error.as_dict(reader_of(info)), info_arg=True, when_used="json"
        )
        return core_schema.is_instance_schema(cls, serialization=worded)


class BadArgument(RynokError):
    def __init__(self, argument: str, problem: Notice | str, **options: Any) -> None:
        self.problem = as_notice(problem)
        super().__init__("bad_request", self.problem.about(argument), **options)


class StartError(Exception):
    def __init__(self, message: Notice) -> None:
        self.message = as_notice(message).cleaned(redact)
        super().__init__(self.message)


class SettingsError(StartError):
    """A setting has a bad value, which stops start-up."""


class Unavailable(StartError):
    """A connector cannot work as configured: its own server exits, the unified one goes on without it."""


def bad_request(argument: str, problem: Notice | str, next_step: Notice | None = None) -> RynokError:
    return BadArgument(argument, problem, next_step=next_step)


def not_among(argument: str, choices: Sequence[str]) -> RynokError:
    return bad_request(argument, notice("not_among", "Choose among {choices}.", choices=choices))


def not_found(message: Notice | str) -> RynokError:
    return RynokError("not_found", message)


def drift(message: Notice | str, paths: Sequence[str] = ()) -> RynokError:
    """The data changed shape. `paths` are the keys that were not as expected."""
    return RynokError("parser_drift", message, paths=list(paths) or None)
