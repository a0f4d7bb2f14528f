import json
import os
import sys
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marketplace_connector.install import json_text
from marketplace_connector.install.clients import Place
from marketplace_connector.install.config_file import ConfigFile
from marketplace_connector.install.entries import Launch, our_entries, write_entries

COMMAND = r"C:\Users\Иван\bin\marketplace-mcp.exe"
UNIFIED = {"rynok": Launch(COMMAND, ("--compact",))}
ENTRY = {"command": COMMAND, "args": ["--compact"]}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and links")

JSON_FILES = {
    "empty section": '{\n  "mcpServers": {}\n}\n',
    "one line": '{"mcpServers":{"a":{"command":"x"}},"theme":"dark"}',
    "tabs and CRLF": '{\r\n\t"mcpServers": {\r\n\t\t"a": {"command": "x"}\r\n\t}\r\n}\r\n',
    "comments": '// мои\n{\n  /* } */ "mcpServers": {\n    "a": {"url": "https://a/*b"} // a, "b"\n    // end\n  }\n}',
    "trailing commas": '{\n  "mcpServers": {\n    "a": {"args": [",]",],},\n  },\n}\n',
    "only a comment inside": '{\n  "mcpServers": {\n    // none yet\n  }\n}\n',
    "the same name deeper": '{"projects": {"/p": {"mcpServers": {"rynok": {"n": 1e400}}}}, "mcpServers": {}}',
}
TOML_FILES = {
    "empty": "",
    "tables": '# mine\nmodel = "x" # why\n\n[mcp_servers.a]\ncommand = "x"\n\n# work\n[profiles.p]\nk = 1\n',
    "CRLF": '[mcp_servers.a]\r\ncommand = "x"\r\n',
}


