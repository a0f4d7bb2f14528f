"""The places whose ids are known. Cian has no look-up by name that we know of."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from mcp_core import bad_request, notice
from mcp_core.cities import city_name, same_city
from mcp_core.parsing import rows, text

IDS = {
    "Москва": 1,
    "Санкт-Петербург": 2,
    "Московская область": 4593,
    "Ленинградская область": 4588,
    "Владивосток": 4701,
    "Волгоград": 4704,
    "Воронеж": 4713,
    "Екатеринбург": 4743,
    "Казань": 4777,
    "Калининград": 4778,
    "Краснодар": 4820,
    "Красноярск": 4827,
    "Нижний Новгород": 4885,
    "Новосибирск": 4897,
    "Омск": 4914,
    "Пермь": 4927,
    "Ростов-на-Дону": 4959,
    "Самара": 4966,
    "Сочи": 4998,
    "Тюмень": 5024,
    "Уфа": 176245,
    "Челябинск": 5048,
}
OBLASTS = {
    "Московская область": r"(?:московская|мос\.?) ?обл(?:асть|\.)?|подмосковье|мо|moscow (?:oblast|region)",
    "Ленинградская область": r"(?:ленинградская|лен\.?) ?обл(?:асть|\.)?|ло|leningrad (?:oblast|region)",
}


class Place(NamedTuple):
    name: str
    id: int

    def holds(self, ad: dict[str, Any]) -> bool:
        """By name, since a wrong id would agree with itself."""
        return any(same_city(name.removesuffix(" г."), self.name) for name in locations(ad))


def find_place(city: str | None) -> Place:
    choice = notice("cian.next.places", "Choose among {places}.", places=IDS)
    if not city:
        raise bad_request("city", notice("cian.no_city", "Name the city to search in."), choice)
    name = next((name for name, spelling in OBLASTS.items() if re.fullmatch(spelling, city, re.IGNORECASE)), None)
    name = name or city_name(city)
    if name not in IDS:
        unknown = notice(
            "cian.unknown_city",
            "Rynok cannot search Cian in {city}, because it does not know the site's id for that place. "
            "It can still read an ad from anywhere by its link.",
            city=city,
        )
        raise bad_request("city", unknown, choice)
    return Place(name, IDS[name])


def locations(ad: dict[str, Any]) -> list[str]:
    """The province and the settlements in an ad's address, largest first."""
    parts = (part for part in rows(ad, "geo.address") if part.get("type") == "location")
    return [name for part in parts if (name := text(part.get("fullName")))]


def usual_location(ads: Sequence[dict[str, Any]]) -> str | None:
    counts = Counter(", ".join(names) for ad in ads if (names := locations(ad)))
    return counts.most_common(1)[0][0] if counts else None
