"""One product, from its rendered page. The markup also holds buyers' names, so only named fields are taken."""

from mcp_core import FIRST_HIT, Card, Fetch, Probe, Render, Response, drift, notice
from mcp_core.arguments import City, Product
from mcp_core.markup import MarkedProduct, marked_products, page_category
from mcp_core.models import Identity, Money
from mcp_core.parsing import money, text_at
from mvideo_connector.site import SOURCE, place, product_id, product_url, seller_note

PRICE_WAIT = 8
# The site's names are the wrong way round.
PRICE, OLD_PRICE = "mvid-price-info-block .prices-base", "mvid-price-info-block .prices-discount"
NOT_THE_CARD = notice("mvideo.not_the_card", "The page does not describe the product that was asked for.")


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, (".prices-base",)))
async def card(fetch: Fetch, product: Product, city: City = None) -> Card:
    """One M.Video product: price, stock and rating, but no specs. Bonuses are not money off."""
    number = product_id(product)
    url, (region, cookies) = product_url(number), place(city)
    missing = notice("mvideo.no_product", "M.Video has no product {id}.", id=number)
    until = Render(lambda page: _is_ready(page, number), PRICE_WAIT)
    page = await fetch.render(url, until=until, cookies=cookies, missing=missing)
    if (marked := _marked(page, number)) is None:
        raise drift(NOT_THE_CARD, ["@graph[].sku"])
    shown, stated = _amount(page, PRICE), min(marked.prices.get("RUB", ()), default=None)
    differs = notice("mvideo.two_prices", "The page also states a price of {price} ₽, so check it there.", price=stated)
    return Card(
        source="mvideo",
        id=number,
        title=marked.name,
        url=url,
        brand=marked.brand,
        price=shown or stated,
        old_price=_amount(page, OLD_PRICE),
        in_stock=marked.in_stock,
        rating=marked.rating,
        review_count=marked.review_count,
        note=seller_note(marked.name),
        image=marked.image,
        identity=Identity(category=page_category(page.html)),
        region=region,
        warnings=[differs] if shown and stated and shown != stated else [],
    )


def _marked(page: Response, number: str) -> MarkedProduct | None:
    return next((product for product in marked_products(page.html) if product.sku == number), None)


def _is_ready(page: Response, number: str) -> bool:
    marked = _marked(page, number)
    return marked is not None and (marked.in_stock is False or _amount(page, PRICE) is not None)


def _amount(page: Response, selector: str) -> Money | None:
    return money(text_at(page.html, selector))