def place_of(home, content, name="mcp.json"):
    (home / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Place(home / name, section="mcp_servers" if name.endswith("toml") else "mcpServers")


def install(place, launches=UNIFIED, env=None):
    config = ConfigFile(place)
    write_entries(config, launches, env or {})
    if config.changed:
        config.save()
    return config


def uninstall(place):
    config = ConfigFile(place)
    for name in our_entries(config):
        config.remove(name)
    config.save()


@pytest.mark.parametrize(
    ("name", "content"),
    [pytest.param("mcp.json", text, id=f"json, {kind}") for kind, text in JSON_FILES.items()]
    + [pytest.param("config.toml", text, id=f"toml, {kind}") for kind, text in TOML_FILES.items()],
)
def test_install_adds_one_entry_once_and_uninstall_gives_the_same_bytes_back(home, name, content):
    place = place_of(home, content, name)
    before = ConfigFile(place).entries
    install(place)
    assert ConfigFile(place).entries == before | {"rynok": ENTRY}
    written = place.path.read_bytes()
    assert written.count(b"\r") == (written.count(b"\n") if "\r" in content else 0)
    assert not install(place).changed
    assert [backup.read_bytes() for backup in home.glob("*.bak")] == [content.encode()]
    uninstall(place)
    assert place.path.read_bytes() == content.encode()


@pytest.mark.parametrize("content", [b"", b" \r\n", b"\xef\xbb\xbf", b"\xef\xbb\xbf{}", b'{"mcpServers": {}}'])
def test_a_file_with_nothing_in_it_becomes_plain_json(home, content):
    place = place_of(home, content)
    install(place)
    assert json.loads(place.path.read_bytes().decode()) == {"mcpServers": {"rynok": ENTRY}}


def test_a_missing_file_and_its_folder_are_made(home):
    install(place := Place(home / "new/mcp.json"))
    assert [path.name for path in place.path.parent.iterdir()] == ["mcp.json"]
    assert ConfigFile(place).entries == {"rynok": ENTRY}


@pytest.mark.parametrize(
    ("name", "content", "kind", "told"),
    [
        ("mcp.json", '{\n /* a\n b */\n "mcpServers": {\n  "a": {}\n  "b": {}\n }\n}', "config.unparsed", "line 6"),
        ("mcp.json", '{\r\n"mcpServers": {"a": {"command": "C:\\Users"}}}', "config.unparsed", "line 2"),
        ("mcp.json", "{\n\n/* never closed\n}", "config.unparsed", "line 3"),
        ("mcp.json", '{\n"city": "Казань"}'.encode("cp1251"), "config.not_utf8", "2"),
        ("mcp.json", "{}".encode("utf-16"), "config.not_utf8", "1"),
        ("mcp.json", "[]", "config.shape", ""),
        ("mcp.json", '{"mcpServers": []}', "config.shape", "mcpServers"),
        ("mcp.json", '{"mcpServers": {"rynok": {"url": "https://team.example/mcp"}}}', "install.taken", "rynok"),
        ("config.toml", "a = 1\nb = \n", "config.unparsed", "line 2"),
    ],
)
def test_a_file_that_cannot_be_used_is_left_untouched(home, refused, name, content, kind, told):
    place = place_of(home, content, name)
    before = place.path.read_bytes()
    with refused(kind, told):
        install(place)
    assert place.path.read_bytes() == before
    assert list(home.iterdir()) == [place.path]


def test_an_update_keeps_the_entry_s_own_keys_and_comments(home):
    entry = '"command": "uvx", // old\n"args": ["--from", "git+x", "marketplace-mcp"],\n"env": {"A": "1" /* mine */}'
    place = place_of(home, f'{{"mcpServers": {{"rynok": {{\n{entry},\n"disabled": true\n}}}}}}')
    text = install(place, env={"B": "2"}).text
    assert ConfigFile(place).entries["rynok"] == ENTRY | {"env": {"A": "1", "B": "2"}, "disabled": True}
    assert "// old" in text
    assert "/* mine */" in text


@pytest.mark.parametrize(
    "content",
    [
        '[mcp_servers.rynok]\ncommand = "/old/marketplace-mcp" # old\n[mcp_servers.rynok.env]\nA = "1"\n\n# b\n[b]\n',
        '[mcp_servers."rynok"]\r\ncommand = "/old/marketplace-mcp" # old\r\nenv = { A = "1" }\r\n# b\r\n[b]\r\n',
        'mcp_servers = { rynok = { command = "/old/marketplace-mcp", env = { A = "1" } } } # old\n# b\n[b]\n',
        '[mcp_servers]\nrynok.command = "/old/marketplace-mcp" # old\nrynok.env.A = "1"\n# b\n[b]\n',
    ],
)
def test_every_way_to_write_a_toml_entry_is_updated_and_removed(home, content):
    place = place_of(home, content, "config.toml")
    text = install(place, env={"B": "2"}).text
    assert tomllib.loads(text) == {"mcp_servers": {"rynok": ENTRY | {"env": {"A": "1", "B": "2"}}}, "b": {}}
    assert "# old" in text
    uninstall(place)
    assert ConfigFile(place).entries == {}
    assert place.path.read_text(encoding="utf-8").endswith("# b\n[b]\n")


def test_an_entry_joins_an_inline_toml_table(home):
    place = place_of(home, 'mcp_servers = { a = { command = "x" } }\n', "config.toml")
    assert install(place).entries == {"a": {"command": "x"}, "rynok": ENTRY}


def test_one_kind_of_entry_replaces_the_other_and_inherits_its_settings(home, refused):
    theirs = {"rynok-team": {"url": "https://team.example/mcp"}, "rynok-work": {"command": "/bin/marketplace-mcp"}}
    place = place_of(home, json.dumps({"mcpServers": theirs}))
    install(place, env={"HH_TOKEN": "t"})
    single = {"rynok-wb": Launch("/bin/wb-mcp"), "rynok-hh": Launch("/bin/hh-mcp")}
    entries = install(place, single).entries
    assert set(entries) == {*theirs, *single}
    assert entries["rynok-hh"]["env"] == {"HH_TOKEN": "t"}

    install(place, {"rynok-wb": single["rynok-wb"]}, {"HH_TOKEN": "another"})
    with refused("install.env_differs", "HH_TOKEN"):
        install(place)
    assert install(place, env={"HH_TOKEN": "t"}).entries == theirs | {"rynok": ENTRY | {"env": {"HH_TOKEN": "t"}}}


def test_a_file_that_changed_since_it_was_read_is_not_overwritten(home, refused):
    config = ConfigFile(place := place_of(home, "{}"))
    write_entries(config, UNIFIED, {})
    place.path.write_text('{"new": 1}')
    with refused("config.changed"):
        config.save()
    assert place.path.read_text() == '{"new": 1}'
    assert not list(home.glob("*.tmp"))


def test_a_full_disk_loses_nothing(home, refused, monkeypatch):
    def full(handle):
        raise OSError(28, "No space left on device")

    place = place_of(home, JSON_FILES["comments"])
    monkeypatch.setattr(os, "fsync", full)
    with refused("config.unwritten", "No space left"):
        install(place)
    assert [path.read_bytes().decode() for path in home.iterdir()] == [JSON_FILES["comments"]]


@posix_only
def test_a_link_stays_a_link_and_the_backup_is_private(home):
    real = place_of(home, "{}", "dotfiles.json").path
    real.chmod(0o640)
    (link := home / "mcp.json").symlink_to(real)
    install(Place(link))
    assert link.is_symlink()
    assert "rynok" in real.read_text()
    assert [path.stat().st_mode & 0o777 for path in (real, *home.glob("*.bak"))] == [0o640, 0o600]


FILLERS = st.lists(st.sampled_from([" ", "\n", "\r\n", "\t", '/* ,}" */', '// ,}"\n']), max_size=3).map("".join)


@given(st.permutations(["a", "b", "rynok", "rynok"]), st.integers(0, 4), st.booleans(), st.data())
def test_edits_hold_whatever_stands_between_the_tokens(names, count, trailing_comma, data):
    members = [token for name in names[:count] for token in (f'"{name}"', ":", '"//"', ",")]
    tokens = ["{", '"servers"', ":", "{", *(members if trailing_comma else members[:-1]), "}", "}", ""]
    fillers = [data.draw(FILLERS) for _ in tokens]
    text = "".join(filler + token for filler, token in zip(fillers, tokens, strict=True))
    others = {name: "//" for name in names[:count] if name != "rynok"}

    added = json_text.put(text, ["servers", "rynok"], ENTRY)
    assert json_text.load(added) == {"servers": others | {"rynok": ENTRY}}
    assert added.count(',}"') == text.count(',}"')
    assert json_text.load(json_text.remove(added, ["servers", "rynok"])) == {"servers": others}
