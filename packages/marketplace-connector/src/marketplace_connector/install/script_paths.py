"""Where an installation's scripts are, and whether they will still be there tomorrow."""

import sys
import sysconfig
from pathlib import Path


def is_temporary(path: Path) -> bool:
    """Whether it lies in a cache. A virtual environment carries the same tag, and is no cache."""
    return any((folder / "CACHEDIR.TAG").is_file() and not (folder / "pyvenv.cfg").is_file() for folder in path.parents)


def script_in(folder: Path, name: str) -> str:
    return str(folder / (f"{name}.exe" if sys.platform == "win32" else name))


def running_scripts() -> Path:
    """The folder with this installation's scripts. `pip install --user` keeps them apart from the interpreter's."""
    folders = [Path(sysconfig.get_path("scripts", sysconfig.get_preferred_scheme(kind))) for kind in ("prefix", "user")]
    return next((folder for folder in folders if Path(script_in(folder, "marketplace-mcp")).is_file()), folders[0])
