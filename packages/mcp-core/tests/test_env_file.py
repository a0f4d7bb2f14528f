import os
from pathlib import Path

import pytest

from mcp_core.environment import env_file
from mcp_core.errors import SettingsError
from mcp_core.redaction import redact
from mcp_core.settings import ChromeSettings, RynokSettings, env_file_path, load_settings
from mcp_core.state.workers import Workers


def rynok():
    return load_settings(RynokSettings, "RYNOK")


def refusal():
    with pytest.raises(SettingsError) as raised:
        rynok()
    return raised.value.message


@pytest.mark.parametrize("name", [".env", ".env.txt"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_a_file_as_notepad_saves_it(name, encoding):
    lines = ["rynok_city = Нижний Новгород", "", "# путь", r'CHROME_BINARY="C:\new\Яндекс\browser.exe"', "WB_PROXY="]
    env_file_path().with_name(name).write_bytes("\r\n".join(lines).encode(encoding))
    assert rynok().city == "Нижний Новгород"
    assert env_file.values_in(env_file_path().with_name(name))["CHROME_BINARY"] == r"C:\new\Яндекс\browser.exe"


@pytest.mark.parametrize("line", ["RYNOK_CITY=УCУ", "RYNOK_CITY=Уфа # encoding=cp1251"])
def test_valid_utf8_is_never_taken_for_another_encoding(line):
    env_file_path().write_bytes(line.encode())
    assert rynok().city == line[11:14]


def test_the_environment_wins_unless_it_is_empty(monkeypatch):
    home = env_file_path().parent
    env_file_path().write_text("RYNOK_CITY=Omsk\nCHROME_BINARY=loses\nHTTPS_PROXY=http://loses\nRYNOK_HOME=/elsewhere")
    monkeypatch.setenv("RYNOK_CITY", "")
    assert (rynok().city, rynok().state_folder) == ("Omsk", home)
    assert load_settings(ChromeSettings, "CHROME").binary == "no-browser-in-tests"
    assert env_file.origin("HTTPS_PROXY") is None


def test_the_working_folders_file_is_not_read():
    Path(".env").write_text("RYNOK_CITY=Omsk")
    assert rynok().city is None


def test_a_change_is_seen_only_after_forgetting():
    env_file_path().write_text("RYNOK_CITY=Omsk\nRYNOK_SOURCES=wb")
    rynok()
    env_file_path().write_text("RYNOK_CITY=Tula")
    assert rynok().city == "Omsk"
    env_file.forget()
    assert (rynok().city, rynok().sources) == ("Tula", [])


def test_a_bad_value_is_named_with_its_file():
    env_file_path().write_text("RYNOK_LOG_LEVEL=loudest")
    said = str(refusal())
    assert "RYNOK_LOG_LEVEL" in said and str(env_file_path()) in said and "loudest" not in said


@pytest.mark.parametrize("line", ["HH_TOKEN s3cret-value", "HH_TOKEN:s3cret-value", "HH_TOKEN='s3cret-value"])
def test_a_bad_line_is_numbered_and_not_quoted(line):
    env_file_path().write_bytes(f"RYNOK_CITY=Omsk\r\n\r\n{line}\r\n".encode())
    message = refusal()
    assert (message.kind, message.params) == ("env.bad_line", {"line": 3})
    assert "s3cret" not in str(message)


def test_a_relative_bundle_starts_beside_the_file(monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    env_file_path().write_text("SSL_CERT_FILE=roots.pem")
    rynok()
    assert os.environ["SSL_CERT_FILE"] == str(env_file_path().with_name("roots.pem"))


async def test_a_secret_is_redacted_and_a_worker_cannot_load_it(monkeypatch, tmp_path):
    for name in ("RYNOK_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    assert env_file_path().is_relative_to(tmp_path)
    env_file_path().parent.mkdir(parents=True, exist_ok=True)
    env_file_path().write_text("MPSTATS_TOKEN=from-the-file")
    rynok()
    assert redact("sent from-the-file") == "sent [hidden]"
    workers = Workers(1)
    await workers.run(env_file.apply, seconds=60)
    assert await workers.run(os.getenv, "MPSTATS_TOKEN", seconds=60) is None
    await workers.aclose()
