"""`install` and `uninstall`."""

import argparse
import re
import sys
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from marketplace_connector.cli.standalone import add_standalone
from marketplace_connector.install import uv_tool
from marketplace_connector.install.clients import CLIENTS, Client, Machine, Place
from marketplace_connector.install.config_file import ConfigFile
from marketplace_connector.install.entries import our_entries, script_of, write_entries
from marketplace_connector.install.errors import InstallError
from marketplace_connector.install.launch_check import tool_count
from marketplace_connector.install.plan import Plan, Planner, Wishes
from marketplace_connector.install.script_paths import is_temporary, running_scripts, script_in
from mcp_core.cli.terminal import Commands, console, plain
from mcp_core.notices import Notice, notice, phrase
from mcp_core.runtime.registry import source_names

NICKNAMES = {"claude": "claude-desktop", "vs-code": "vscode", "devin": "windsurf", "gemini-cli": "gemini"}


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
        "--sources", metavar="NAMES", default=argparse.SUPPRESS, help=phrase("only these, such as wb,ozon")
    )
    adding.add_argument(
        "--env", type=_setting, action="append", metavar="NAME=VALUE", help=phrase("a setting for the entry")
    )

    summary = phrase("Take Rynok out of your AI clients.")
    removing = add_standalone(commands, "uninstall", uninstall, summary, "uninstall")
    for parser in (adding, removing):
        about = phrase("{clients}; by default all that are found", clients=CLIENTS)
        parser.add_argument("client", nargs="?", type=_client, metavar="CLIENT", help=about)
        parser.add_argument(
            "--config", type=Path, metavar="FILE", help=phrase("another file of that client's, as in a project")
        )
        parser.add_argument(
            "--print", dest="only_show", action="store_true", help=phrase("show what would change, and stop")
        )


async def install(args: argparse.Namespace) -> int:
    compact = True if args.compact else args.wants_compact
    wishes = Wishes(
        args.per_source, tuple(source_names([args.sources or ""], "--sources")), compact, dict(args.env or ())
    )
    targets = _install_targets(args, Machine.here())
    scripts = _lasting_scripts(only_show=args.only_show)
    planner = Planner(running_scripts() if args.only_show else scripts, wishes)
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
            _say_failure(client, error)
    if not args.only_show and failures < len(targets):
        doctor = script_in(scripts, "marketplace-mcp")
        _say(phrase("Restart the client to load Rynok. To check the sources, run: {script} doctor", script=doctor))
    return 1 if failures else 0


async def uninstall(args: argparse.Namespace) -> int:
    machine, failures, found = Machine.here(), 0, 0
    clients = [args.client] if args.client else CLIENTS.values()
    for client, place in _named_file(args, machine) or [(c, p) for c in clients for p in c.places(machine)]:
        try:
            found += _take_out(client, ConfigFile(place), only_show=args.only_show)
        except InstallError as error:
            failures += 1
            _say_failure(client, error)
    if not found and not failures:
        _say(phrase("No entry of Rynok's was found."))
    return 1 if failures else 0


def _install_targets(args: argparse.Namespace, machine: Machine) -> list[tuple[Client, Place]]:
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


def _lasting_scripts(*, only_show: bool) -> Path:
    running = running_scripts()
    if not is_temporary(running):
        return running
    running_packages = list(metadata.distributions())
    scripts = uv_tool.tool_scripts(uv_tool.requirements(running_packages))
    if only_show:
        later = phrase("This copy is in uv's cache. The command below exists once `install` has run.")
        _say(later, "yellow", stderr=True)
    else:
        _say(phrase("This copy is in uv's cache, so a lasting one is being made with `uv tool install`…"), stderr=True)
        uv_tool.install_tool(uv_tool.requirements(running_packages, uv_tool.packages_beside(scripts)))
    return scripts


def _write(client: Client, config: ConfigFile, plan: Plan, wishes: Wishes) -> None:
    replaced = write_entries(config, plan.launches, wishes.env)
    backup = config.save() if config.changed else None
    about = {"client": client.title, "names": plan.launches, "tools": tool_count(plan.tools), "path": config.place.path}
    if config.changed:
        _say(phrase("{client}: wrote {names} ({tools}) in {path}", **about), "green")
    else:
        _say(phrase("{client}: already has {names} ({tools}) in {path}", **about), "green")
    if replaced:
        _say(phrase("It replaces {names}, whose env was carried over.", names=replaced), indent=2)
    for note in plan.notes:
        _say(note, "yellow", indent=2)
    if backup:
        _say(phrase("Backup: {path}", path=backup), "dim", indent=2)


def _show(client: Client, config: ConfigFile, plan: Plan, scripts: Path, wishes: Wishes) -> None:
    """Only our own keys are shown: the rest of the file may hold tokens."""
    shown = {
        name: replace(launch, command=script_in(scripts, script_of(name))).as_fields()
        | dict(config.place.defaults)
        | ({"env": wishes.env} if wishes.env else {})
        for name, launch in plan.launches.items()
    }
    replaced = write_entries(config, plan.launches, wishes.env)
    _say(f"{client.title}: {config.place.path}", "bold", stderr=True)
    replacing = [notice("install.would_replace", "It would replace {name}.", name=name) for name in replaced]
    for note in plan.notes + replacing:
        _say(note, "yellow", stderr=True)
    sys.stdout.write(config.sample(shown))


def _take_out(client: Client, config: ConfigFile, *, only_show: bool) -> int:
    names = list(our_entries(config))
    about = {"client": client.title, "names": names, "path": config.place.path}
    if names and only_show:
        _say(phrase("{client}: would remove {names} from {path}", **about))
    elif names:
        for name in names:
            config.remove(name)
        backup = config.save()
        _say(phrase("{client}: removed {names} from {path}", **about), "green")
        _say(phrase("Backup, with the entry's env: {path}", path=backup), "dim", indent=2)
    return len(names)


def _client(typed: str) -> Client:
    name = re.sub(r"[\s_]+", "-", typed.strip().lower())
    if client := CLIENTS.get(NICKNAMES.get(name, name)):
        return client
    raise argparse.ArgumentTypeError(phrase("choose among {clients}", clients=CLIENTS))


def _setting(typed: str) -> tuple[str, str]:
    if found := re.fullmatch(r"([A-Za-z_]\w*)=(.*)", typed, re.ASCII):
        return found[1], found[2]
    raise argparse.ArgumentTypeError(phrase("write it as NAME=VALUE"))


def _say_failure(client: Client, error: InstallError) -> None:
    _say(phrase("{client}: nothing was changed. {why}", client=client.title, why=error.message), "red", stderr=True)


def _say(message: Notice | str, style: str = "", *, indent: int = 0, stderr: bool = False) -> None:
    line = plain(message, style)
    line.pad_left(indent)
    console(stderr=stderr).print(line, soft_wrap=True)
