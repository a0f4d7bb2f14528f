"""What an offer gets from static files: the address of its photo, and the wallet price."""

import asyncio
import math
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Any

from mcp_core import Fetch, RynokError
from mcp_core.models import Money
from mcp_core.parsing import dig, money, rows
from wb_connector.file_hosts import FileHosts, file_hosts
from wb_connector.site import STATIC

EXTRAS_TTL, WALLET_TTL = 30, 3600
EXTRAS_WAIT = 3


@dataclass(frozen=True)
class Extras:
    """Photos and the wallet price come from separate files, and an offer is whole without them."""

    file_hosts: FileHosts
    wallet_percent: Money | None
    wallet_up_to: Money | None

    def wallet_price(self, price: Money | None) -> int | None:
        if price and self.wallet_percent and self.wallet_up_to and price <= self.wallet_up_to:
            return math.floor(price * (100 - self.wallet_percent) / 100)
        return None


async def read_extras(fetch: Fetch) -> Extras:
    """A file that was read is kept for long, and the lack of one only briefly."""

    async def quietly(work: Awaitable[Any]) -> Any:
        try:
            return await asyncio.wait_for(work, EXTRAS_WAIT)
        except (RynokError, TimeoutError):
            return None

    async def read() -> Extras:
        wallet = fetch.remember("wallet", lambda: _wallet_terms(fetch), WALLET_TTL)
        known, terms = await asyncio.gather(quietly(file_hosts(fetch)), quietly(wallet))
        return Extras(known or [], *(terms or (None, None)))

    return await fetch.remember("extras", read, EXTRAS_TTL)


async def _wallet_terms(fetch: Fetch) -> tuple[Money | None, Money | None]:
    """The discount in percent, and the price above which the site does not show it."""
    payment = (await fetch.get(f"{STATIC}/vol1/global-payment/default-payment.json")).json()
    front = (await fetch.get(f"{STATIC}/vol0/data/settings-front.json")).json()
    wallets = rows(payment, "data") if dig(payment, "state") == 0 else []
    wallet = next((w for w in wallets if w.get("wc_type") == "Незалогиненный кошелёк" and w.get("is_active")), None)
    percent = money(dig(wallet, "discount_value"))
    return percent if percent and percent < 50 else None, money(dig(front, "variables.wlt1DiscountDisplayMaxPrice"))
