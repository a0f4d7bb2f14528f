"""Where the state folder is."""

import os
import sys
from functools import cache
from pathlib import Path


def state_folder() -> Path:
    if named := os.environ.get("RYNOK_HOME", "").strip():
        return Path(named).expanduser().absolute()
    if sys.platform == "win32":
        return _windows_folder(Path.home(), os.environ.get("LOCALAPPDATA"))
    from platformdirs import user_data_path

    return user_data_path("rynok", appauthor=False)


def private_folder(path: Path) -> Path:
    """On Windows, 0o700 from an elevated process would lock the person out. Their profile is private without it."""
    elevated = False
    if sys.platform == "win32":
        import ctypes

        elevated = bool(ctypes.windll.shell32.IsUserAnAdmin())
    path.mkdir(mode=0o777 if elevated else 0o700, parents=True, exist_ok=True)
    return path


@cache
def _windows_folder(profile: Path, local_data: str | None) -> Path:
    """Not under AppData, where Claude Desktop's servers and a terminal would each see a folder of their own."""
    from mcp_core.environment.old_homes import move_to

    return move_to(profile / ".rynok", Path(local_data or profile / "AppData" / "Local"))
