"""Reads `.env`. Its values go into the environment, where the core's settings and redaction find them."""

import io
import os
from collections.abc import Callable, Mapping
from pathlib import Path

from mcp_core.errors import SettingsError
from mcp_core.settings import RynokSettings, load_settings

NAMES = (".env", ".env.txt")  # Notepad adds the ending
NOTEPAD_ENCODINGS = ["utf_8", "utf_16", "cp1251"]


def read_env_files() -> dict[str, str]:
    """The working folder's file wins over the one in RYNOK_HOME."""
    if named := os.environ.get("RESEARCH_ENV_FILE", "").strip():
        files = [Path(named).expanduser()]
    else:
        folders = (load_settings(RynokSettings, "RYNOK").state_folder, Path())
        files = [file for folder in folders for name in reversed(NAMES) if (file := folder / name).is_file()]
    return {name: value for file in files for name, value in _values(file, "RESEARCH_ENV_FILE").items()}


def export(values: Mapping[str, str], is_ours: Callable[[str], bool]) -> None:
    """The file may be another project's, so it sets nothing but this connector's variables, and overrides none."""
    for name, value in values.items():
        if is_ours(name) and not os.environ.get(name):
            os.environ[name] = value


def read_as_saved(file: Path, setting: str) -> str:
    from charset_normalizer import from_bytes

    try:
        text = from_bytes(file.read_bytes(), cp_isolation=NOTEPAD_ENCODINGS, threshold=100).best()
    except OSError as error:
        raise SettingsError(f"{setting}: cannot read {file}: {error.strerror}") from None
    if text is None or "\0" in str(text):
        raise SettingsError(f"{setting}: {file} is not text; save it as UTF-8")
    return str(text)


def _values(file: Path, setting: str) -> dict[str, str]:
    from dotenv import dotenv_values

    values = dotenv_values(stream=io.StringIO(read_as_saved(file, setting)), interpolate=False)
    return {name.upper(): value for name, value in values.items() if value}
