"""Detsky Mir prices and stocks by province, which it names by its ISO 3166-2 code."""

DEFAULT_CITY = "Москва"  # its code covers the oblast too

# A province's main city comes first.
_PROVINCES = """
MOW Москва; SPE Санкт-Петербург; NVS Новосибирск; SVE Екатеринбург; TA Казань, Набережные Челны; NIZ Нижний Новгород;
KDA Краснодар, Сочи; KHA Хабаровск; CHE Челябинск; SAM Самара, Тольятти; ROS Ростов-на-Дону; BA Уфа; KYA Красноярск;
VOR Воронеж; OMS Омск; PRI Владивосток; PER Пермь; VGG Волгоград; SAR Саратов; TYU Тюмень; ALT Барнаул; UD Ижевск;
DA Махачкала; ULY Ульяновск; IRK Иркутск; YAR Ярославль; STA Ставрополь; TOM Томск; KEM Кемерово, Новокузнецк;
ORE Оренбург; RYA Рязань; CU Чебоксары; PNZ Пенза; LIP Липецк; KGD Калининград; AST Астрахань; TUL Тула; KIR Киров;
KRS Курск; TVE Тверь; KHM Сургут; IVA Иваново; SA Якутск; VLA Владимир; BEL Белгород;
SMO Смоленск; VLG Вологда; ARK Архангельск; MUR Мурманск
"""
CODES = {
    city: f"RU-{code}"
    for code, cities in (province.split(maxsplit=1) for province in _PROVINCES.strip().split(";"))
    for city in cities.split(", ")
}


def region_of(city: str | None) -> str:
    """The answer to a wrong code is unknown, so a city that is not here gets Moscow and a warning."""
    return city if city in CODES else DEFAULT_CITY


def city_in(code: object, asked: str) -> str | None:
    """A name for the province that the site says it used."""
    return asked if CODES[asked] == code else next((city for city in CODES if CODES[city] == code), None)
