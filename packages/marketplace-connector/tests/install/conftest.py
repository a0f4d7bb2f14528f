from contextlib import contextmanager

import pytest

from marketplace_connector.cli.main import run_command
from marketplace_connector.install.errors import InstallError


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may see a real client's config."""
    folder = tmp_path / "Иван Петров"
    folder.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    for name in ("APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "UV_TOOL_DIR", "UV_TOOL_BIN_DIR", "UV_CACHE_DIR"):
        monkeypatch.setenv(name, str(folder / name.lower()))
    for name in ("CODEX_HOME", "COPILOT_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("psutil.process_iter", list)  # the developer's own Claude may be open
    return folder


@pytest.fixture
def refused():
    """`with refused(kind, detail):` expects an InstallError of that kind, with the detail among its parameters."""

    @contextmanager
    def expect(kind, detail=""):
        with pytest.raises(InstallError) as caught:
            yield
        assert caught.value.message.kind == kind
        assert detail in str(caught.value.message.params)

    return expect


@pytest.fixture
def run(capsys):
    def command(*arguments):
        code = run_command(arguments)
        return code, *capsys.readouterr()

    return command
