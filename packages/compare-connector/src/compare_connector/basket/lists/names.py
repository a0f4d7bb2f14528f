"""A product's name, put together from the columns that describe it."""

import re
from collections.abc import Iterable

from compare_connector.basket.lists.headings import NAME_PARTS, UNITS, Column, Role, is_word

LEFT_OPEN = r"\W*|нет|люб(?:ой|ая|ое|ые)|не ?важно|без разницы|без бренда|не указан[оа]?|н/д|any|n/a|nan|none|null"
WORD = rf"(?i)\d[\d.,/]*\s(?:{UNITS})\b\S*|\S+"  # a number stays with its unit: «16 ГБ» is not in «iPhone 16»
SAME_UNITS = {"gb": "гб", "tb": "тб", "ml": "мл", "kg": "кг"}
COUNTED_PARTS = (Role.RAM, Role.MEMORY, Role.SIZE)  # «256.0» is 256 there, while a model may be «3.0»
SURELY_GIGABYTES = 4  # less may be terabytes
SURELY_MEMORY = 64  # less, in a name, may be a model or a screen


def full_name(cells: Iterable[tuple[Column, str]]) -> str:
    words: list[str] = []
    for column, cell in sorted(cells, key=lambda part: NAME_PARTS.index(part[0].role)):
        if column.role is not Role.NAME and is_word(cell, LEFT_OPEN):
            continue
        new = _not_yet_said(re.findall(WORD, _with_unit(column, cell)), words, column)
        if column.role is Role.BRAND:  # «Смартфон Apple iPhone», so that the model's number follows its name
            at = next((n for n, word in enumerate(words) if re.match("(?i)[a-z]", word)), len(words))
            words[at:at] = new
        else:
            words += new
    return " ".join(words)


def _with_unit(column: Column, cell: str) -> str:
    cell = re.sub(r"^(\d+)[.,]00?$", r"\1", cell) if column.role in COUNTED_PARTS else cell
    if column.unit and re.fullmatch(r"[\d.,/xх×*+ -]+", cell):
        return f"{cell} {column.unit}"
    if column.role in (Role.RAM, Role.MEMORY) and cell.isdecimal() and float(cell) >= SURELY_GIGABYTES:
        return f"{cell} ГБ"
    return cell


def _not_yet_said(new: list[str], words: list[str], column: Column) -> list[str]:
    said = set(map(_key, words))
    if column.role is Role.MEMORY:  # «iPhone 16 256» and «8/256» state it too
        figures = re.findall(r"(?i)\b(\d+)(?:\s?(?:гб|gb))?\b", " ".join(words))
        said |= {f"{figure}гб" for figure in figures if float(figure) >= SURELY_MEMORY}
    if column.role is Role.SIZE and new and not any(is_word(word, "размер|size") for word in words + new):
        return ["размер", *new] if said.isdisjoint(map(_key, new)) else [w for w in new if _key(w) not in said]
    return [word for word in new if _key(word) not in said]


def _key(word: str) -> str:
    """Alike for «256GB» and «256 ГБ», and for «чёрный» and «черные»."""
    plain = re.sub(r"[\s«»\"()]|[,.;:]+$", "", word.lower().replace("ё", "е")).replace(",", ".")
    plain = re.sub(r"(?<=\d)[a-z]+$", lambda unit: SAME_UNITS.get(unit[0], unit[0]), plain)
    return re.sub(r"(?<=\w{3})(?:[ыио]й|[ая]я|[оеыи]е)$", "ый", plain)
