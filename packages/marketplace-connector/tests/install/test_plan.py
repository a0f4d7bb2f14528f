from pathlib import Path

import pytest

from marketplace_connector.install.clients import CLIENTS
from marketplace_connector.install.errors import InstallError
from marketplace_connector.install.plan import Planner, Wishes
from mcp_core import notice
from mcp_core.runtime.registry import installed_names


class Servers:
    def __init__(self, broken=()):
        self.started, self.broken = [], broken

    async def __call__(self, launch, env):
        self.started.append(launch)
        if launch.program in self.broken:
            raise InstallError(notice("down", "{name} is down.", name=launch.program))
        return 12 if "--compact" in launch.args else 9 if launch.args or launch.program != "marketplace-mcp" else 60


async def plan(client, present=None, servers=None, **wishes):
    return await Planner(Path("bin"), Wishes(**wishes), servers or Servers()).plan(CLIENTS[client], present or {})


@pytest.mark.parametrize(
    ("client", "wishes", "args", "note"),
    [
        ("claude-desktop", {}, (), None),
        ("windsurf", {}, (), None),
        ("windsurf", {"compact": True}, ("--compact",), None),
        ("cursor", {}, ("--compact",), "install.compact"),
        ("cursor", {"compact": False}, (), "install.over_cap"),
        ("cursor", {"sources": ("wb", "ozon")}, ("--sources", "wb,ozon"), None),
    ],
)
async def test_a_client_gets_a_list_that_fits_its_cap(client, wishes, args, note):
    made = await plan(client, **wishes)
    assert made.launches["rynok"].args == args
    assert [told.kind for told in made.notes] == ([note] if note else [])


async def test_a_plain_install_keeps_the_earlier_choice_and_an_option_replaces_it():
    present = {"rynok": {"command": "/old/marketplace-mcp", "args": ["--sources", "wb"]}}
    assert (await plan("cursor", present)).launches["rynok"].args == ("--sources", "wb")
    assert (await plan("cursor", present, compact=False)).launches["rynok"].args == ()
    through_uvx = {"rynok": {"command": "uvx", "args": ["--from", "git+x", "marketplace-mcp"]}}
    assert (await plan("codex", through_uvx)).launches["rynok"].args == ()


async def test_each_command_is_started_once_for_all_clients():
    planner = Planner(Path("bin"), Wishes(), servers := Servers())
    for client in CLIENTS.values():
        await planner.plan(client, {})
    assert [launch.args for launch in servers.started] == [(), ("--compact",)]


async def test_a_source_that_does_not_start_is_left_out_unless_it_was_named(refused):
    made = await plan("codex", servers=Servers({"ozon-mcp"}), per_source=True)
    assert set(made.launches) == {f"rynok-{name}" for name in installed_names()} - {"rynok-ozon"}
    assert [part.kind for note in made.notes for part in note.parts] == ["install.left_out", "down"]
    with refused("down", "ozon-mcp"):
        await plan("codex", servers=Servers({"ozon-mcp"}), per_source=True, sources=("wb", "ozon"))
    with refused("install.none_starts"):
        await plan("codex", servers=Servers({f"{name}-mcp" for name in installed_names()}), per_source=True)
