"""Where the state folder is."""

import os
from pathlib import Path


def state_folder() -> Path:
    if named := os.environ.get("RYNOK_HOME", "").strip():
        return Path(named).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("rynok", appauthor=False)
