"""RESEARCH_ENV_FILE: a file that gives this connector's variables in place of the state folder's `.env`."""

import os
from collections.abc import Callable
from pathlib import Path

from mcp_core.environment import env_file
from mcp_core.settings import reading_file

TRUSTED_FILES = ("RESEARCH_PROVIDERS", "READ_CA_FILE")


def load_variables(is_ours: Callable[[str], bool]) -> None:
    with reading_file("RYNOK_HOME"):
        env_file.apply()
    if named := os.environ.get("RESEARCH_ENV_FILE", "").strip():
        file = ((env_file.origin("RESEARCH_ENV_FILE") or Path()).parent / Path(named).expanduser()).absolute()
        with reading_file("RESEARCH_ENV_FILE"):
            values = env_file.values_in(file)
        env_file.withdraw(is_ours)
        env_file.export({name: value for name, value in values.items() if is_ours(name)}, file)
    env_file.start_beside_file(TRUSTED_FILES)
