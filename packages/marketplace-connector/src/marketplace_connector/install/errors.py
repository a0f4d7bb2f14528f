"""Why something was not installed."""


class InstallError(Exception):
    """A failure that the person can act on. No config file has been changed by the step that raised it."""
