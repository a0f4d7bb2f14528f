"""The real uv, with a real cache to clean, is in .ci/packaging."""

import json
import sys
from importlib.metadata import distributions

import pytest

from marketplace_connector.install import uv_tool
from marketplace_connector.install.script_paths import is_temporary

GIT = {"url": "https://git.example/rynok", "vcs_info": {"vcs": "git", "commit_id": "abc", "requested_revision": "main"}}


def installed(folder, **origins):
    for name, origin in origins.items():
        (info := folder / f"{name}-0.1.0.dist-info").mkdir()
        needs = "Requires-Dist: apprise<3; extra == 'notify'\nRequires-Dist: playwright; extra == 'render'\n"
        needs = needs if "compare" in name else "Requires-Dist: rynok-compare[notify]; extra == 'notify'\n"
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 0.1.0\n{needs}")
        if origin:
            (info / "direct_url.json").write_text(json.dumps(origin))
    return distributions(path=[str(folder)])


def test_every_package_is_named_by_its_commit_with_the_extras_in_use(home):
    found = installed(home, rynok=GIT, rynok_compare=GIT | {"subdirectory": "packages/compare"}, apprise=None)
    assert uv_tool.requirements(found) == {
        "rynok": "rynok @ git+https://git.example/rynok@abc",
        "rynok-compare": "rynok-compare[notify] @ git+https://git.example/rynok@abc#subdirectory=packages/compare",
    }


@pytest.mark.parametrize("libraries", ["lib/python3.12/site-packages", "Lib/site-packages"])
def test_an_upgrade_keeps_the_extras_of_the_earlier_install(home, libraries):
    (home / "tool" / libraries).mkdir(parents=True)
    installed(home / "tool" / libraries, playwright=None, rynok_retired=GIT)
    wanted = uv_tool.requirements(installed(home, rynok_compare=GIT), uv_tool.packages_beside(home / "tool/bin"))
    assert wanted == {"rynok-compare": "rynok-compare[render] @ git+https://git.example/rynok@abc"}


def test_wheels_are_taken_from_beside_the_one_that_was_named(home):
    found = installed(home, rynok={"url": "file:///dist/rynok-0.1.0-py3-none-any.whl"}, rynok_mcp_core=None)
    wanted = "rynok-mcp-core @ file:///dist/rynok_mcp_core-0.1.0-py3-none-any.whl"
    assert uv_tool.requirements(found)["rynok-mcp-core"] == wanted


def test_a_package_of_unknown_origin_is_never_sought_by_name(home, refused):
    with refused("install.no_origin"):
        uv_tool.requirements(installed(home, rynok=GIT, rynok_mcp_core=None))


def test_an_environment_is_temporary_only_inside_a_cache(home):
    (scripts := home / "archive/env/bin").mkdir(parents=True)
    for name in ("CACHEDIR.TAG", "pyvenv.cfg"):
        (scripts.parent / name).touch()
    assert not is_temporary(scripts)
    (home / "CACHEDIR.TAG").touch()
    assert is_temporary(scripts)


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for uv is a shell script")
def test_uv_is_given_addresses_only_and_its_complaint_is_passed_on(home, refused, monkeypatch):
    uv = home / "uv"
    uv.write_text('#!/bin/sh\n[ "$4" = dir ] && echo /tools && exit\necho "$@" >&2\nexit 2\n')
    uv.chmod(0o755)
    monkeypatch.setenv("UV", str(uv))
    packages = {"rynok": "rynok @ git+x", "rynok-mcp-core": "rynok-mcp-core @ git+y"}
    assert uv_tool.tool_scripts(packages).as_posix() == "/tools/rynok/bin"
    with refused("install.uv_failed", " rynok @ git+x --with rynok-mcp-core @ git+y'"):
        uv_tool.install_tool(packages)


def test_a_missing_uv_is_named(refused, monkeypatch):
    monkeypatch.delenv("UV", raising=False)
    monkeypatch.setenv("PATH", "")
    with refused("install.no_uv"):
        uv_tool.tool_scripts({})
