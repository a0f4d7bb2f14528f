"""Delivers one message to one address: this computer's desktop, or any service that Apprise knows."""

import asyncio
import subprocess
import sys

DESKTOP = "desktop://"
TIME_TO_SHOW = 15
NO_MARKUP = str.maketrans("<>&", "‹›＆")  # Linux desktops read a message as HTML
APPLESCRIPT = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"


def is_address(address: str) -> bool:
    from apprise import Apprise

    return address == DESKTOP or bool(Apprise().add(address))


def deliver(address: str, title: str, body: str) -> bool:
    """Whether the message was taken. It blocks, so an event loop calls it on a thread."""
    if address == DESKTOP:
        return _show_on_desktop(title, body)
    _trust_system_certificates()
    from apprise import Apprise, NotifyFormat

    return bool(Apprise(address).notify(body, title, body_format=NotifyFormat.TEXT))


def _trust_system_certificates() -> None:
    """An antivirus signs every site anew. This is the part of `truststore.inject_into_ssl` that Apprise needs."""
    import truststore
    from urllib3.util import ssl_

    vars(ssl_)["SSLContext"] = truststore.SSLContext


def _show_on_desktop(title: str, body: str) -> bool:
    try:
        if sys.platform != "darwin":
            return asyncio.run(asyncio.wait_for(_notify(title, body.translate(NO_MARKUP)), TIME_TO_SHOW))
        # desktop-notifier shows nothing there unless Python is a signed app. As arguments, the texts cannot be code.
        command = ["osascript", "-e", APPLESCRIPT, title, body]
        return not subprocess.run(command, input=b"", capture_output=True, timeout=TIME_TO_SHOW).returncode
    except (OSError, ImportError, RuntimeError, subprocess.TimeoutExpired):
        return False


async def _notify(title: str, body: str) -> bool:
    from desktop_notifier import DesktopNotifier

    notifier, shown = DesktopNotifier("Rynok", app_icon=None), asyncio.Event()
    if await notifier.has_authorisation():
        await notifier.send(title, body, on_dispatched=shown.set)  # a failure is only logged
    return shown.is_set()
