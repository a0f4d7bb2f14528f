"""Reads `.env`. Its values go into the environment, where the core's settings and redaction find them."""

import io
import os
from collections.abc import Callable, Mapping
from pathlib import Path

from mcp_core.errors import SettingsError
from mcp_core.notices import notice
from mcp_core.settings import RynokSettings, load_settings

NAMES = (".env", ".env.txt")  # Notepad adds the ending
NOTEPAD_ENCODINGS = ["utf_8", "utf_16", "cp1251"]
TRUSTED_FILES = ("RESEARCH_PROVIDERS", "READ_CA_FILE")


def read_env_file() -> dict[str, str]:
    """Never the working folder's: clients start the server in whatever project is open, which may be a stranger's."""
    if named := os.environ.get("RESEARCH_ENV_FILE", "").strip():
        return _values(Path(named).expanduser(), "RESEARCH_ENV_FILE")
    home = load_settings(RynokSettings, "RYNOK").state_folder
    files = (file for name in reversed(NAMES) if (file := home / name).is_file())
    return {name: value for file in files for name, value in _values(file, "RYNOK_HOME").items()}


def export(values: Mapping[str, str], is_ours: Callable[[str], bool]) -> None:
    """Sets nothing but this connector's variables, and overrides none."""
    for name, value in values.items():
        if is_ours(name) and not os.environ.get(name):
            os.environ[name] = value


def read_as_saved(file: Path, setting: str) -> str:
    from charset_normalizer import from_path

    try:
        text = from_path(file, cp_isolation=NOTEPAD_ENCODINGS, threshold=100).best()
    except OSError as error:
        problem = notice("research.file.unreadable", "{file} cannot be read: {why}.", file=file, why=error.strerror)
        raise SettingsError(problem.about(setting)) from None
    if text is None or "\0" in str(text):
        problem = notice("research.file.not_text", "{file} is not text. Save it as UTF-8.", file=file)
        raise SettingsError(problem.about(setting))
    return str(text)


def _values(file: Path, setting: str) -> dict[str, str]:
    """A relative path to a file that we trust starts beside this one, so that no project can plant it."""
    from dotenv import dotenv_values

    lines = dotenv_values(stream=io.StringIO(read_as_saved(file, setting)), interpolate=False)
    values = {name.upper(): value for name, value in lines.items() if value}
    return values | {name: str(file.parent / values[name]) for name in TRUSTED_FILES if name in values}
