"""A tool's arguments as a plan: shops are found, repeats merged and limits checked, before any request."""

from collections.abc import Iterable, Sequence

from mcp_core import Call, Shop, bad_request, notice
from mcp_core.errors import BadArgument
from mcp_core.parsing import money
from report_connector.arguments import MOST_KEYWORDS, MOST_PRICES, MOST_PRODUCTS
from report_connector.lists import Listed
from report_connector.reports.assortment.plan import AssortmentPlan
from report_connector.reports.niche.plan import NichePlan
from report_connector.reports.positions.plan import PositionsPlan
from report_connector.reports.prices.plan import Item, PricesPlan
from report_connector.reports.reviews.plan import ReviewsPlan

MOST_SEARCH_ROWS = 300_000


def positions(
    call: Call,
    products: Sequence[Listed],
    keywords: list[str],
    cities: list[str] | None,
    depth: int,
    source: str | None,
) -> PositionsPlan:
    keywords = _distinct(keywords)
    _require_some("keywords", len(keywords), MOST_KEYWORDS)
    _require_some("products", len({(entry.product, entry.shop) for entry in products}), MOST_PRODUCTS)
    by_shop: dict[str, list[str]] = {}
    for entry in products:
        shop, product = _located(call, entry.product, entry.shop or source, "products")
        if not shop.search or not (shop.card or shop.cards):
            raise shop.lacks("products")
        by_shop[shop.name] = _distinct([*by_shop.get(shop.name, ()), product])
    places: list[str | None] = [*_distinct(cities or ())] or [call.city]
    plan = PositionsPlan(products=by_shop, keywords=keywords, cities=places, depth=depth)
    if (rows := len(plan.keywords) * len(places) * depth) > MOST_SEARCH_ROWS:
        problem = notice(
            "positions.too_much",
            "Keywords times cities times depth come to {rows} rows, and a report reads up to {most}.",
            rows=rows,
            most=MOST_SEARCH_ROWS,
        )
        raise bad_request("depth", problem)
    return plan


def assortment(call: Call, seller: str, source: str | None, city: str | None) -> AssortmentPlan:
    shop, seller = _located(call, seller, source, "seller")
    return AssortmentPlan(shop=shop.name, seller=seller, city=city)


def prices(call: Call, entries: Sequence[Listed], source: str | None, city: str | None) -> PricesPlan:
    _require_some("products", len({(entry.product, entry.shop) for entry in entries}), MOST_PRICES)
    items: dict[tuple[str, str], Item] = {}
    for entry in entries:
        shop, product = _located(call, entry.product, entry.shop or source, "products")
        if not (shop.card or shop.cards):
            raise shop.lacks("products")
        earlier = items.get((shop.name, product))
        stated = {money(entry.recommended), earlier.recommended if earlier else None} - {None}
        if len(stated) > 1:
            twice = notice("prices.twice", "It is listed twice, with different recommended prices.")
            raise bad_request("products", twice.about(product[:80]))
        items[shop.name, product] = Item(shop=shop.name, product=product, recommended=next(iter(stated), None))
    return PricesPlan(items=list(items.values()), city=city)


def reviews(
    call: Call, product: str, stars: list[int] | None, since: str | None, until: str | None, source: str | None
) -> ReviewsPlan:
    if since and until and since > until:
        raise bad_request("since", notice("reviews.dates_reversed", "The period begins after it ends."))
    shop, product = _located(call, product, source, "product")
    period = {"since": since, "until": until}
    return ReviewsPlan(shop=shop.name, product=product, stars=sorted(set(stars)) if stars else None, **period)


def niche(
    call: Call, query: str | None, category: str | None, source: str | None, city: str | None, depth: int
) -> NichePlan:
    shops = call.runtime.shops
    if bool(query) == bool(category):
        raise bad_request("query", notice("niche.what", "Give either words to search for or a category."))
    if query and shops.link_in(query, "query"):
        query, category = None, query
    if category:
        shop, category = _located(call, category, source, "category")
    else:
        shop = shops.named(source) if source else _best_for_sellers(shops.values())
    return NichePlan(shop=shop.name, query=query, category=category, city=city, depth=depth)


def _require_some(argument: str, count: int, most: int) -> None:
    if not count:
        raise bad_request(argument, notice("report.no_list", "Give at least one, or a file that lists them."))
    if count > most:
        problem = notice(
            "report.too_many", "There are {count}, and a report takes up to {most}.", count=count, most=most
        )
        raise bad_request(argument, problem)


def _located(call: Call, typed: str, source: str | None, argument: str) -> tuple[Shop, str]:
    """Its shop, and its link or id. The same number is another thing in each shop, so an id must name one."""
    shops = call.runtime.shops
    try:
        return shops.link_in(typed, argument) or (shops.of_product(typed, source), typed)
    except BadArgument as error:
        raise bad_request(argument, error.problem.about(typed[:80])) from None


def _best_for_sellers(shops: Iterable[Shop]) -> Shop:
    able = [shop for shop in shops if shop.search]
    if not able:
        raise bad_request("source", notice("niche.no_shops", "No shop that can be searched is installed."))
    return max(able, key=lambda shop: (bool(shop.assortment), bool(shop.category)))


def _distinct(texts: Iterable[str]) -> list[str]:
    firsts: dict[str, str] = {}
    for text in texts:
        firsts.setdefault(text.casefold(), text)
    return list(firsts.values())
