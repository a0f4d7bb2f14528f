from importlib import metadata
from unittest.mock import Mock

from mcp_core.plugins import entry_points


def test_packages_are_scanned_once_for_all_groups_and_again_on_a_new_path(tmp_path, monkeypatch):
    assert "planted" not in entry_points("rynok.sources").names
    (info := tmp_path / "planted-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: planted\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[rynok.sources]\nplanted = planted:SOURCE\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(metadata, "entry_points", scan := Mock(wraps=metadata.entry_points))
    assert "planted" in entry_points("rynok.sources").names
    assert "planted" not in entry_points("rynok.observers").names
    assert not entry_points("rynok.unknown")
    assert scan.call_count == 1
