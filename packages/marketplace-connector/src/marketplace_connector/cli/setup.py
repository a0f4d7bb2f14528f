"""`setup`."""

import argparse
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from marketplace_connector.cli.install import client_named
from marketplace_connector.cli.standalone import add_standalone
from marketplace_connector.install.clients import CLIENTS, Client
from marketplace_connector.install.errors import InstallError
from marketplace_connector.install.script_paths import is_temporary, running_scripts
from marketplace_connector.output import explain, say
from marketplace_connector.setup import alerts, clients, schedule, shopper, shops, uses
from marketplace_connector.setup.dialogue import NOTHING, Dialogue
from marketplace_connector.setup.saved_settings import current
from marketplace_connector.setup.session import Session, loadable_sources
from mcp_core import Notice, RynokError, bad_request, notice
from mcp_core.arguments import comma_list
from mcp_core.cli.terminal import Commands
from mcp_core.errors import StartError, not_among
from mcp_core.notices import phrase
from mcp_core.settings import env_file_path


class Step(NamedTuple):
    option: str
    heading: Notice | None
    read: Callable[[Any, Session], Any]  # checks the option's value
    run: Callable[[Session, Any], None]  # given None, it asks
    needs_shops: bool = False


STEPS = (
    Step(
        "city",
        notice("setup.step.city", "Step 1 of 5. Your city and cards"),
        lambda typed, _: shopper.read_city(typed),
        shopper.set_city,
    ),
    Step("perks", None, lambda typed, session: shopper.read_perks(typed, session.sources), shopper.set_perks),
    Step(
        "use",
        notice("setup.step.uses", "Step 2 of 5. What Rynok is for"),
        lambda typed, _: uses.read_uses(typed),
        uses.set_uses,
    ),
    Step(
        "shops",
        notice("setup.step.shops", "Step 3 of 5. Which shops answer"),
        lambda typed, session: shops.read_shops(typed, session.sources),
        shops.set_shops,
        needs_shops=True,
    ),
    Step(
        "notify",
        notice("setup.step.alerts", "Step 4 of 5. Alerts"),
        lambda typed, _: alerts.read_addresses(typed),
        alerts.set_alerts,
        needs_shops=True,
    ),
    Step(
        "schedule",
        notice("setup.step.schedule", "Step 5 of 5. The schedule and your assistants"),
        lambda typed, _: schedule.read_schedule(typed),
        schedule.set_schedule,
        needs_shops=True,
    ),
    Step("clients", None, lambda typed, _: _read_clients(typed), clients.set_clients),
)


def register(commands: Commands) -> None:
    summary = phrase("Set Rynok up by answering a few questions. You can run it again at any time.")
    examples = "setup", "setup --city Казань --perks ozon_card", "setup --yes --use shopping --clients cursor"
    parser = add_standalone(commands, "setup", setup, summary, *examples)
    about = phrase("With any of these nothing is asked, and only what you name is changed.")
    add = parser.add_argument_group(phrase("answers, for scripts"), about).add_argument
    add("--city", help=phrase("a city, or none"))
    add("--perks", metavar=phrase("NAMES"), help=phrase("such as ozon_card,wb_wallet, or none"))
    add("--use", metavar=phrase("USES"), help=phrase("any of {uses}, or all", uses=uses.USES))
    add(
        "--shops",
        metavar=phrase("NAMES"),
        help=phrase("those to compare, such as wb,ozon; all; or answering, to try them"),
    )
    add(
        "--notify",
        action="append",
        metavar=phrase("ADDRESS"),
        help=phrase("desktop, an Apprise URL or none; may be repeated"),
    )
    add("--schedule", metavar=phrase("TIMES"), help=phrase("yes, no, or times of day such as 9:00,21:00"))
    add("--clients", metavar=phrase("NAMES"), help=phrase("such as claude-desktop,cursor; found; or none"))
    add("-y", "--yes", action="store_true", help=phrase("take the suggested answer to every other question"))


def setup(args: argparse.Namespace) -> int:
    if args.demo_server:
        raise bad_request("--demo", notice("setup.demo", "The demo needs no setting up."))
    given = [step for step in STEPS if getattr(args, step.option) is not None]
    attended = not given and not args.yes
    if attended and not _in_terminal():
        problem = notice("setup.no_terminal", "There is no terminal here in which to ask the questions.")
        way_out = notice("setup.next.options", "Give the answers as options: see `marketplace-mcp setup --help`.")
        raise RynokError("bad_request", problem, next_step=way_out)
    current("RYNOK_CITY")  # a file that cannot be read stops us before the first question
    session = Session(Dialogue(attended=attended), loadable_sources())
    if not session.compares and (idle := next((step for step in given if step.needs_shops), None)):
        raise bad_request(f"--{idle.option}", notice("setup.no_comparison", "The price comparison is not installed."))
    answers = {step.option: step.read(getattr(args, step.option), session) for step in given}
    try:
        if attended:
            explain(phrase("Let's set up Rynok. Each answer is saved at once, and Ctrl+C stops at any point."))
        for step in STEPS if attended or args.yes else given:
            _take(step, session, answers.get(step.option))
    except (KeyboardInterrupt, EOFError) as stop:
        say("")
        explain(notice("setup.stopped", "Stopped. Your answers so far are saved; run `setup` again to go on."))
        return 130 if isinstance(stop, KeyboardInterrupt) else 1
    _conclude(session)
    return int(session.failed)


def _in_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def _take(step: Step, session: Session, answer: Any) -> None:
    if session.dialogue.attended:
        say("")
        if step.heading:
            explain(step.heading, "bold cyan")
    if step.needs_shops and answer is None and not session.shops:
        if session.dialogue.attended:
            explain(phrase("You chose no shops, so there is nothing to ask about them."))
        return
    try:
        step.run(session, answer)
    except RynokError as error:
        session.fail(error.message.then(error.next_step))
    except (InstallError, StartError) as error:
        session.fail(error.message)


def _conclude(session: Session) -> None:
    say("")
    if session.failed:
        explain(notice("setup.partly", "Something above did not work. The rest is saved, and `setup` can be rerun."))
    else:
        explain(notice("setup.done", "All done. An assistant that is open needs a restart to see the change."), "bold")
    say(phrase("Your settings are in {file}", file=env_file_path()))
    if session.dialogue.attended and session.shops:
        explain(phrase("To watch your first price, type a command like this one:"))
        say('marketplace-mcp watch add "rtx 5070" --drop-percent 10', indent=2)
    if session.dialogue.attended and is_temporary(running_scripts()):
        explain(phrase("If the terminal does not know marketplace-mcp, run `uv tool update-shell` and reopen it."))


def _read_clients(typed: str) -> list[Client]:
    if typed.lower() in NOTHING | {"found"}:
        return clients.found_clients() if typed.lower() == "found" else []
    try:
        return list(dict.fromkeys(map(client_named, comma_list(typed))))
    except argparse.ArgumentTypeError:
        raise not_among("--clients", list(CLIENTS)) from None
