"""Reviews. Those of a whole variant line would not say which variant each is about, so we read the product's own."""

from typing import Any

from citilink_connector.graphql import ask, product_from
from citilink_connector.site import SOURCE, product_of
from mcp_core import FIRST_HIT, Fetch, Page, Probe, Review, ReviewOptions, Reviews
from mcp_core.arguments import Product
from mcp_core.parsing import Shape, dig, iso_date, rating, text

PAGE_SIZE = 10
OPINIONS = """query($id: String!) { product(filter: {id: $id}) {
opinions(input: {pagination: {page: %d, perPage: %d}, withGroup: false}) { ... on UGC_OpinionsPageConnection {
payload { summary { rating } totalOpinionsForProduct items { id displayedDate rating pros cons text } } } } } }"""


class Opinion(Shape):
    id: str
    rating: Any
    text: Any = None
    pros: Any = None
    cons: Any = None
    displayed_date: Any = None


class Opinions(Shape):
    items: list[Opinion] | None
    total_opinions_for_product: int
    summary: Any = None


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, ("payload.totalOpinionsForProduct", "payload.items")))
async def reviews(fetch: Fetch, product: Product, options: ReviewOptions) -> Reviews:
    """Buyers' reviews of one Citilink product, in the site's order. The card's rating is the whole line's."""
    number, _ = product_of(product)

    async def read(page: int) -> Page[Review]:
        answer = await ask(fetch, OPINIONS % (page, PAGE_SIZE), {"id": number})
        found = Opinions.read(dig(product_from(answer, number), "opinions.payload"))
        total, rows = found.total_opinions_for_product, [_review(row) for row in found.items or []]
        following = page + 1 if rows and page * PAGE_SIZE < total else None
        return Page(rows, following, total, extra={"rating": rating(dig(found.summary, "rating"))})

    return await options.reviews(fetch, read, first=1)


def _review(row: Opinion) -> Review:
    return Review(
        id=row.id,
        rating=rating(row.rating),
        text=text(row.text),
        pros=text(row.pros),
        cons=text(row.cons),
        date=iso_date(row.displayed_date),
        this_variant=True,
    )
