"""The language of all that a person reads."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Literal

from mcp_core.environment import env_file

Language = Literal["ru", "en"]

LANGUAGES: tuple[Language, ...] = ("ru", "en")
LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
LOCALE_FILES = ("~/.config/locale.conf", "/etc/locale.conf", "/etc/default/locale")
MAC_PREFERENCES = "~/Library/Preferences/.GlobalPreferences.plist"


def language() -> Language:
    return chosen_language() or ("ru" if system_locale().lower().startswith("ru") else "en")


def chosen_language() -> Language | None:
    """Never fails: a bad value or file is reported when the settings are loaded, and that report needs a language."""
    with suppress(env_file.UnreadableFile):
        env_file.apply()
    chosen = os.environ.get("RYNOK_LANG", "").strip().lower()
    return next((known for known in LANGUAGES if known == chosen), None)


def system_locale() -> str:
    """Such as ru_RU or ru-RU. Asked of the system itself, since a client passes its servers no locale variable."""
    if sys.platform == "win32":
        import ctypes
        import locale

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return (sys.platform == "darwin" and _mac_locale()) or _posix_locale()


def _mac_locale() -> str:
    import plistlib

    with suppress(OSError, ValueError, LookupError):
        return str(plistlib.loads(Path(MAC_PREFERENCES).expanduser().read_bytes())["AppleLanguages"][0])
    return ""


def _posix_locale() -> str:
    if named := next(filter(None, map(os.environ.get, LOCALE_VARIABLES)), None):
        return named
    for file in LOCALE_FILES:
        with suppress(OSError, ValueError, RuntimeError):
            saved = dict(re.findall(r"(?m)^(\w+)=[\"']?(\w+)", Path(file).expanduser().read_text(encoding="utf-8")))
            if named := next(filter(None, map(saved.get, LOCALE_VARIABLES)), None):
                return str(named)
    return ""
