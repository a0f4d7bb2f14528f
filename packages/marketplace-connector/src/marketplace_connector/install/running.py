"""Notices a client that would erase our entry: while it runs, Claude Desktop rewrites its file from memory."""

from contextlib import suppress

from marketplace_connector.install.clients import Client
from marketplace_connector.install.errors import InstallError
from mcp_core.notices import Notice, notice


def is_running(client: Client) -> bool:
    """Claude Code has the same name, but only the desktop app has Chromium's helper processes, with their --type.
    Another user's command lines are hidden on Windows and macOS, so their Claude does not count."""
    if not client.process:
        return False
    import psutil

    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):  # it has ended, or the system will not describe it
            is_named_so = process.name().lower().startswith(client.process)
            if is_named_so and any(word.startswith("--type=") for word in process.cmdline()):
                return True
    return False


def how_to_quit(client: Client) -> Notice:
    return notice(
        "install.running",
        "{client} is running, and would undo the change. Closing its window is not enough: right-click its icon in "
        "the tray by the clock (on a Mac, in the Dock) and choose Quit.",
        client=client.title,
    )


def require_closed(client: Client) -> None:
    if is_running(client):
        raise InstallError(how_to_quit(client).then(notice("install.next.again", "Then run this command again.")))
