"""City names as people type them."""

import re
from functools import cache

from mcp_core.notices import Notice, notice

# The Russian name, then other spellings. Plain transliterations need no entry.
_CITIES = """
Москва: moscow, мск, msk
Санкт-Петербург: спб, питер, петербург, с-петербург, spb, piter, saint petersburg, st petersburg, petersburg
Новосибирск: нск, новосиб
Екатеринбург: екб, екат, ekb
Казань
Нижний Новгород: нн, нижний, н новгород
Челябинск
Самара
Ростов-на-Дону: ростов, rostov, rostov-on-don, рнд
Уфа
Красноярск
Воронеж
Краснодар
Омск
Владивосток
Хабаровск
Пермь
Волгоград
Саратов
Тюмень
Тольятти: togliatti
Барнаул
Ижевск
Махачкала
Ульяновск
Иркутск
Ярославль
Севастополь
Ставрополь
Томск
Кемерово
Набережные Челны: челны
Оренбург
Новокузнецк
Рязань
Чебоксары
Пенза
Липецк
Калининград
Астрахань
Тула
Киров
Сочи
Курск
Тверь
Сургут
Брянск
Иваново
Якутск
Владимир
Белгород
Калуга
Смоленск
Вологда
Архангельск
Мурманск
"""
_LATIN = "a b v g d e zh z i i k l m n o p r s t u f h ts ch sh sch _ i _ e u a".replace("_", "").split(" ")
_TO_LATIN = str.maketrans(dict(zip("абвгдежзийклмнопрстуфхцчшщъыьэюя", _LATIN, strict=True)) | {"ё": "e"})
_PREFIX = r"(?i)^(?:г\.\s*|(?:г|город)\s+)"


def city_name(typed: str) -> str:
    """The usual Russian name of a city that we know; any other name as it was typed."""
    bare = re.sub(_PREFIX, "", typed.strip())
    return _names().get(_sound(bare), bare)


def same_city(one: str, other: str) -> bool:
    """Sites add the province after a comma or in brackets, which does not make it another city."""
    first, second = (city_name(re.split(r"[,(]", name)[0]) for name in (one, other))
    return _sound(first) == _sound(second)


def other_region(used: str | None, asked: str | None) -> Notice | None:
    """The warning for prices that are not those of the city asked for."""
    if not asked or same_city(used or "", asked):
        return None
    if not used:
        return notice("region_unknown", "The site named no region; prices and stock in {city} may differ.", city=asked)
    return notice(
        "other_region", "The site used {region}; prices and stock in {city} may differ.", region=used, city=asked
    )


@cache
def _names() -> dict[str, str]:
    rows = (re.split("[:,]", line) for line in _CITIES.strip().splitlines())
    return {_sound(spelling): row[0] for row in rows for spelling in row}


def _sound(name: str) -> str:
    """A key on which a Russian name and its rival transliterations agree."""
    latin = re.sub(r"[\W_]", "", name.lower().translate(_TO_LATIN)).replace("kh", "h")
    return re.sub(r"[iyj]+", "i", re.sub(r"[iyj]+(?=[aeu])", "", latin))
