"""A served page has no prices. They come from the price states, or else from the page once its scripts have run."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from dns_connector.site import SITE, ajax_headers, is_catalogue
from mcp_core import Fetch, Offer, Reason, Response, RynokError, notice
from mcp_core.exchange import Render
from mcp_core.notices import Warnings
from mcp_core.parsing import dig, json_after, money, rows, text, text_at

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

T = TypeVar("T", bound=Offer)
States = Mapping[str, Any]  # the id of a placeholder in the page -> its price state

REGISTER = r"AjaxState\.register\("
PRICE_WAIT = 8
NO_ONLINE_PRICE = notice("dns.no_online_price", "Could not read the discount for paying online.")
PREPAID = notice("dns.prepaid", "Full prepayment is required.")


async def priced(
    fetch: Fetch, page: Response, read: Callable[[Response, States], list[T]], warnings: Warnings
) -> list[T]:
    """The offers that `read` finds on a served page, by the first route that gives their prices."""
    states = await _states(fetch, page)
    if states == {}:  # the page's token or hash was stale
        page = await fetch.get(page.url, follow=is_catalogue)
        states = await _states(fetch, page)
    offers = read(page, states or {})
    for _ in range(2):  # a new profile's first page may stay priceless
        if any(offer.price for offer in offers) or _settled(offers):
            break
        states = None
        until = Render(lambda now: _settled(read(now, {})), PRICE_WAIT)
        offers = read(await fetch.render(page.url, until=until, follow=is_catalogue), {})
    if not states:
        warnings.append(NO_ONLINE_PRICE)
    return offers


def sale_fields(buy: "LexborNode | None", states: States, in_stock: bool | None) -> dict[str, Any]:
    """Price and stock from a `.product-buy` block. Discontinued goods show their last price, which is none."""
    state = states.get(buy.id or "") if buy is not None else None
    discontinued = dig(state, "notAvail") or text(dig(state, "avail")) or "Последняя цена" in str(dig(state, "tooltip"))
    if discontinued or in_stock is False:
        return {"in_stock": False}
    if state:
        return {"in_stock": in_stock, **_stated(state)}
    if not in_stock and text_at(buy, ".buy-btn") != "Купить":
        return {}
    price = money(text_at(buy, ".product-buy__price", deep=False))  # the old price is nested in it
    return {"in_stock": in_stock, "price": price, "old_price": money(text_at(buy, ".product-buy__prev"))}


def stock_in(line: str | None) -> bool | None:
    words = (line or "").lower()
    if "распродан" in words or "нет в наличии" in words:
        return False
    return words.startswith("в наличии") or None


def _stated(state: Any) -> dict[str, Any]:
    price, off = money(dig(state, "price.min", "price.current")), money(dig(state, "price.onlinePay"))
    return {
        "price": price,
        "old_price": money(dig(state, "price.previous")),
        "conditional_price": money(price - off) if price and off else None,
        "price_condition": "online_payment",
        **({"note": PREPAID} if dig(state, "isPrepay") is True else {}),
    }


def _settled(offers: Sequence[Offer]) -> bool:
    return bool(offers) and all(offer.price or offer.in_stock is False for offer in offers)


async def _states(fetch: Fetch, page: Response) -> States | None:
    """Empty when the page has gone stale, and None when this route does not work."""
    try:
        if (question := _question(page)) is None:
            return None
        form, headers = {"data": json.dumps(question)}, ajax_headers(page)
        answer = await fetch.post(
            f"{SITE}/ajax-state/product-buy/", form=form, headers=headers, allow=(400,), follow_up=True
        )
        states = rows(answer.json(), "data.states") if answer.status != 400 else []
    except RynokError as error:
        if error.code == "parser_drift" or error.reason in (Reason.SERVER_ERROR, Reason.REDIRECT):
            return None
        raise
    return {str(state.get("id")): state.get("data") for state in states}


def _question(page: Response) -> dict[str, Any] | None:
    for call in re.finditer(REGISTER, page.text):
        entries = json_after(page.text[call.start() :], REGISTER)
        for entry in entries if isinstance(entries, list) else []:
            if dig(entry, "0.type") == "product-buy":
                return {"type": "product-buy", "hash": dig(entry, "0.hash"), "containers": dig(entry, "1")}
    return None
