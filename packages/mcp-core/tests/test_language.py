import os
import plistlib
import shutil
import subprocess
import sys

import pytest
from toy_shop import toy_shop

from mcp_core import catalogues
from mcp_core.environment import language as languages
from mcp_core.environment.language import language
from mcp_core.errors import SettingsError
from mcp_core.invalid_values import invalid_value
from mcp_core.notices import phrase
from mcp_core.settings import RynokSettings, env_file_path, load_settings
from mcp_core.testing import kind

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows has a language of its own")


@pytest.fixture
def client(monkeypatch, tmp_path):
    """The few variables that a client passes."""
    for name in ("RYNOK_LANG", *languages.LOCALE_VARIABLES):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(languages, "LOCALE_FILES", [tmp_path / "absent", tmp_path / "locale.conf"])
    monkeypatch.setattr(languages, "MAC_PREFERENCES", tmp_path / "preferences.plist")


@not_on_windows
def test_the_setting_then_the_variables_then_the_systems_file(client, monkeypatch, tmp_path):
    assert language() == "en"
    (tmp_path / "locale.conf").write_text('# LANG=de_DE\nLANG="ru_RU.UTF-8"\n')
    assert language() == "ru"
    monkeypatch.setenv("LANG", "de_DE.UTF-8")
    assert language() == "en"
    monkeypatch.setenv("RYNOK_LANG", " RU")
    assert language() == load_settings(RynokSettings, "RYNOK").lang == "ru"


def test_macos_has_a_list_of_languages(client, monkeypatch, tmp_path):
    preferences = plistlib.dumps({"AppleLanguages": ["ru-RU", "en"]}, fmt=plistlib.FMT_BINARY)
    (tmp_path / "preferences.plist").write_bytes(preferences)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        assert language() == "ru"


def test_another_language_is_named_as_a_bad_value(monkeypatch):
    monkeypatch.setenv("RYNOK_LANG", "fr")
    with pytest.raises(SettingsError, match="RYNOK_LANG"):
        load_settings(RynokSettings, "RYNOK")


def test_a_script_speaks_the_language_in_the_env_file(client):
    env_file_path().write_text("RYNOK_LANG=ru")
    code = "from mcp_core import Source, serve; serve(Source(name='toy', title='Toy'))"
    command, environment = [sys.executable, "-c", code, "--transport"], os.environ | {"PYTHONUTF8": "1"}
    said = subprocess.run(command, env=environment, input="", capture_output=True, encoding="utf-8").stderr
    assert said.startswith("использование: ")
    assert "ошибка: аргумент --transport: нужно одно значение" in said


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({}, "missing"),
        ({"query": ["tea"]}, "text"),
        ({"query": "x" * 301}, "long"),
        ({"query": "tea", "limit": "many"}, "integer"),
        ({"query": "tea", "limit": 101}, "at_most"),
        ({"query": "tea", "limit": -1}, "at_least"),
    ],
)
async def test_pydantics_errors_are_notices_in_russian(serve, russian, arguments, problem):
    message = (await (await serve(toy_shop())).error("toy_search", **arguments))["message"]
    assert kind(message) == f"invalid.{problem}"
    assert not any("a" <= letter <= "z" for letter in message.partition(": ")[2])


@pytest.mark.parametrize(("count", "word"), [(21, "значение"), (3, "значения"), (11, "значений")])
def test_plurals(russian, count, word):
    assert str(invalid_value({"type": "too_short", "ctx": {"min_length": count}})).endswith(f"{count} {word}.")


def test_the_cache_follows_the_source_and_survives_damage(russian, monkeypatch, tmp_path):
    def heading():
        catalogues.catalogue.cache_clear()
        return phrase("examples:")

    monkeypatch.setattr(catalogues, "CATALOGUES", shutil.copytree(catalogues.CATALOGUES, tmp_path / "locale"))
    source = tmp_path / "locale/ru/LC_MESSAGES/rynok.po"
    assert heading() == "примеры:"
    source.write_bytes(source.read_bytes().replace("примеры:".encode(), "образцы:".encode()))
    assert heading() == "образцы:"
    (cached,) = source.parent.glob("__pycache__/*")
    cached.write_bytes(cached.read_bytes()[:100])
    assert heading() == "образцы:"
    monkeypatch.setitem(sys.modules, "polib", None)
    assert heading() == "образцы:"
