"""The arguments that every marketplace shares, so that they read and validate alike."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from mcp_core.cities import city_name
from mcp_core.errors import bad_request
from mcp_core.notices import notice
from mcp_core.parsing import text

LONGEST_QUERY = 300
LONGEST_LINK = 4000
MOST_PHOTOS = 5
HIGHEST_PRICE = 99_999_999  # also the open end of a range, for sites that want both ends


def require_ordered_range(price_min: float | None, price_max: float | None) -> None:
    if price_min and price_max and price_min > price_max:
        raise bad_request("price_min", notice("range_reversed", "It is above price_max."))


def comma_list(value: Any, separator: str = ",") -> Any:
    """Reads "a, b" as two items, whether it is the whole value or one item of a list. `separator` is a pattern."""
    if isinstance(value, list):
        return [part for item in value for part in (comma_list(item, separator) if isinstance(item, str) else [item])]
    return list(filter(None, map(str.strip, re.split(separator, value)))) if isinstance(value, str) else value


def phrase_list(value: Any) -> Any:
    """`comma_list` for a shopper's words, where "128,256" is two items, but "1,5 л" and "15,6" are one each."""
    return comma_list(value, r"[;\n]|(?<!\d),|,(?!\d)|(?<=\d\d),(?=\d\d)")


def _words(value: str) -> str:
    cleaned = text(value)
    if not cleaned or not any(char.isalnum() for char in cleaned):
        raise ValueError(notice("no_words", "It must contain a letter or a digit."))
    return cleaned


def _cursor(value: str) -> str | None:
    return None if value == "0" else value  # a model's guess at the first page


Words = AfterValidator(_words)
Query = Annotated[str, Field(description="What to look for, as typed into the site", max_length=LONGEST_QUERY), Words]
Product = Annotated[str, Field(description="The product's id or link", max_length=LONGEST_LINK), Words]
Limit = Annotated[int, Field(description="Most rows to return", ge=1, le=100)]
Cursor = Annotated[str | None, Field(description="The last next_cursor", max_length=2000), AfterValidator(_cursor)]
Photos = Annotated[int | None, Field(ge=0, le=MOST_PHOTOS)]
Stars = Annotated[
    list[Annotated[int, Field(ge=1, le=5)]] | None,
    BeforeValidator(comma_list),
    AfterValidator(lambda stars: sorted(set(stars or ())) or None),
]
PriceMin = Annotated[float | None, Field(description="Lowest price", ge=0, le=HIGHEST_PRICE)]
PriceMax = Annotated[float | None, Field(description="Highest price", ge=1, le=HIGHEST_PRICE)]
Sort = Literal["popular", "price_asc", "price_desc", "rating", "newest"]
City = Annotated[
    str | None,
    Field(description="Buyer's city: Екатеринбург, спб, Moscow", max_length=80),
    Words,
    AfterValidator(city_name),
]
