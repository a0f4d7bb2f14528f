"""Why something was not installed."""

from mcp_core.notices import Notice


class InstallError(Exception):
    """A failure that the person can act on. No config file has been changed by the step that raised it."""

    def __init__(self, message: Notice) -> None:
        self.message = message
        super().__init__(message)
