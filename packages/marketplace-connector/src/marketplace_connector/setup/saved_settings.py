"""The settings in `.env`, which only the user can read and which is replaced in one step."""

import os

from marketplace_connector.install.config_file import new_private_file
from marketplace_connector.output import say
from marketplace_connector.setup import env_text
from mcp_core.arguments import comma_list
from mcp_core.environment import env_file
from mcp_core.notices import notice
from mcp_core.settings import reading_file
from mcp_core.state.databases import private_file


def current(name: str) -> str:
    """As it is written, valid or not: `setup` must be able to replace a bad value."""
    with reading_file("RYNOK_HOME"):
        env_file.apply()
    return os.environ.get(name, "").strip()


def current_list(name: str) -> list[str]:
    return list(comma_list(current(name)))


def save(name: str, value: str) -> None:
    """An empty value unsets it. The file is read afresh, since the person may have it open in an editor."""
    file = private_file(env_file.env_file_path()).resolve()  # a link stays a link
    with reading_file("RYNOK_HOME"):
        text = env_file.text_of(file).removeprefix("\ufeff")
    text = env_text.put(text, name, value)
    content = text.encode("ascii" if text.isascii() else "utf-8-sig")  # with the mark, no reader has to guess
    draft = new_private_file(file, "", ".tmp", content)
    try:
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
    env_file.forget()
    if current(name) != value:
        where = env_file.origin(name) or notice("setup.environment", "this computer's environment variables")
        other = notice(
            "setup.overridden", "This takes effect only once you remove {name} from {where}.", name=name, where=where
        )
        say(other, "yellow")
