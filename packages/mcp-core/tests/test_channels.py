import asyncio
import os
import shutil
import subprocess
import sys

import pytest

from mcp_core.alerts.channels import DESKTOP, deliver


@pytest.fixture
def bus(tmp_path_factory, monkeypatch):
    """A session bus of the test's own."""
    if sys.platform != "linux" or not shutil.which("dbus-daemon"):
        pytest.skip("needs dbus-daemon")
    folder = tmp_path_factory.mktemp("bus")
    (config := folder / "bus.conf").write_text(
        f"<busconfig><listen>unix:path={folder}/s</listen><policy context='default'><allow own='*'/>"
        "<allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>"
    )
    command = ["dbus-daemon", f"--config-file={config}", "--nofork", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
        yield
        daemon.terminate()


async def test_a_linux_desktop_gets_text_and_its_absence_is_a_failure(bus):
    from dbus_fast.aio import MessageBus
    from dbus_fast.service import ServiceInterface, method

    shown = []

    class Desktop(ServiceInterface):
        @method()
        def GetCapabilities(self) -> "as":  # noqa: F722
            return ["body", "body-markup"]

        @method()
        def GetServerInformation(self) -> "ssss":  # noqa: F821
            return ["test", "test", "1", "1.2"]

        @method()
        def Notify(self, app: "s", old: "u", icon: "s", title: "s", body: "s", do: "as", how: "a{sv}", ms: "i") -> "u":  # noqa: F722, F821
            shown.append((app, title, body))
            return 1

    assert not await asyncio.to_thread(deliver, DESKTOP, "Цена", "")
    connection = await MessageBus().connect()
    connection.export("/org/freedesktop/Notifications", Desktop("org.freedesktop.Notifications"))
    await connection.request_name("org.freedesktop.Notifications")
    assert await asyncio.to_thread(deliver, DESKTOP, "Цена", "<b>Чай</b>")
    connection.disconnect()
    assert shown == [("Rynok", "Цена", "‹b›Чай‹/b›")]


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for osascript is a shell script")
def test_on_a_mac_the_texts_are_arguments_and_not_script(tmp_path, monkeypatch):
    (program := tmp_path / "osascript").write_text('#!/bin/sh\nprintf "%s|%s" "$3" "$4" > "$0.got"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    with monkeypatch.context() as mac:
        mac.setattr(sys, "platform", "darwin")
        assert deliver(DESKTOP, "Цена", '" & beep & "')
    assert program.with_suffix(".got").read_text("utf-8") == 'Цена|" & beep & "'


@pytest.mark.skipif(sys.platform != "linux", reason="only there does SSL_CERT_FILE stand for the system's store")
async def test_apprise_trusts_the_systems_certificates_and_no_others(web, monkeypatch):
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    web.on("inbox.test", {})
    assert await asyncio.to_thread(deliver, "jsons://inbox.test/", "Цена", "Чай")
    monkeypatch.delenv("SSL_CERT_FILE")
    assert not await asyncio.to_thread(deliver, "jsons://inbox.test/", "Цена", "Чай")
    assert len(web.visits) == 1
