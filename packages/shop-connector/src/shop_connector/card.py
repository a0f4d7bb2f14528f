"""shop_card."""

import re
from typing import Annotated

from pydantic import Field

from mcp_core import Call, Card, Notice, Response, RynokError, Sign, Source, bad_request, notice
from mcp_core.arguments import LONGEST_LINK, Words
from mcp_core.links import site_of
from mcp_core.transport.refusals import REFUSING_STATUSES, server_trouble
from shop_connector.addresses import cleaned, is_above, is_elsewhere, pasted
from shop_connector.offer import card_of, is_category
from shop_connector.owners import belongs_to
from shop_connector.page import Page, read_page
from shop_connector.price import has_range
from shop_connector.source import SOURCE
from shop_connector.visit import GONE, Visit

Link = Annotated[str, Field(description="A link to a product's page", max_length=LONGEST_LINK), Words]

LONGEST_PARSE = 15
OTHER_FILE = re.compile(r"image/|video/|audio/|application/(?:pdf|zip|vnd)")
DEAD_LINK = notice("shop.dead_link", "The link now leads to a page that is not a product's, so it is probably gone.")
MOVED = notice("shop.moved", "The link now leads to another page. Check that this is the same product.")
BY_NAME = notice("shop.next.by_name", "Look at the page itself, or search for the product by name.")


@SOURCE.operation()
async def card(call: Call, product: Link) -> Card:
    """Price and stock from any other shop's product page, as its markup for search engines states them. Refuses a
    page without it. Mind `currency`; the price is for the city that the shop guessed."""
    asked, visit = pasted(product), Visit(call)
    address, answer = await visit.download(asked)
    if isinstance(answer, Source):
        if address == asked or answer.name not in call.runtime.sources or not (answer.shop and answer.shop.card):
            raise belongs_to(call, answer)
        return await call.invoke(answer.shop.card, product=address)
    page, step = await _read(call, answer), BY_NAME
    if _needs_scripts(answer, page):
        rendered = await visit.render(address, answer)
        if isinstance(rendered, Response):
            address, answer, page = cleaned(rendered.url) or address, rendered, await _read(call, rendered)
        else:
            step = rendered.then(step)
    if refusal := await visit.refused(answer, None if page.product else page.sign):
        raise refusal
    if answer.status >= 300:
        raise server_trouble(site_of(address), answer.status)
    found = _found(page, asked, address, step)
    return found.model_copy(update={"warnings": [MOVED, *found.warnings]}) if is_elsewhere(address, asked) else found


async def _read(call: Call, answer: Response) -> Page:
    from mcp_core.state.workers import WorkerDied, pool

    kind = answer.headers.get("content-type", "").lower()
    if answer.status in GONE:
        raise RynokError(
            "not_found", notice("shop.no_page", "{shop} has no such page.", shop=site_of(answer.url)), next_step=BY_NAME
        )
    if OTHER_FILE.match(kind):
        raise bad_request("product", notice("shop.file", "The link leads to a file, not to a product's page."))
    try:
        workers = call.runtime.service(pool)
        return await workers.run(read_page, answer.body, kind, seconds=LONGEST_PARSE, imports=[read_page.__module__])
    except (TimeoutError, WorkerDied):
        problem = notice("shop.tangled", "The page is too tangled to read.")
        raise RynokError("parser_drift", problem, next_step=BY_NAME) from None


def _needs_scripts(answer: Response, page: Page) -> bool:
    """A refusal may be a check that a browser passes by itself. A captcha is not tried."""
    has_offer = page.product and (page.product.prices or page.product.in_stock is False)
    is_empty = answer.status < 300 and not has_offer and not (page.lists_goods and not page.product)
    return page.has_scripts and page.sign is not Sign.CAPTCHA and (is_empty or answer.status in REFUSING_STATUSES)


def _found(page: Page, asked: str, address: str, step: Notice) -> Card:
    product, shop = page.product, site_of(address)
    went_up, went_aside = is_above(address, asked), is_elsewhere(address, asked)
    if product and not is_category(product, page.shown):
        # Where a dead link is sent, it takes less to be a category.
        may_be_category = not product.sku and (went_up or (went_aside and has_range(product)))
        if not may_be_category:
            return card_of(page, product, address)
    if went_up or (went_aside and page.lists_goods):
        raise RynokError("not_found", DEAD_LINK, next_step=BY_NAME)
    if page.lists_goods:
        raise bad_request("product", notice("shop.category", "This page lists goods. Give the link to one of them."))
    if page.has_heading:
        problem = notice(
            "shop.no_markup",
            "{shop} does not describe a product in this page's markup, and Rynok does not guess prices from text.",
            shop=shop,
        )
        raise bad_request("product", problem, step)
    raise RynokError(
        "parser_drift",
        notice("shop.no_product", "{shop} sent a page with no product on it.", shop=shop),
        next_step=step,
    )
