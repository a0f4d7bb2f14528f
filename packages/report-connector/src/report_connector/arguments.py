"""The tools' arguments and their limits. Most carry no description, since the tool list has a byte budget."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from mcp_core import notice
from mcp_core.arguments import HIGHEST_PRICE, LONGEST_LINK, LONGEST_QUERY, Words
from mcp_core.cities import city_name
from mcp_core.inputs import LENIENT

MOST_PRODUCTS, MOST_KEYWORDS, MOST_CITIES, MOST_PRICES = 50, 100, 15, 2000
DEEPEST = 6000


def _iso_day(text: str) -> str:
    try:
        return date.fromisoformat("-".join(reversed(text.split(".")))).isoformat()  # also 31.12.2026
    except ValueError:
        raise ValueError(notice("report.bad_day", "It must be a date, such as 2026-12-31.")) from None


Text = Annotated[str, Field(max_length=LONGEST_LINK), Words]
Keyword = Annotated[str, Field(max_length=LONGEST_QUERY), Words]
Name = Annotated[str, Field(max_length=60), Words]
CityName = Annotated[str, Field(max_length=80), Words, AfterValidator(city_name)]
Day = Annotated[str, AfterValidator(_iso_day)] | None
Depth = Annotated[int, Field(ge=1, le=DEEPEST)]
ListFile = Annotated[str | None, Field(description="Or a local list", max_length=1000)]
ShopName = Annotated[str | None, Field(description="For bare ids: wb, ozon", max_length=60)]


class Priced(BaseModel):
    model_config = LENIENT | {"defer_build": True}

    product: Text
    recommended: Annotated[float | None, Field(gt=0, le=HIGHEST_PRICE)] = None


OrJustProduct = BeforeValidator(lambda item: {"product": item} if isinstance(item, str | int) else item)


@dataclass(frozen=True)
class Output:
    csv: bool = False
    save_as: Name | None = None
