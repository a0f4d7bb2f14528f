"""Reviews and questions, which belong to a whole group of articles (an `imt`)."""

import re
from contextlib import suppress
from typing import Any, Literal

from pydantic import Field

from mcp_core import (
    FIRST_HIT,
    Fetch,
    Page,
    Probe,
    Result,
    Review,
    ReviewOptions,
    Reviews,
    RynokError,
    not_found,
    notice,
    paginate,
)
from mcp_core.arguments import Cursor, Limit, Product
from mcp_core.notices import Warnings, phrase
from mcp_core.parsing import Shape, count, dig, iso_date, joined, rating, text
from wb_connector.file_hosts import details_of
from wb_connector.products import known_item
from wb_connector.site import SOURCE, product_of, region_of

SPARE_HOSTS = ["https://feedbacks1.wb.ru", "https://feedbacks2.wb.ru"]
QUESTIONS_A_PAGE = 30
GROUP_TTL = 3600


class Group(Shape):
    imt_id: int


class ReviewRow(Shape):
    id: str
    product_valuation: Any
    nm_id: Any = None
    text: Any = None
    pros: Any = None
    cons: Any = None
    created_date: Any = None
    color: Any = None
    size: Any = None
    answer: Any = None


class QuestionRow(Shape):
    id: str
    text: Any
    created_date: Any = None
    answer: Any = None


class ReviewPool(Shape):
    feedbacks: list[ReviewRow] | None
    feedback_count: Any = None
    valuation: Any = None
    valuation_distribution: Any = None


class QuestionPage(Shape):
    questions: list[QuestionRow] | None
    count: int


class PooledReview(Review):
    """One pool serves every article of its group."""

    article: str | None = Field(exclude=True)

    def about(self, asked: int) -> Review:
        return self.model_copy(update={"this_variant": self.article == str(asked)}) if self.article else self


class Question(Result):
    id: str = Field(exclude=True)
    text: str | None
    date: str | None
    answer: str | None


class Questions(Result):
    items: list[Question]
    total: int | None
    next_cursor: str | None
    warnings: Warnings


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, ("feedbackCount", "feedbacks[].productValuation")))
async def reviews(
    fetch: Fetch, product: Product, options: ReviewOptions, sort: Literal["newest", "best", "worst"] = "newest"
) -> Reviews:
    """Reviews of a Wildberries product's whole variant line, which may mix models: see each `variant`. Only the
    1000 or so newest written ones are read; `total` counts bare ratings too."""
    (article, _), group = product_of(product), await _group_of(fetch, product)
    pool = await fetch.remember(("reviews", group), lambda: _read_pool(fetch, group))
    ordered = sorted(
        (review.about(article) for review in pool.rows), key=lambda review: review.date or "", reverse=True
    )
    if sort != "newest":
        ordered.sort(key=lambda review: review.rating or 3, reverse=sort == "best")
    return await options.from_pool(fetch, Page(ordered, total=pool.total, extra=pool.extra))


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, ("count", "questions[].text")))
async def questions(fetch: Fetch, product: Product, limit: Limit = 20, cursor: Cursor = None) -> Questions:
    """Buyers' questions about a Wildberries product's whole variant line, with the seller's answers."""
    group = await _group_of(fetch, product)

    async def read(skip: int) -> Page[Question]:
        params = {"imtId": group, "take": QUESTIONS_A_PAGE, "skip": skip}
        asked = QuestionPage.read((await fetch.get("https://questions.wildberries.ru/api/v1/questions", params)).json())
        rows = [
            Question(
                id=row.id,
                text=text(row.text),
                date=iso_date(row.created_date),
                answer=text(dig(row.answer, "text")),
            )
            for row in asked.questions or []
        ]
        end = skip + QUESTIONS_A_PAGE
        return Page(rows, end if end < asked.count else None, asked.count or (None if skip else 0))

    page = await paginate(fetch, read, first=0, limit=limit, cursor=cursor)
    return Questions(items=[*page.rows], total=page.total, next_cursor=page.next, warnings=[*page.warnings])


async def _group_of(fetch: Fetch, product: str) -> int:
    """From the static file, which needs no browser; else from the live card."""
    article, _ = product_of(product)

    async def read() -> int:
        try:
            return Group.read(await details_of(fetch, article)).imt_id
        except RynokError as error:
            if error.code in ("not_found", "rate_limited"):
                raise
        item = await known_item(fetch, article, region_of(None))
        return Group.read({"imt_id": item.root}).imt_id

    return await fetch.remember(("group", article), read, GROUP_TTL)


async def _read_pool(fetch: Fetch, group: int) -> Page[PooledReview]:
    """A host that does not hold the group answers as if it had no reviews, so "none" needs every host's word."""
    pool, failure = None, None
    for host in [*await _named_hosts(fetch, group), *SPARE_HOSTS]:
        try:
            pool = ReviewPool.read((await fetch.get(f"{host}/feedbacks/v2/{group}")).json())
        except RynokError as error:
            failure = error
            continue
        if pool.feedbacks or pool.feedback_count:
            failure = None
            break
    if failure or pool is None:
        raise failure or not_found(notice("wb.no_review_host", "Wildberries named no host for these reviews."))
    stars = pool.valuation_distribution if isinstance(pool.valuation_distribution, dict) else {}
    extra = {"rating": rating(pool.valuation), "stars": {s: n for s, n in stars.items() if type(n) is int} or None}
    return Page([_review(row) for row in pool.feedbacks or []], total=count(pool.feedback_count), extra=extra)


async def _named_hosts(fetch: Fetch, group: int) -> list[str]:
    with suppress(RynokError, TypeError):
        named = await fetch.get("https://feedback-bt.wildberries.ru/feedback/api/v2/host", {"imt": group})
        return [host for host in named.json() if re.fullmatch(r"https://[\w-]+\.wb\.ru", host)][:1]
    return []


def _review(row: ReviewRow) -> PooledReview:
    article, size = text(row.nm_id), row.size
    return PooledReview(
        id=row.id,
        article=article,
        rating=rating(row.product_valuation),
        text=text(row.text),
        pros=text(row.pros),
        cons=text(row.cons),
        date=iso_date(row.created_date),
        variant=joined(
            article and phrase("article {number}", number=article), row.color, size != "0" and size, by=", "
        ),
        answer=text(dig(row.answer, "text")),
    )
