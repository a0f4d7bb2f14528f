"""`install` and `uninstall`."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from marketplace_connector.cli.standalone import add_standalone
from marketplace_connector.install.clients import CHERRY_STUDIO, CLIENTS, Client, Machine, Place
from marketplace_connector.install.errors import InstallError
from marketplace_connector.install.installer import add_to, lasting_scripts, remove_from
from marketplace_connector.install.plan import Wishes
from mcp_core.cli.terminal import Commands
from mcp_core.notices import notice, phrase
from mcp_core.runtime.registry import source_names

NICKNAMES = {
    "claude": "claude-desktop",
    "vs-code": "vscode",
    "devin": "windsurf",
    "gemini-cli": "gemini",
    "lmstudio": "lm-studio",
    "qwen-code": "qwen",
    "kilo-code": "kilo",
    "cherry": "cherry-studio",
}


def register(commands: Commands) -> None:
    examples = "install", "install cursor --sources wb,ozon", "install codex --env RYNOK_CITY=Казань --print"
    adding = add_standalone(commands, "install", install, phrase("Add Rynok to your AI clients."), *examples)
    shape = adding.add_mutually_exclusive_group()
    shape.add_argument("--per-source", action="store_true", help=phrase("one entry a source, instead of one for all"))
    shape.add_argument(
        "--compact",
        dest="wants_compact",
        action=argparse.BooleanOptionalAction,
        help=phrase("at most 12 tools; by default only where the client's cap calls for it"),
    )
    adding.add_argument(
        "--sources", metavar=phrase("NAMES"), default=argparse.SUPPRESS, help=phrase("only these, such as wb,ozon")
    )
    adding.add_argument(
        "--env", type=_setting, action="append", metavar=phrase("NAME=VALUE"), help=phrase("a setting for the entry")
    )

    summary = phrase("Take Rynok out of your AI clients.")
    removing = add_standalone(commands, "uninstall", uninstall, summary, "uninstall")
    for parser in (adding, removing):
        about = phrase("{clients}; by default all that are found", clients=CLIENTS)
        parser.add_argument("client", nargs="?", type=client_named, metavar=phrase("CLIENT"), help=about)
        parser.add_argument(
            "--config", type=Path, metavar=phrase("FILE"), help=phrase("another file of that client's, as in a project")
        )
        parser.add_argument(
            "--print", dest="only_show", action="store_true", help=phrase("show what would change, and stop")
        )


async def install(args: argparse.Namespace) -> int:
    compact = True if args.compact else args.wants_compact
    wishes = Wishes(
        args.per_source, tuple(source_names([args.sources or ""], "--sources")), compact, dict(args.env or ())
    )
    targets, scripts = _install_targets(args, Machine.here()), lasting_scripts(only_show=args.only_show)
    return 0 if await add_to(targets, wishes, scripts, only_show=args.only_show) else 1


async def uninstall(args: argparse.Namespace) -> int:
    machine, clients = Machine.here(), [args.client] if args.client else CLIENTS.values()
    if args.client is CHERRY_STUDIO:
        raise InstallError(notice("install.cherry_by_hand", "Remove Rynok in Cherry Studio's own list of MCP servers."))
    targets = _named_file(args, machine) or [(client, place) for client in clients for place in client.places(machine)]
    return 0 if remove_from(targets, only_show=args.only_show) else 1


def _install_targets(args: argparse.Namespace, machine: Machine) -> Sequence[tuple[Client, Place | None]]:
    if args.client is CHERRY_STUDIO:
        return [(CHERRY_STUDIO, None)]
    if args.client or args.config:
        return _named_file(args, machine) or [(args.client, args.client.place(machine))]
    if found := [(client, place) for client in CLIENTS.values() if (place := client.find(machine))]:
        return found
    raise InstallError(
        notice("install.no_client", "No AI client was found. Start yours once, or name it: {names}.", names=CLIENTS)
    )


def _named_file(args: argparse.Namespace, machine: Machine) -> list[tuple[Client, Place]]:
    if args.config and not args.client:
        raise InstallError(
            notice("install.whose_file", "--config needs the client that reads it: {names}.", names=CLIENTS)
        )
    return [(args.client, args.client.at(args.config, machine))] if args.config else []


def client_named(typed: str) -> Client:
    name = re.sub(r"[\s_]+", "-", typed.strip().lower())
    if client := CLIENTS.get(NICKNAMES.get(name, name)):
        return client
    raise argparse.ArgumentTypeError(phrase("choose among {clients}", clients=CLIENTS))


def _setting(typed: str) -> tuple[str, str]:
    if found := re.fullmatch(r"([A-Za-z_]\w*)=(.*)", typed, re.ASCII):
        return found[1], found[2]
    raise argparse.ArgumentTypeError(phrase("write it as NAME=VALUE"))
