"""`install` and `uninstall`."""

import argparse
import re
import sys
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from marketplace_connector.cli.standalone import add_standalone, source_names
from marketplace_connector.install import lasting
from marketplace_connector.install.clients import CLIENTS, Client, Machine, Place
from marketplace_connector.install.config_file import ConfigFile
from marketplace_connector.install.entries import our_entries, script_of, write_entries
from marketplace_connector.install.errors import InstallError
from marketplace_connector.install.plan import Plan, Planner, Wishes
from mcp_core.cli.terminal import Commands, console, plain

NICKNAMES = {"claude": "claude-desktop", "vs-code": "vscode", "devin": "windsurf", "gemini-cli": "gemini"}


def register(commands: Commands) -> None:
    examples = "install", "install cursor --sources wb,ozon", "install codex --env RYNOK_CITY=Казань --print"
    adding = add_standalone(commands, "install", install, "Add Rynok to your AI clients.", *examples)
    shape = adding.add_mutually_exclusive_group()
    shape.add_argument("--per-source", action="store_true", help="one entry a source, instead of one for all")
    shape.add_argument(
        "--compact",
        dest="wants_compact",
        action=argparse.BooleanOptionalAction,
        help="at most 12 tools; by default only where the client's cap calls for it",
    )
    adding.add_argument("--sources", metavar="NAMES", default=argparse.SUPPRESS, help="only these, such as wb,ozon")
    adding.add_argument("--env", type=_setting, action="append", metavar="NAME=VALUE", help="a setting for the entry")

    removing = add_standalone(commands, "uninstall", uninstall, "Take Rynok out of your AI clients.", "uninstall")
    for parser in (adding, removing):
        about = f"{', '.join(CLIENTS)}; by default all that are found"
        parser.add_argument("client", nargs="?", type=_client, metavar="CLIENT", help=about)
        parser.add_argument(
            "--config", type=Path, metavar="FILE", help="another file of that client's, as in a project"
        )
        parser.add_argument("--print", dest="only_show", action="store_true", help="show what would change, and stop")


async def install(args: argparse.Namespace) -> int:
    compact = True if args.compact else args.wants_compact
    wishes = Wishes(args.per_source, source_names(args.sources), compact, dict(args.env or ()))
    targets = _install_targets(args, Machine.here())
    scripts = _lasting_scripts(only_show=args.only_show)
    planner = Planner(lasting.running_scripts() if args.only_show else scripts, wishes)
    failures = 0
    for client, place in targets:
        try:
            plan = await planner.plan(client, our_entries(ConfigFile(place)))
            config = ConfigFile(place)  # read again: a running client may have rewritten it during the trial
            if args.only_show:
                _show(client, config, plan, scripts, wishes)
            else:
                _write(client, config, plan, wishes)
        except InstallError as error:
            failures += 1
            _say(f"{client.title}: nothing was changed. {error}", "red", stderr=True)
    if not args.only_show and failures < len(targets):
        doctor = lasting.script_in(scripts, "marketplace-mcp")
        _say(f"Restart the client to load Rynok. To check the sources, run: {doctor} doctor")
    return 1 if failures else 0


async def uninstall(args: argparse.Namespace) -> int:
    machine, failures, found = Machine.here(), 0, 0
    clients = [args.client] if args.client else CLIENTS.values()
    for client, place in _named_file(args, machine) or [(c, p) for c in clients for p in c.places(machine)]:
        try:
            found += _take_out(client, ConfigFile(place), only_show=args.only_show)
        except InstallError as error:
            failures += 1
            _say(f"{client.title}: nothing was changed. {error}", "red", stderr=True)
    if not found and not failures:
        _say("No entry of Rynok's was found.")
    return 1 if failures else 0


def _install_targets(args: argparse.Namespace, machine: Machine) -> list[tuple[Client, Place]]:
    if args.client or args.config:
        return _named_file(args, machine) or [(args.client, args.client.place(machine))]
    if found := [(client, place) for client in CLIENTS.values() if (place := client.find(machine))]:
        return found
    raise InstallError(f"No AI client was found. Start yours once, or name it: {', '.join(CLIENTS)}.")


def _named_file(args: argparse.Namespace, machine: Machine) -> list[tuple[Client, Place]]:
    if args.config and not args.client:
        raise InstallError(f"--config needs the client that reads the file: {', '.join(CLIENTS)}.")
    return [(args.client, args.client.at(args.config, machine))] if args.config else []


def _lasting_scripts(*, only_show: bool) -> Path:
    running = lasting.running_scripts()
    if not lasting.is_temporary(running):
        return running
    running_packages = list(metadata.distributions())
    scripts = lasting.tool_scripts(lasting.requirements(running_packages))
    if only_show:
        _say("This copy is in uv's cache. The command below exists once `install` has run.", "yellow", stderr=True)
    else:
        _say("This copy is in uv's cache, so a lasting one is being made with `uv tool install`…", stderr=True)
        lasting.install_tool(lasting.requirements(running_packages, lasting.packages_beside(scripts)))
    return scripts


def _write(client: Client, config: ConfigFile, plan: Plan, wishes: Wishes) -> None:
    replaced = write_entries(config, plan.launches, wishes.env)
    backup = config.save() if config.changed else None
    outcome = "wrote" if config.changed else "already has"
    _say(f"{client.title}: {outcome} {', '.join(plan.launches)} ({plan.tools} tools) in {config.place.path}", "green")
    if replaced:
        _say(f"  It replaces {', '.join(replaced)}, whose env was carried over.")
    for note in plan.notes:
        _say(f"  {note}", "yellow")
    if backup:
        _say(f"  Backup: {backup}", "dim")


def _show(client: Client, config: ConfigFile, plan: Plan, scripts: Path, wishes: Wishes) -> None:
    """Only our own keys are shown: the rest of the file may hold tokens."""
    shown = {
        name: replace(launch, command=lasting.script_in(scripts, script_of(name))).as_fields()
        | dict(config.place.defaults)
        | ({"env": wishes.env} if wishes.env else {})
        for name, launch in plan.launches.items()
    }
    replaced = write_entries(config, plan.launches, wishes.env)
    _say(f"{client.title}: {config.place.path}", "bold", stderr=True)
    for note in [*plan.notes, *(f"It would replace {name}." for name in replaced)]:
        _say(note, "yellow", stderr=True)
    sys.stdout.write(config.sample(shown))


def _take_out(client: Client, config: ConfigFile, *, only_show: bool) -> int:
    names = list(our_entries(config))
    if names and only_show:
        _say(f"{client.title}: would remove {', '.join(names)} from {config.place.path}")
    elif names:
        for name in names:
            config.remove(name)
        backup = config.save()
        _say(f"{client.title}: removed {', '.join(names)} from {config.place.path}", "green")
        _say(f"  Backup, with the entry's env: {backup}", "dim")
    return len(names)


def _client(typed: str) -> Client:
    name = re.sub(r"[\s_]+", "-", typed.strip().lower())
    if client := CLIENTS.get(NICKNAMES.get(name, name)):
        return client
    raise argparse.ArgumentTypeError(f"choose among {', '.join(CLIENTS)}")


def _setting(typed: str) -> tuple[str, str]:
    if found := re.fullmatch(r"([A-Za-z_]\w*)=(.*)", typed, re.ASCII):
        return found[1], found[2]
    raise argparse.ArgumentTypeError("write it as NAME=VALUE")


def _say(message: str, style: str = "", *, stderr: bool = False) -> None:
    line = plain(message, style)
    line.pad_left(len(message) - len(message.lstrip()))
    console(stderr=stderr).print(line, soft_wrap=True)
