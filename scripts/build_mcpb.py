"""Builds the bundle that Claude Desktop installs with a double click: `uv run scripts/build_mcpb.py [FILE]`.

It holds Rynok's wheels and a project that names each by its path. Claude Desktop's own uv fetches the rest.
Its form is in one language, that of RYNOK_LANG or else of the system on which it is built.
"""

import argparse
import json
import subprocess
import tempfile
import tomllib
import zipfile
from pathlib import Path
from typing import Any

from mcp_core.notices import phrase

ROOT = Path(__file__).resolve().parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
ENTRY_POINT = 'from marketplace_connector import main\n\nif __name__ == "__main__":\n    main()\n'

# Variable -> the title and description of its field in Claude Desktop's form, and whether it is a secret.
SETTINGS = {
    "RYNOK_CITY": (phrase("City"), phrase("Whose prices and stock to show, such as Казань."), False),
    "RYNOK_SOURCES": (phrase("Sources"), phrase("Only these, such as wb,ozon,hh. Leave it empty for all."), False),
    "RYNOK_PERKS": (
        phrase("Cards and wallets"),
        phrase("Those that you hold, such as ozon_card,wb_wallet,yandex_pay."),
        False,
    ),
    "MPSTATS_TOKEN": (phrase("MPStats token"), phrase("Only for MPStats' sales data."), True),
    "HH_APP_TOKEN": (phrase("hh.ru application token"), phrase("Only for hh.ru; from dev.hh.ru/admin."), True),
    "BRAVE_API_KEY": (phrase("Brave Search key"), phrase("Only for web search through your own account."), True),
}


def manifest() -> dict[str, Any]:
    # Without a default, a field left empty would reach the server as the text ${user_config.name}.
    fields = {
        name.lower(): {"type": "string", "title": title, "description": about, "sensitive": secret, "default": ""}
        for name, (title, about, secret) in SETTINGS.items()
    }
    launch = {
        "command": "uv",
        "args": ["run", "--directory", "${__dirname}", "main.py"],
        "env": {name: f"${{user_config.{name.lower()}}}" for name in SETTINGS},
    }
    return {
        "manifest_version": "0.4",
        "name": PROJECT["name"],
        "display_name": "Rynok",
        "version": PROJECT["version"],
        "description": phrase("Russian marketplaces, hh.ru and the open web, for an AI assistant or a terminal."),
        "author": {"name": "The Rynok project"},
        "license": PROJECT["license"],
        "server": {"type": "uv", "entry_point": "main.py", "mcp_config": launch},
        "tools_generated": True,
        "prompts_generated": True,
        "user_config": fields,
        "compatibility": {"runtimes": {"python": PROJECT["requires-python"]}},
    }


def bundle_project(wheels: list[Path]) -> str:
    paths = {wheel.name.split("-")[0].replace("_", "-"): f"wheels/{wheel.name}" for wheel in wheels}
    lines = [
        "[project]",
        'name = "rynok-bundle"',
        f'version = "{PROJECT["version"]}"',
        f'requires-python = "{PROJECT["requires-python"]}"',
        f"dependencies = {json.dumps(list(paths))}",
        "\n[tool.uv]\ncompile-bytecode = true",
        "\n[tool.uv.sources]",
        *(f'{name} = {{ path = "{path}" }}' for name, path in paths.items()),
    ]
    return "\n".join(lines) + "\n"


def build(target: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["uv", "build", "--quiet", "--all-packages", "--wheel", "-o", folder], cwd=ROOT, check=True)
        wheels = sorted(Path(folder).glob("*.whl"))
        target.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as bundle:
            bundle.writestr("manifest.json", json.dumps(manifest(), ensure_ascii=False, indent=2))
            bundle.writestr("pyproject.toml", bundle_project(wheels))
            bundle.writestr("main.py", ENTRY_POINT)
            bundle.write(ROOT / "LICENSE", "LICENSE")
            for wheel in wheels:
                bundle.write(wheel, f"wheels/{wheel.name}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Build Rynok's bundle for Claude Desktop.")
    parser.add_argument("file", nargs="?", type=Path, default=ROOT / "dist" / f"rynok-{PROJECT['version']}.mcpb")
    target = parser.parse_args().file
    build(target)
    print(target)


if __name__ == "__main__":
    main()
