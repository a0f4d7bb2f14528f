"""Reads `.env`. Its values go into the environment, where the core's settings and redaction find them."""

import io
import os
from collections.abc import Callable, Mapping
from pathlib import Path

from mcp_core.errors import SettingsError
from mcp_core.logs import log
from mcp_core.settings import RynokSettings, load_settings

NAMES = (".env", ".env.txt")  # Notepad adds the ending
NOTEPAD_ENCODINGS = ["utf_8", "utf_16", "cp1251"]


def own_file() -> Path:
    return _named_file() or load_settings(RynokSettings, "RYNOK").state_folder / NAMES[0]


def read_own_file() -> dict[str, str]:
    """The file that only the user can have written."""
    named = _named_file()
    return _values(named, "RESEARCH_ENV_FILE") if named else _values_in(own_file().parent, "RYNOK_HOME")


def read_folder_file() -> dict[str, str]:
    """It may be another project's, so a file that cannot be read stops nothing."""
    try:
        return {} if _named_file() else _values_in(Path(), "the working folder")
    except SettingsError as error:
        log.warning("research: ignored the .env of %s", error)
        return {}


def export(values: Mapping[str, str], is_ours: Callable[[str], bool]) -> None:
    """Sets nothing but this connector's variables, and overrides none."""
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


def _named_file() -> Path | None:
    named = os.environ.get("RESEARCH_ENV_FILE", "").strip()
    return Path(named).expanduser() if named else None


def _values_in(folder: Path, setting: str) -> dict[str, str]:
    files = (file for name in reversed(NAMES) if (file := folder / name).is_file())
    return {name: value for file in files for name, value in _values(file, setting).items()}


def _values(file: Path, setting: str) -> dict[str, str]:
    from dotenv import dotenv_values

    values = dotenv_values(stream=io.StringIO(read_as_saved(file, setting)), interpolate=False)
    return {name.upper(): value for name, value in values.items() if value}
