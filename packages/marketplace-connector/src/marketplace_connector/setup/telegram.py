"""Finds the chat in which a person's own Telegram bot should write to them."""

import re
import secrets
from dataclasses import dataclass
from typing import Any

from marketplace_connector.output import explain
from marketplace_connector.setup.dialogue import Dialogue
from mcp_core import RynokError, bad_request, notice
from mcp_core.notices import phrase
from mcp_core.parsing import dig, joined, rows, text

API = "https://api.telegram.org"
TIME_TO_ANSWER = 20


@dataclass(frozen=True)
class Chat:
    id: int
    name: str


def ask_address(dialogue: Dialogue) -> str | None:
    """Anyone can write to a bot, and under any name. So the person sends it a code, and then confirms the name."""
    explain(phrase("Alerts will come from a bot of your own. Telegram is often blocked in Russia, so add another way."))
    explain(phrase("In Telegram, open @BotFather, send /newbot and answer its two questions. It gives you a token."))
    question = phrase("Paste the token here with a right click, and press Enter. It stays hidden. Enter alone skips.")
    if not (token := dialogue.ask(question, _read_token, "", secret=True)):
        return None
    code = str(100_000 + secrets.randbelow(900_000))
    _updates(token)  # a wrong token is told before the person goes to the bot
    explain(phrase("Now open your bot by the link from @BotFather, press Start, and send it this: {code}", code=code))
    while dialogue.confirm(phrase("Have you sent it?"), suggested=True):
        for chat in (chats := _chats_that_sent(code, _updates(token))):
            if dialogue.confirm(phrase("The code came from {name}. Is that you?", name=chat.name), suggested=True):
                return f"tgram://{token}/{chat.id}"
        if not chats:
            missing = notice("telegram.no_code", "The bot has not got {code}. Answer no to skip Telegram.", code=code)
            explain(missing, "yellow")
    return None


def _read_token(typed: str) -> str:
    if found := re.search(r"[0-9]{5,}:[A-Za-z0-9_-]{20,}", typed):
        return found[0]
    raise bad_request("", notice("telegram.bad_token", "That is not a token, which looks like 123456:ABC… Try again."))


def _updates(token: str) -> list[Any]:
    """No error of the library's is passed on, since it may quote the address with the token."""
    import httpx

    from mcp_core.transport.trust import ssl_context

    try:
        answer = httpx.get(f"{API}/bot{token}/getUpdates", timeout=TIME_TO_ANSWER, verify=ssl_context())
        if answer.status_code == 200:
            return rows(answer.json(), "result")
        status = answer.status_code
    except (httpx.HTTPError, ValueError, OSError):
        status = 0
    if status in (401, 404):
        problem = notice("telegram.unknown_token", "Telegram does not know this token. Copy it again from @BotFather.")
    elif status == 409:
        problem = notice("telegram.in_use", "Another program uses this bot. Make a new one for Rynok.")
    else:
        problem = notice("telegram.unreachable", "Telegram cannot be reached from this computer. It may be blocked.")
    raise RynokError("transport_down", problem)


def _chats_that_sent(code: str, updates: list[Any]) -> list[Chat]:
    chats = [dig(update, "message.chat") for update in updates if code in str(dig(update, "message.text")).split()]
    return list(dict.fromkeys(Chat(chat["id"], _name(chat)) for chat in chats if type(dig(chat, "id")) is int))


def _name(chat: dict[str, Any]) -> str:
    nickname = text(chat.get("username"))
    parts = chat.get("title"), chat.get("first_name"), chat.get("last_name"), nickname and f"(@{nickname})"
    return joined(*parts) or str(chat["id"])
