"""A seller's reputation and reviews."""

import re
from typing import Annotated, Any, Literal, cast

from pydantic import Field

from avito_connector.card import AvitoCard, Profile
from avito_connector.free_text import masked
from avito_connector.site import AS_JSON, DOMAINS, SITE, SOURCE, Identified, ad_id
from mcp_core import FIRST_HIT, Fetch, Page, Probe, Response, Review, ReviewOptions, drift, notice
from mcp_core.arguments import LONGEST_LINK, Words
from mcp_core.exchange import Render
from mcp_core.free_text.dates import day_of
from mcp_core.links import parse_link
from mcp_core.models import ReviewItems
from mcp_core.notices import Warnings
from mcp_core.parsing import count, dig, joined, rating, rows, text, text_at

PAGE_SIZE = 25
SORTS = {"newest": "date_desc", "oldest": "date_asc", "best": "score_desc", "worst": "score_asc"}
PROFILE_PATH = r"(/brands/[\w-]{1,80}|/user/[\w-]{1,80}/profile)(?:/.*)?"
ROLES = {"Покупатель": "seller", "Продавец": "buyer"}  # the author's role -> our seller's

SellerId = Field(description="One of the seller's ads (id or link), or a link to the profile", max_length=LONGEST_LINK)


class SellerReview(Review):
    item: str | None
    outcome: str | None
    reviewed_as: str | None


class Seller(Profile):
    rating: float | None = None
    review_count: int | None = None
    stars: dict[str, int] | None = None
    items: ReviewItems | None = None
    read: int | None = None
    next_cursor: str | None = None
    warnings: Warnings = Field(default_factory=list)


@SOURCE.operation(probe=Probe({"seller": FIRST_HIT}, ("entries[].value.scoreFloat", "entries[].value.textSections")))
async def seller(
    fetch: Fetch,
    seller: Annotated[str, SellerId, Words],
    options: ReviewOptions,
    sort: Literal["newest", "oldest", "best", "worst"] = "newest",
) -> Seller:
    """An Avito seller's rating, tenure, badges and reviews (`items`), some of which rate them as a buyer: see
    `reviewed_as`. Give one of their ads: a profile link yields only the name and rating."""
    if not seller.isdecimal() and (path := _profile_path(seller)):
        return await _from_profile(fetch, SITE + path)
    ad = cast(AvitoCard, await fetch.call.invoke(SOURCE["avito_card"], product=ad_id(seller, "seller")))
    known = dict(ad.seller_profile) | {"rating": ad.rating, "review_count": ad.review_count}
    key = ad.seller_profile.reviews_key
    if key is None and not ad.review_count:
        return Seller(**known, items=[])
    if not re.fullmatch(r"[0-9a-f]{64}", key or ""):
        return Seller(**known, warnings=[notice("avito.no_reviews", "The ad does not lead to its seller's reviews.")])

    async def read(offset: int) -> Page[Review]:
        params = {"sortRating": SORTS[sort], "photoOnly": False, "offset": offset}
        return _page((await fetch.get(f"{SITE}/web/7/user/{key}/ratings", params, headers=AS_JSON)).json(), offset)

    found = {name: value for name, value in await options.reviews(fetch, read, first=0) if value is not None}
    return Seller(**known | {"review_count": found.pop("total", ad.review_count)} | found)


def _profile_path(link: str) -> str | None:
    found = re.fullmatch(PROFILE_PATH, parse_link(link, DOMAINS, "seller").path.lower(), re.ASCII)
    return found[1] if found else None


async def _from_profile(fetch: Fetch, url: str) -> Seller:
    def score(page: Response) -> str | None:
        return text_at(page.html, '[data-marker="profile/score"]')

    until = Render(lambda page: score(page) is not None)
    page = await fetch.render(url, until=until, missing=notice("avito.no_seller", "Avito has no such seller."))
    if page.html.css_first('[data-marker^="profile"]') is None:
        raise drift(notice("avito.no_profile", "The page is not a seller's profile."), ["[data-marker=profile/score]"])
    return Seller(
        name=page.title.rpartition(" - ")[0] or None,
        url=url,
        rating=rating(score(page)),
        review_count=count(text_at(page.html, '[data-marker="profile/summary"]')),
        warnings=[notice("avito.reviews_by_ad", "Reviews can be reached only through one of the seller's ads.")],
    )


def _page(data: Any, offset: int) -> Page[Review]:
    entries = rows(data, "entries")
    reviews = [_review(entry.get("value")) for entry in entries if entry.get("type") == "rating"]
    if not reviews and not offset:  # only a seller with reviews has a key, and a wrong key gets an empty answer
        raise drift(notice("avito.lost_reviews", "The seller's reviews are missing."), ["entries[].value.textSections"])
    score = next((entry.get("value") for entry in entries if entry.get("type") == "score"), None)
    stars = ((text(row.get("score")), count(row.get("count"))) for row in rows(score, "ratingStat"))
    summary = {
        "rating": rating(dig(score, "scoreFloat")),
        "stars": {star: number for star, number in stars if star and number is not None} or None,
    }
    following = offset + PAGE_SIZE if data.get("nextPage") else None
    return Page(reviews, following, count(dig(score, "reviewCount")), extra=summary)


def _review(review: Any) -> SellerReview:
    return SellerReview(
        id=Identified.read(review).id,
        rating=rating(review.get("score")),
        text=masked(joined(*(section.get("text") for section in rows(review, "textSections")))),
        date=day_of(review.get("rated")),
        answer=masked(text(dig(review, "answer.text"))),
        item=text(review.get("itemTitle")),
        outcome=text(review.get("stageTitle")),
        reviewed_as=ROLES.get(str(review.get("titleCaption"))),
    )
