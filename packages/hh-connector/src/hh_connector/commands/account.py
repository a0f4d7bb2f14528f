"""`hh login`, `hh logout` and `hh status`."""

import argparse
import asyncio
import signal
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from urllib.parse import urlsplit

from hh_connector.access import login
from hh_connector.access.client import Client
from hh_connector.access.credentials import OWN_PROFILE
from hh_connector.access.exchange import api_request
from hh_connector.access.store import LOGIN_LIFETIME, Store
from hh_connector.access.tokens import application_token
from hh_connector.commands.steps import say, step
from mcp_core import RynokError, bad_request, notice
from mcp_core.cli.terminal import Commands, add_command, console, warn
from mcp_core.notices import phrase
from mcp_core.runtime import Runtime
from mcp_core.settings import LOOPBACK

Query = dict[str, str]


def register(commands: Commands) -> None:
    summary = phrase("Log in to hh.ru in your browser")
    option = add_command(commands, "login", log_in, summary, "hh login", "hh login --paste").add_argument
    option("--paste", action="store_true", help=phrase("paste the final address instead of waiting for it"))
    option("--no-browser", action="store_true", help=phrase("only print the link"))
    option("--app", action="store_true", help=phrase("get a new application token, which revokes the last one"))
    add_command(commands, "logout", log_out, phrase("Revoke and forget the login"))
    add_command(commands, "status", status, phrase("Show which token is in use"))


async def log_in(args: argparse.Namespace, runtime: Runtime) -> int:
    async with step(runtime) as fetch:
        if args.app:
            await application_token(fetch, anew=True)
            say(phrase("A new application token is stored. The previous one no longer works."))
            return 0
        url = login.begin(fetch, OWN_PROFILE)

    async def show() -> None:
        say(phrase("Log in and allow access on this page:"))
        say(url)
        if not args.no_browser:
            await asyncio.to_thread(webbrowser.open, url)

    query = None if args.paste else await _from_browser(login.query_of(url), show)
    if query is None:
        await show()
        query = _from_person()
    async with step(runtime) as fetch:
        await login.finish(fetch, query, OWN_PROFILE)
    say(phrase("Logged in. Your stdio servers use this login at once."), "green")
    return 0


async def log_out(args: argparse.Namespace, runtime: Runtime) -> int:
    async with step(runtime) as fetch:
        store = Store.of(fetch)
        if store.login(OWN_PROFILE) is None:
            say(phrase("Nobody is logged in."))
            return 0
        try:
            await (await Client.open(fetch)).send(api_request("DELETE", "/token", once=True))
        except RynokError as error:
            say(phrase("The token may still work on hh.ru. {cause}", cause=error.cause), "yellow")
        await store.forget_login(OWN_PROFILE)
    say(phrase("Logged out."))
    return 0


async def status(args: argparse.Namespace, runtime: Runtime) -> int:
    async with step(runtime) as fetch:
        found = await login.auth_status(fetch)
    for name, value in found.model_dump(exclude={"warnings"}, exclude_none=True).items():
        say(f"{name}: {value}")
    warn(console(), found.warnings)
    return 0


async def _from_browser(asked: Query, show: Callable[[], Awaitable[None]]) -> Query | None:
    """What hh.ru sends to the redirect address, or None if we cannot listen there."""
    address = urlsplit(asked["redirect_uri"])
    if address.scheme != "http" or address.hostname not in LOOPBACK:
        return None
    arrivals: asyncio.Queue[Query] = asyncio.Queue()

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # Browsers open spare connections, which stay silent until the command ends.
        with (
            closing(writer),
            suppress(OSError, EOFError, IndexError, asyncio.LimitOverrunError, asyncio.CancelledError),
        ):
            query = login.query_of((await reader.readuntil(b"\r\n\r\n")).decode("latin-1").split()[1])
            is_ours = query.get("state") == asked["state"]
            status = "200 OK" if is_ours else "400 Bad Request"
            page = phrase("Go back to the terminal.") if is_ours else phrase("This is not the login that was started.")
            writer.write(f"HTTP/1.0 {status}\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n{page}".encode())
            if is_ours:
                arrivals.put_nowait(query)

    try:
        server = await asyncio.start_server(answer, address.hostname, address.port or 80)
    except (OSError, ValueError):
        say(phrase("Cannot listen on {host}, so the address has to be pasted.", host=address.netloc), "yellow")
        return None
    try:
        await show()
        return await asyncio.wait_for(arrivals.get(), LOGIN_LIFETIME)
    except TimeoutError:
        message = notice("hh.no_return", "The browser did not come back.")
        raise RynokError("timeout", message, next_step=notice("hh.next.paste", "Try with --paste.")) from None
    finally:
        server.close()


def _from_person() -> Query:
    say(phrase("The browser may then show an error. Paste the whole address from its address bar:"))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # asyncio's cannot interrupt input()
    try:
        return login.query_of(input())
    except EOFError:
        raise bad_request("address", notice("hh.nothing_pasted", "Nothing was pasted.")) from None
    finally:
        signal.signal(signal.SIGINT, previous)
