"""Installs the last commit in each way that the docs name, outside the checkout, and uses it."""

import asyncio
import json
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from checking import DEMO_QUERY, LONGEST_COMMAND, ROOT, Failed, Scratch, checks, expect, expect_a_winner
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from mcp_core.runtime.registry import installed_names

MCPB = ("@anthropic-ai/mcpb", "2.1.2", "mcpb")
HEAVY = {"playwright", "curl-cffi", "trafilatura"}
ONE_TOOL_OF = {"compare": "compare_prices", "research": "read_page"}  # the others' tools carry their prefix
LIST_ORIGINS = """
import json
from importlib.metadata import distributions
print(json.dumps({d.name.lower().replace("_", "-"): d.read_text("direct_url.json") for d in distributions()}))
"""


def tools(scratch: Scratch, command: Sequence[str], env: Mapping[str, str] | None = None) -> set[str]:
    async def ask() -> set[str]:
        server = StdioServerParameters(
            command=command[0], args=list(command[1:]), env=scratch.env | dict(env or {}), cwd=scratch.folder
        )
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
            try:
                async with asyncio.timeout(LONGEST_COMMAND), Client(stdio_client(server, log), mode="legacy") as client:
                    return {tool.name for tool in (await client.list_tools()).tools}
            except Exception as error:
                log.seek(0)
                raise Failed(f"{command} listed no tools: {error!r}\n{log.read()[-3000:]}") from None

    return asyncio.run(ask())


def expect_every_source(listed: set[str]) -> None:
    starts = [ONE_TOOL_OF.get(name, f"{name}_") for name in installed_names()]
    missing = [start for start in starts if not any(tool.startswith(start) for tool in listed)]
    expect(not missing, f"no tool like {missing}")


def packages(scratch: Scratch, *python: str) -> set[str]:
    """Also proves that none of ours came from an index, for such a package records no origin."""
    origins = json.loads(scratch.run(*python, "-c", LIST_ORIGINS))
    ours = {name: origin for name, origin in origins.items() if name.startswith("rynok")}
    expect(ours and all(scratch.folder.name in (origin or "") for origin in ours.values()), f"origins: {ours}")
    return set(origins)


def everything_works(scratch: Scratch, uvx: Sequence[str]) -> None:
    table = scratch.run(*uvx, "marketplace-mcp", "compare", "--demo", DEMO_QUERY)
    expect("SAMPLE DATA" in table and "₽" in table, table)
    expect_a_winner(json.loads(scratch.run(*uvx, "marketplace-mcp", "compare", "--demo", "--json", DEMO_QUERY)))
    expect_every_source(tools(scratch, [*uvx, "marketplace-mcp"]))
    expect("trafilatura" in packages(scratch, *uvx, "python"), "the whole project lacks trafilatura")


def wildberries_comes_alone(scratch: Scratch, uvx: Sequence[str]) -> None:
    listed = tools(scratch, [*uvx, "wb-mcp"])
    expect("wb_search" in listed and all(tool.startswith("wb_") for tool in listed), listed)
    heavy = HEAVY & packages(scratch, *uvx, "python")
    expect(not heavy, f"wb-connector brings {heavy}")


def install_from(scratch: Scratch, uvx: Sequence[str], name: str) -> None:
    """Each route gets a tool folder of its own, so that none can lean on another's install."""
    folders = {variable: str(scratch.folder / name / variable) for variable in ("UV_TOOL_DIR", "UV_TOOL_BIN_DIR")}
    config = scratch.folder / name / "config.json"
    command = [*uvx, "marketplace-mcp", "install", "claude-desktop", "--config", str(config)]
    shown = json.loads(scratch.run(*command, "--print", env=folders))
    expect(not list(config.parent.glob("*/rynok")) and not config.exists(), "--print installed something")
    scratch.run(*command, env=folders)
    expect(json.loads(config.read_bytes()) == shown, f"--print showed {shown}")
    expect("already has" in scratch.run(*command, env=folders), "a second install changed the file")


def installed_command_lasts(scratch: Scratch, name: str) -> None:
    entry = json.loads((scratch.folder / name / "config.json").read_bytes())["mcpServers"]["rynok"]
    expect_every_source(tools(scratch, [entry["command"], *entry["args"]], {"PATH": ""}))
    expect_a_winner(json.loads(scratch.run(entry["command"], "compare", "--demo", "--json", DEMO_QUERY)))
    packages(scratch, str(Path(entry["command"]).with_name("python")))


def bundle_works(scratch: Scratch, origin: Path) -> None:
    bundle, unpacked = scratch.folder / "rynok.mcpb", scratch.folder / "Claude Extensions"
    scratch.run(sys.executable, origin / "scripts/build_mcpb.py", bundle)
    mcpb = scratch.node_script(*MCPB)
    scratch.run("node", mcpb, "unpack", bundle, unpacked)
    scratch.run("node", mcpb, "validate", unpacked / "manifest.json")
    manifest = json.loads((unpacked / "manifest.json").read_bytes())
    launch = manifest["server"]["mcp_config"]
    command = [launch["command"], *(word.replace("${__dirname}", str(unpacked)) for word in launch["args"])]
    defaults = {f"${{user_config.{name}}}": field["default"] for name, field in manifest["user_config"].items()}
    expect_every_source(tools(scratch, command, {name: defaults[value] for name, value in launch["env"].items()}))
    expect_a_winner(json.loads(scratch.run(*command, "compare", "--demo", "--json", DEMO_QUERY)))
    packages(scratch, *command[:-1], "python")


def from_wheels(main: Path, others: Sequence[Path]) -> list[str]:
    """Every wheel is named, since --find-links would let an index offer the same names."""
    return ["uvx", "--from", str(main), *(word for wheel in others for word in ("--with", str(wheel)))]


def main() -> None:
    with checks() as (scratch, tally):
        origin, dist = scratch.folder / "origin", scratch.folder / "dist"
        scratch.run("git", "-c", "safe.directory=*", "clone", "--quiet", ROOT, origin)
        scratch.run("uv", "build", "--quiet", "--all-packages", "--wheel", "--directory", origin, "-o", dist)
        [whole], [core], [wb] = (dist.glob(f"rynok{name}-*.whl") for name in ("", "_mcp_core", "_wb_connector"))
        git = f"git+{origin.as_uri()}"
        routes = {
            "git": ["uvx", "--from", git],
            "wheels": from_wheels(whole, sorted(dist.glob("rynok_*.whl"))),
            "folder": ["uvx", "--from", str(origin)],
        }
        alone = {
            "git": ["uvx", "--from", f"{git}#subdirectory=packages/wb-connector"],
            "wheels": from_wheels(wb, [core]),
        }

        for name, uvx in routes.items():
            tally.check(f"{name}: the demo runs and every source lists tools", everything_works, scratch, uvx)
            tally.check(f"{name}: install under uvx", install_from, scratch, uvx, name + "-install")
        for name, uvx in alone.items():
            tally.check(f"{name}: wb-connector comes alone", wildberries_comes_alone, scratch, uvx)
        tally.check("the .mcpb is valid and runs", bundle_works, scratch, origin)

        scratch.run("uv", "cache", "clean")
        expect(not list(Path(scratch.env["UV_CACHE_DIR"]).glob("archive-*")), "the cache was not cleaned")
        shutil.rmtree(origin / "packages")
        for name in routes:
            tally.check(f"{name}: the command outlives uv's cache", installed_command_lasts, scratch, name + "-install")


if __name__ == "__main__":
    main()
