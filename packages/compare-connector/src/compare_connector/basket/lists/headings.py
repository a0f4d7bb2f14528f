"""What the heading of a column says that it holds."""

import re
from enum import Enum
from typing import NamedTuple

from mcp_core.lists.marks import label

PACKS = r"шт|штук[аи]?|уп|упак\w*|пач\w*|бут\w*|бан\w*|кор\w*|рул\w*|пар[аы]?|набор\w*|компл\w*|к-т|ед"
PACKS += r"|pcs?|pieces?|packs?|ea|each"
MEASURE = r"к?г|гр|(?:кило)?грамм\w*|м?л|литр\w*|k?g|m?l"
UNITS = rf"{MEASURE}|[мгт]б|[mgt]b|[мс]?м|[mc]?m|дюйм\w*|inch(?:es)?|ru|eur?|us|uk"
OF_THE_PRODUCT = r"(?: товар(?:а|ов)| name)?"


class Role(Enum):
    """Each value is a pattern for headings. The parts of a name are joined in this order."""

    NAME = (
        r"наименование|название|товары?|продукты?|номенклатура|запрос|что купить|покупка"
        r"|query|products?|items?|goods|name|title"
    )
    BRAND = r"бр[еэ]нд|(?:торговая )?марка|производитель|изготовитель|фирма|brand|make|manufacturer"
    MODEL = r"модель|серия|модификация|версия|вариант|model|series|version|variant"
    RAM = r"озу|оперативная память|объем оперативной памяти|оперативка|ram"
    MEMORY = r"(?:встроенная )?память|объем (?:встроенной )?памяти|накопитель|пзу|ssd|rom|memory|storage(?: size)?"
    EXTENT = r"объем|емкость|вес|масса|фасовка|диагональ|volume|capacity|weight|screen size"
    SIZE = r"(?:российский )?размер(?: обуви| одежды)?|р-р|(?:shoe )?size"
    COLOUR = r"цвет(?: корпуса)?|расцветка|оттенок|colou?r"
    LINK = r"ссылк[аи](?: на товар)?|links?|url"
    QUANTITY = rf"(?:количество|кол-?во|к-во|кол|сколько|шт|штук|quantity|qty|count)(?: (?:{PACKS}))?"
    UNIT = r"ед(?:\W*изм\w*)?|единиц[аы](?: измерения)?|units?(?: of measure)?|uom"
    BOUGHT = r"куплено|купил[иа]?|готово|bought|purchased|done|[✓✔☑✅]\ufe0f?"
    POSITION = r"№.*|#|n|no|п/п"
    FIGURE = r"id|цена.*|price.*"


NAME_PARTS = (Role.NAME, Role.BRAND, Role.MODEL, Role.RAM, Role.MEMORY, Role.EXTENT, Role.SIZE, Role.COLOUR)
NAMING = (Role.NAME, Role.MODEL, Role.LINK)  # a table needs one of these


class Column(NamedTuple):
    heading: str
    role: Role | None = None
    unit: str = ""


def column_of(cell: str) -> Column:
    """«Память, ГБ» and «Size (EU)» name a unit. «Бренд / модель» counts as its weightiest part."""
    heading = label(cell)
    title, *remark = re.split(r"\s*[,(\[]\s*", heading, maxsplit=1)
    unit = "".join(remark).strip(" .:*)]")
    if not unit and (bare := re.fullmatch(rf"(?i)(.+?) (?:в )?({UNITS})", title)):
        title, unit = bare.groups()
    roles = [_role(title)] if _role(title) else [_role(part) for part in re.split(r"/| и | and ", title)]
    role = next((each for each in (*NAMING, *Role) if each in roles), None) if all(roles) else None
    if role is Role.QUANTITY and unit and not is_word(unit, PACKS):
        return Column(heading)
    return Column(heading, role, unit if is_word(unit, UNITS) else "")


def is_word(cell: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, cell.lower().replace("ё", "е").replace("_", " ").strip(" .:*")))


def _role(title: str) -> Role | None:
    return next((role for role in Role if is_word(title, f"(?:{role.value}){OF_THE_PRODUCT}")), None)
