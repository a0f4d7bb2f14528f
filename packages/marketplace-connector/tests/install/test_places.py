import pytest

from marketplace_connector.install.clients import CLIENTS, Machine

DESKTOP = "Claude/claude_desktop_config.json"
SYSTEMS = ("win32", "darwin", "linux")


def touch(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    return path


@pytest.mark.parametrize(
    ("client", "platform", "path"),
    [
        ("claude-desktop", "win32", f"AppData/Roaming/{DESKTOP}"),
        ("claude-desktop", "darwin", f"Library/Application Support/{DESKTOP}"),
        ("claude-desktop", "linux", f".config/{DESKTOP}"),
        ("windsurf", "win32", "AppData/Roaming/devin/mcp_config.json"),
        ("windsurf", "darwin", ".config/devin/mcp_config.json"),
        ("windsurf", "linux", ".config/devin/mcp_config.json"),
        *(("claude-code", platform, ".claude.json") for platform in SYSTEMS),
        *(("cursor", platform, ".cursor/mcp.json") for platform in SYSTEMS),
        *(("vscode", platform, ".copilot/mcp-config.json") for platform in SYSTEMS),
        *(("codex", platform, ".codex/config.toml") for platform in SYSTEMS),
        *(("gemini", platform, ".gemini/settings.json") for platform in SYSTEMS),
        *(("lm-studio", platform, ".lmstudio/mcp.json") for platform in SYSTEMS),
        *(("qwen", platform, ".qwen/settings.json") for platform in SYSTEMS),
        *(("cline", platform, ".cline/data/settings/cline_mcp_settings.json") for platform in SYSTEMS),
        *(("opencode", platform, ".config/opencode/opencode.json") for platform in SYSTEMS),
        *(("kilo", platform, ".config/kilo/kilo.json") for platform in SYSTEMS),
        ("zed", "win32", "AppData/Roaming/Zed/settings.json"),
        ("zed", "darwin", ".config/zed/settings.json"),
    ],
)
def test_each_client_has_its_file_on_each_system(home, client, platform, path):
    machine = Machine(platform, home, {})
    assert CLIENTS[client].find(machine) is None
    assert CLIENTS[client].place(machine).path == home / path
    touch(home / path)
    assert [name for name, known in CLIENTS.items() if known.find(machine)] == [client]


@pytest.mark.parametrize(
    ("client", "platform", "variable", "path"),
    [
        ("codex", "linux", "CODEX_HOME", "config.toml"),
        ("vscode", "darwin", "COPILOT_HOME", "mcp-config.json"),
        ("claude-desktop", "win32", "APPDATA", DESKTOP),
        ("claude-desktop", "linux", "XDG_CONFIG_HOME", DESKTOP),
    ],
)
def test_a_variable_moves_the_file(home, client, platform, variable, path):
    assert CLIENTS[client].place(Machine(platform, home, {variable: str(home / "moved")})).path == home / "moved" / path


def test_the_store_build_of_claude_desktop_comes_first_unless_that_would_hide_a_file(home):
    machine, package = Machine("win32", home, {}), home / "AppData/Local/Packages/Claude_abc123"
    package.mkdir(parents=True)
    private = package / "LocalCache/Roaming" / DESKTOP
    assert CLIENTS["claude-desktop"].find(machine).path == private
    older = touch(home / "AppData/Roaming" / DESKTOP)
    assert CLIENTS["claude-desktop"].find(machine).path == older
    assert touch(private) == CLIENTS["claude-desktop"].find(machine).path


@pytest.mark.parametrize(
    ("platform", "folder"),
    [("win32", "AppData/Roaming"), ("darwin", "Library/Application Support"), ("linux", ".config")],
)
def test_vscode_keeps_its_older_file_where_that_is_in_use(home, platform, folder):
    machine, profile = Machine(platform, home, {}), home / folder / "Code/User"
    profile.mkdir(parents=True)
    assert CLIENTS["vscode"].find(machine).path == home / ".copilot/mcp-config.json"
    older = touch(profile / "mcp.json")
    place = CLIENTS["vscode"].find(machine)
    assert (place.path, place.section, place.defaults) == (older, "servers", {"type": "stdio"})


def test_an_older_windsurf_is_found_by_its_folder(home):
    (home / ".codeium/windsurf").mkdir(parents=True)
    assert CLIENTS["windsurf"].find(Machine("darwin", home, {})).path == home / ".codeium/windsurf/mcp_config.json"


@pytest.mark.parametrize(("path", "section"), [(".vscode/mcp.json", "servers"), (".mcp.json", "mcpServers")])
def test_a_project_file_gets_the_form_that_its_name_calls_for(home, path, section):
    assert CLIENTS["vscode"].at(home / path, Machine("linux", home, {})).section == section
