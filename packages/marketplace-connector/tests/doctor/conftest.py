import json
import sys
from types import ModuleType

import pytest

from marketplace_connector.cli.main import run_command


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may see a real client's config."""
    folder = tmp_path / "ivan.petrov"
    folder.mkdir()
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(folder))
    for name in ("CODEX_HOME", "COPILOT_HOME"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def plant(tmp_path, monkeypatch):
    """`plant(name=connector)` installs connectors, through real entry points."""

    def install(**connectors):
        module = ModuleType("planted")
        vars(module).update(connectors)
        monkeypatch.setitem(sys.modules, "planted", module)
        (info := tmp_path / "site/planted-1.dist-info").mkdir(parents=True)
        (info / "METADATA").write_text("Name: planted\nVersion: 1\n")
        points = "".join(f"{name} = planted:{name}\n" for name in connectors)
        (info / "entry_points.txt").write_text(f"[rynok.sources]\n{points}")
        monkeypatch.syspath_prepend(info.parent)

    return install


@pytest.fixture
def doctor(capsys):
    """The exit code, and the findings by name."""

    def run(*arguments):
        code = run_command(["doctor", "--json", *arguments])
        return code, {check["name"]: check for check in json.loads(capsys.readouterr().out)["checks"]}

    return run
