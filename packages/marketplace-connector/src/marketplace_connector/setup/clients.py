"""Which AI clients get Rynok. An entry holds no setting but the state folder, in which the server finds the rest."""

import asyncio
import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from marketplace_connector.install.clients import CHERRY_STUDIO, CLIENTS, Client, Machine, Place
from marketplace_connector.install.config_file import ConfigFile
from marketplace_connector.install.entries import UNIFIED, Launch, env_of, our_entries
from marketplace_connector.install.errors import InstallError
from marketplace_connector.install.installer import add_to
from marketplace_connector.install.plan import Wishes
from marketplace_connector.install.running import how_to_quit, is_running
from marketplace_connector.install.script_paths import script_in
from marketplace_connector.output import explain
from marketplace_connector.setup.dialogue import Dialogue
from marketplace_connector.setup.session import Session
from mcp_core import notice
from mcp_core.environment.home import state_folder
from mcp_core.notices import phrase

ASKED_ABOUT = {"RYNOK_CITY", "RYNOK_PERKS", "RYNOK_SOURCES", "COMPARE_SOURCES", "RYNOK_NOTIFY"}


def found_clients() -> list[Client]:
    return [client for client in CLIENTS.values() if client.find(Machine.here())]


def set_clients(session: Session, clients: list[Client] | None) -> None:
    if clients is None:
        clients = _choose(session.dialogue)
    env = {"RYNOK_HOME": str(state_folder())} if os.environ.get("RYNOK_HOME", "").strip() else {}
    if not clients:
        explain(phrase("No assistant was changed. To add Rynok to one later, run `marketplace-mcp install`."), "green")
    if not clients and not session.dialogue.attended:
        return
    scripts = session.scripts  # made even for no client, so that the person has the command
    targets = [(client, None if client is CHERRY_STUDIO else client.place(Machine.here())) for client in clients]
    targets = [(client, place) for client, place in targets if not place or _prepare(session, client, place)]
    session.failed |= not asyncio.run(add_to(targets, Wishes(env=env), scripts))


def _choose(dialogue: Dialogue) -> list[Client]:
    found = found_clients()
    if not found:
        explain(phrase("No AI assistant was found on this computer. If yours is new, start it once."), "yellow")
    options = {client: client.title for client in found}
    options[CHERRY_STUDIO] = phrase("Cherry Studio, if you have it: you will get a link to open.")
    return dialogue.choose(phrase("Which assistants should get Rynok?"), options, found)


def _prepare(session: Session, client: Client, place: Place) -> bool:
    """Whether the client is to get the unified entry."""
    entries = {}
    with suppress(InstallError):  # the installer tells of a bad file
        entries = our_entries(ConfigFile(place))
    _point_out_own_settings(client, place, entries)
    if entries and UNIFIED not in entries:
        explain(phrase("{client} has an entry for each source, and keeps them.", client=client.title), "green")
        return False
    if Launch.of(entries.get(UNIFIED, {})).command != script_in(session.scripts, "marketplace-mcp"):
        _wait_until_closed(session.dialogue, client)
    return True


def _point_out_own_settings(client: Client, place: Place, entries: Mapping[str, Mapping[str, Any]]) -> None:
    """What an earlier entry holds wins over today's answers."""
    own = {name for entry in entries.values() for name in env_of(entry) if name in ASKED_ABOUT}
    own |= {"--sources"}.intersection(Launch.of(entries.get(UNIFIED, {})).args)
    if own:
        wins = notice(
            "setup.entry_wins",
            "{client} has its own {names}. For your answers to apply there, remove that from {path}.",
            client=client.title,
            names=sorted(own),
            path=place.path,
        )
        explain(wins, "yellow")


def _wait_until_closed(dialogue: Dialogue, client: Client) -> None:
    while dialogue.attended and is_running(client):
        explain(how_to_quit(client), "yellow")
        if not dialogue.confirm(phrase("Have you quit it?"), suggested=True):
            return
