"""What the packaging and protocol checks share: a scratch machine, and a tally."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from mcp_core.runtime.registry import installed_names

ROOT = Path(__file__).resolve().parent.parent
LONGEST_COMMAND = 240
DEMO_QUERY = "iphone 16 128"
PRIVATE_FOLDERS = (
    *("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"),
    *("CODEX_HOME", "COPILOT_HOME", "RYNOK_HOME", "UV_TOOL_DIR", "UV_TOOL_BIN_DIR", "UV_CACHE_DIR"),
)
LEFT_OUT = re.compile(rf"(?:{'|'.join(installed_names())}|RYNOK|MCP)_.*|VIRTUAL_ENV|PYTHONPATH|COVERAGE_.*", re.I)


class Failed(Exception):
    pass


def expect(condition: object, otherwise: object) -> None:
    if not condition:
        raise Failed(otherwise)


class Scratch:
    """A folder outside the checkout, with an environment that hides the person's configs and the project's .venv."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.env = {name: value for name, value in os.environ.items() if not LEFT_OUT.fullmatch(name)}
        self.env |= {name: str(folder / name.lower()) for name in PRIVATE_FOLDERS}
        paths = [path for path in os.environ["PATH"].split(os.pathsep) if not Path(path).is_relative_to(sys.prefix)]
        self.env |= {"PATH": os.pathsep.join(paths), "UV_PYTHON": sys.base_prefix, "NO_COLOR": "1"}
        for name in PRIVATE_FOLDERS:
            (folder / name.lower()).mkdir()

    def run(self, *command: str | Path, code: int = 0, env: Mapping[str, str] | None = None) -> str:
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self.env | dict(env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=LONGEST_COMMAND,
        )
        told = f"{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
        expect(done.returncode == code, f"{' '.join(map(str, command))} exited with {done.returncode}:\n{told}")
        return done.stdout

    def node_script(self, package: str, version: str, name: str) -> Path:
        """Installs a package from npm, with the person's own npm settings, and finds one of its scripts."""
        prefix = self.folder / name
        options = ["--prefix", str(prefix), "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        command = [shutil.which("npm") or "npm", "install", *options, f"{package}@{version}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, timeout=LONGEST_COMMAND)
        folder = prefix / "node_modules" / package
        scripts = json.loads((folder / "package.json").read_bytes())["bin"]
        return folder / str(scripts if isinstance(scripts, str) else scripts[name])


class Tally:
    def __init__(self) -> None:
        self.passed = self.failed = 0

    def check(self, name: str, work: Callable[..., object], *arguments: object) -> None:
        started = time.monotonic()
        try:
            work(*arguments)
        except Exception as error:
            self.failed += 1
            sys.stdout.write(f"FAIL {name}: {error if isinstance(error, Failed) else repr(error)}\n")
        else:
            self.passed += 1
            sys.stdout.write(f"ok   {name} ({time.monotonic() - started:.0f} s)\n")
        sys.stdout.flush()


@contextmanager
def checks() -> Iterator[tuple[Scratch, Tally]]:
    """Ends the process, with 1 unless every check passed."""
    tally = Tally()
    with tempfile.TemporaryDirectory(prefix="rynok-check-", ignore_cleanup_errors=True) as folder:
        yield Scratch(Path(folder).resolve()), tally
    sys.stdout.write(f"{tally.passed} passed, {tally.failed} failed\n")
    sys.exit(1 if tally.failed or not tally.passed else 0)


def expect_a_winner(comparison: Mapping[str, object]) -> None:
    cheapest = comparison.get("cheapest")
    expect(isinstance(cheapest, dict) and "iPhone 16" in cheapest["title"] and cheapest["price"] > 0, comparison)
    expect(comparison["complete"], comparison["sources"])
