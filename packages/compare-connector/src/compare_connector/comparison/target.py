"""The product that is asked for: in words, by a link or by its article."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass

from compare_connector.comparison.filters import WantedCondition
from compare_connector.matching import query_for, split_query, without_wear
from compare_connector.shops import read_card
from compare_connector.source import settings_of
from mcp_core import Call, Card, Notice, Offer, RynokError, Shop, bad_request, drift, notice
from mcp_core.arguments import LONGEST_QUERY
from mcp_core.models import Identity

# A shorter number is a model's, such as 5070, and a longer one is a barcode.
ARTICLE = r"(?i)(?:(?:арт(?:икул)?|sku|код(?: товара)?)[\s.:]*)?[№#]?\s*([0-9]{6,12})"
TIME_FOR_AN_ARTICLE = 15
SHORTEST_CODE = 5
BARE_TITLE = notice("question.bare_title", "Is it the same one? The linked page's title names no model.")


@dataclass(frozen=True)
class Target:
    query: str  # the words to search for
    condition: WantedCondition | None = None
    linked: Card | None = None
    budget: tuple[float | None, float | None] = (None, None)  # the price_min and price_max in the words
    remark: Notice | None = None  # how an article was read
    codes: Identity | None = None  # for any other shop's link, whose title may be a bare «Ремень»

    def code_for(self, shop: Shop) -> str | None:
        """What to search a shop for when the words found nothing there."""
        codes = self.codes or Identity()
        code = next(iter(codes.barcodes if shop.finds_barcodes else ()), codes.part_number)
        return None if code is None or code.casefold() == self.query.casefold() else code

    def doubt_about(self, offer: Offer) -> Notice | None:
        """A title that names no model fits every such thing of its brand, so only a code can confirm an offer."""
        if not (self.codes and self.linked) or offer is self.linked or _names_model(self.linked):
            return None
        stated = _plain(f"{offer.title} {offer.identity.part_number} {offer.identity.barcodes}")
        codes = (_plain(code).lstrip("0") for code in (*self.codes.barcodes, self.codes.part_number or ""))
        return None if any(len(code) >= SHORTEST_CODE and code in stated for code in codes) else BARE_TITLE


async def target_of(
    call: Call, product: str, shops: Sequence[Shop], condition: WantedCondition | None, argument: str = "query"
) -> Target:
    """A condition that was asked for outranks the one in the words or on the link's card."""
    card = remark = lowest = highest = None
    if linked := call.runtime.shops.link_in(product, argument):
        card = await _card(call, *linked, argument, settings_of(call.runtime).source_timeout)
    elif len(product) > LONGEST_QUERY:
        raise bad_request(argument, notice("long_query", "It is over {most} characters long.", most=LONGEST_QUERY))
    else:
        words, lowest, highest = split_query(product)
        product = words or product
        if article := article_in(product):
            product, (card, remark) = article, await _by_article(call, article, shops, argument)
    if card and not (product := query_for(card.title or "", card.brand)[:LONGEST_QUERY]):
        shop = call.runtime.shops.title_of(card)
        raise drift(notice("link_untitled", "{shop} gave no title to search by for this link.", shop=shop))
    if condition in ("new", "any"):
        product = without_wear(product) or product
    condition = condition or ("any" if card and card.condition == "used" else None)
    codes = card.identity if card and call.runtime.shops.own_site(card) else None
    return Target(product, condition, card, (lowest, highest), remark, codes)


def article_in(words: str) -> str | None:
    found = re.fullmatch(ARTICLE, words)
    return found[1] if found else None


def _names_model(card: Card) -> bool:
    """Besides the brand, the title has a number, a Latin word or a proper name."""
    title = re.sub(re.escape(card.brand or ""), "", card.title or "", flags=re.IGNORECASE).strip()
    return bool(re.search(r"[\dA-Za-z]|\W[А-ЯЁ][а-яё]", title))


def _plain(words: str) -> str:
    return re.sub(r"[\W_]", "", words.casefold())


async def _card(call: Call, shop: Shop, product: str, argument: str, seconds: float) -> Card:
    async with call.child().deadline(seconds, shop.title) as inner:
        return await read_card(inner, shop, product, argument)


async def _by_article(call: Call, article: str, shops: Sequence[Shop], argument: str) -> tuple[Card | None, Notice]:
    """One number is another product on each shop, so it counts only if every other shop says that it has none."""
    seconds = min(TIME_FOR_AN_ARTICLE, settings_of(call.runtime).source_timeout)
    cards: dict[str, Card] = {}
    silent: dict[str, RynokError] = {}

    async def ask(shop: Shop) -> None:
        try:
            if (card := await _card(call, shop, article, argument, seconds)).id == article:
                cards[shop.title] = card
        except RynokError as error:
            if error.code not in ("not_found", "bad_request"):
                silent[shop.title] = error

    await asyncio.gather(*map(ask, shops))
    if len(silent) == len(shops):
        raise silent[shops[0].title]
    if silent or len(cards) > 1:
        raise bad_request(argument, _which_shop(cards, sorted(silent)))
    for title, card in cards.items():
        read = notice("article.read", "{article} was read as an article on {shop}.", article=article, shop=title)
        return card, read
    return None, notice("article.unknown", "No shop has article {article}, so it was searched for.", article=article)


def _which_shop(cards: dict[str, Card], silent: list[str]) -> Notice:
    problem = notice("article.ambiguous", "One number is another product on each shop, so give the product's link.")
    found = (
        notice("article.found", "On {shop} it is «{title}»: {link}", shop=shop, title=card.title, link=card.url)
        for shop, card in sorted(cards.items())
    )
    unheard = notice("article.silent", "It could not be looked up on {shops}.", shops=silent) if silent else None
    return problem.then(unheard, *found)
