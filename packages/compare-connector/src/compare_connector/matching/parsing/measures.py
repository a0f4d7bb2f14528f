"""Numbers that measure something: memory, weight, volume, count, size, power."""

from dataclasses import dataclass
from functools import lru_cache

from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.model import named
from compare_connector.matching.parsing.tokens import Token
from mcp_core.notices import Notice, notice

RAM_SIZES = frozenset({1, 2, 3, 4, 6, 8, 12, 16, 18, 24, 32, 36, 48, 64})
STORAGE_SIZES = frozenset({16, 32, 64, 128, 256, 512, 1024, 2048})
LEAST_STORAGE = 64  # gigabytes; a smaller figure may be RAM
COUNTS = ("pcs", "packs", "portions")
UP_TO = "kg at most"
_LARGER = {"GB": "TB", "g": "kg", "ml": "l", "mm": "m"}
_TIMES = ("x", "х")
_SIZE_WORDS = ("размер", "размера", "разм", "р", "size", "рр")
_PER = {"м": "m²", "m": "m²", "кв": "m²", "л": "l", "мин": "min", "ч": "h", "час": "h", "сут": "day"}
_FLOOR_WORDS = ("от", "свыше", "более")


@dataclass(slots=True)
class Measure:
    """`value` is in the dimension's base unit and `written` is the number as it stood.

    `multiplied` means that "x" or "по" ties it to another number. `start` and `end` bound its tokens,
    which are later folded into one `token`.
    """

    dimension: str
    value: float
    written: float
    start: int
    end: int
    multiplied: bool = False
    token: Token | None = None


@lru_cache(maxsize=1024)
def describe(dimension: str, value: float) -> Notice:
    if dimension in _LARGER and value >= 1000:
        dimension, value = _LARGER[dimension], value / 1000
    if dimension == "size":
        return notice("match.size", "size {value:g}", value=value)
    if dimension == "%":
        return notice("match.per_cent", "{value:g}%", value=value)
    counted_in, _, per = dimension.partition("/")
    unit = named("pcs" if counted_in in COUNTS else counted_in)
    if per:
        unit = notice("match.rate", "{unit}/{per}", unit=unit, per=named(per))
    return notice("match.amount", "{value:g} {unit}", value=value, unit=unit)


def unit_names() -> set[str]:
    """All that `describe` may name."""
    listed = {dimension for dimension, _ in vocabulary().units.values()} - set(COUNTS)
    return {*listed, *_LARGER.values(), *_PER.values(), "pcs", "to one", "limit", UP_TO}


def take_measures(tokens: list[Token]) -> list[Measure]:
    """Finds the measures and marks their tokens, so that the numbers left over are model numbers."""
    measures: list[Measure] = []
    numbers = [index for index, token in enumerate(tokens) if token.role == "number" and _is_amount(token.text)]
    for index in numbers:
        if tokens[index].role == "number" and (
            measure := _dilution(tokens, index) or _with_unit(tokens, index) or _size(tokens, index)
        ):
            _take(tokens, measure, measures)
    for index in numbers:
        if tokens[index].role == "number" and (measure := _memory(tokens, index) or _multiplier(tokens, index)):
            _take(tokens, measure, measures)
    for index in numbers:
        _drop_times_sign(tokens, index)
    return sorted(measures, key=lambda measure: measure.start)


def _is_amount(text: str) -> bool:
    return len(text) < 9 and text.count(".") < 2 and text[0].isdecimal()


def _take(tokens: list[Token], measure: Measure, measures: list[Measure]) -> None:
    for token in tokens[measure.start : measure.end]:
        token.role = "measure"
    if measure.dimension == "GB" and measure.value % 1024 == 0:
        measure.value = measure.value // 1024 * 1000
    if measure.dimension != "limit" and measure.value:
        measures.append(measure)


def _with_unit(tokens: list[Token], index: int) -> Measure | None:
    before, number, unit = tokens[index - 1], tokens[index], tokens[index + 1]
    written = float(number.text)
    if unit.gap.startswith('"') and 1 < written < 120 and "." not in before.text and not _in_code(before, number):
        return Measure("in", written, written, index, index + 1)
    if unit.gap.lstrip().startswith("%"):
        return Measure("%", written, written, index, index + 1)
    if unit.text == "plus" and tokens[index + 2].text in ("кг", "kg"):
        return Measure("limit", written, written, index, index + 3)
    found = vocabulary().units.get(unit.text)
    if not found or unit.gap not in ("", " ") or _is_not_unit(tokens, index):
        return None
    dimension, factor = found
    if unit.text == "g" and written in STORAGE_SIZES and before.role != "word" and number.gap in ("/", "+"):
        dimension = "GB"  # "8+256G"
    if dimension == "g" and factor == 1 and 1990 <= written <= 2040 and written != 2000:
        return None  # a year: "2023 г."
    after = tokens[index + 2]
    if after.gap.strip() == "/" and after.text in _PER and dimension in ("g", "ml", "rev"):  # "450 г/м2" is no weight
        power = tokens[index + 3].text in ("2", "3") and not tokens[index + 3].gap
        return Measure(f"{dimension}/{_PER[after.text]}", written * factor, written, index, index + 3 + power)
    if special := _bound(tokens, index, dimension, factor) or _memory_kit(tokens, index, dimension, factor):
        return special
    if dimension in COUNTS and number.gap.strip() == "+" and before.role == "number" and before.text.isdecimal():
        total = float(before.text[:8]) + written  # "24+4 шт"
        if before.gap and written < total / 2 + 1:
            return Measure(dimension, total, total, index - 1, index + 2, tokens[index - 2].text in (*_TIMES, "по"))
    multiplied = before.text in (*_TIMES, "по") or after.text in _TIMES or "*" in number.gap + after.gap
    return Measure(dimension, round(written * factor, 3), written, index, index + 2, multiplied)


def _dilution(tokens: list[Token], index: int) -> Measure | None:
    """A concentrate's "1:10" or a model's scale. "1:1" is left alone, since it marks a copy."""
    one, parts = tokens[index], tokens[index + 1]
    if one.text != "1" or parts.gap != ":" or parts.text in ("", "1") or not _is_amount(parts.text):
        return None
    return Measure("to one", float(parts.text), float(parts.text), index, index + 2)


def _bound(tokens: list[Token], index: int, dimension: str, factor: float) -> Measure | None:
    """A limit is not an amount: a baby's "9-14 кг", a dog's "от 10 кг", a card slot's "до 256 ГБ"."""
    before, number = tokens[index - 1], tokens[index]
    written, is_kilograms = float(number.text), (dimension, factor) == ("g", 1000)
    if is_kilograms and number.gap.strip() == "-" and before.role == "number" and _rises(before.text, written):
        return Measure(UP_TO, written, written, index - 1, index + 2)
    if is_kilograms and before.text == "до":
        return Measure(UP_TO, written, written, index, index + 2)
    if (is_kilograms and (before.text in _FLOOR_WORDS or written > 200)) or (dimension, before.text) == ("GB", "до"):
        return Measure("limit", written, written, index, index + 2)
    return None


def _memory_kit(tokens: list[Token], index: int, dimension: str, factor: float) -> Measure | None:
    """Modules sold as "2x8 ГБ" hold 16; the "2X" of "Ventus 2X 12 ГБ" counts fans."""
    if dimension != "GB" or index < 2 or tokens[index - 1].text not in _TIMES:
        return None
    modules = tokens[index - 2]
    if modules.text not in ("2", "4") or not modules.gap or tokens[index - 1].gap != tokens[index].gap:
        return None
    total = float(modules.text) * float(tokens[index].text) * factor
    return Measure("GB", total, total, index - 2, index + 2)


def _rises(lower: str, upper: float) -> bool:
    return _is_amount(lower) and float(lower) < upper


def _is_not_unit(tokens: list[Token], index: int) -> bool:
    """A unit's letters are often something else: "DT-830В", "K9GB2050", "5W-40", "5G", "2 в 1", "размер 4 L"."""
    before, number, unit, after = tokens[index - 1], tokens[index], tokens[index + 1], tokens[index + 2]
    if len(unit.text) > 1:
        return _in_code(before, number) and after.role == "number" and not after.gap
    if _in_code(before, number) or before.text in _SIZE_WORDS or (after.role == "number" and after.attached):
        return True
    if unit.text == "g":
        is_chip = any(token.sense.kind == "processor" for token in tokens[max(0, index - 4) : index])  # "5600G"
        return is_chip or number.text in ("2", "3", "4", "5")
    if unit.text == "w":
        return number.text in ("0", "5", "10") and after.text in ("20", "30", "40")
    return unit.text == "в" and bool(unit.gap) and after.gap == " " and (after.text == "1" or after.text > "а")


def _in_code(before: Token, number: Token) -> bool:
    return number.attached and before.role not in ("number", "measure") and before.text not in (*_TIMES, "по")


def _size(tokens: list[Token], index: int) -> Measure | None:
    number, value = tokens[index], float(tokens[index].text)
    if number.role != "number" or value > 200:
        return None
    before, after = tokens[index - 1], tokens[index + 1]
    if before.text in _SIZE_WORDS and before.role != "measure" and "," not in number.gap and number.gap:
        return Measure("size", value, value, index - 1, index + 1)
    if after.text in _SIZE_WORDS and after.gap in (" ", "-") and not _opens_size(tokens, index + 2):
        return Measure("size", value, value, index, index + 2)
    return None


def _opens_size(tokens: list[Token], index: int) -> bool:
    """In "Air Max 90 размер 42" the size is the second number; in "4 размер 9-14 кг" it is the first."""
    token = tokens[index]
    if token.role != "number" or "," in token.gap or "(" in token.gap:
        return False
    after = tokens[index + 1]
    return after.gap != "-" and after.text not in vocabulary().units and after.text != "plus"


def _memory(tokens: list[Token], index: int) -> Measure | None:
    """Memory with no unit: "8/256", the 8 of "8/256 ГБ", and "Note 12 8 256" but not "iPhone 8 256"."""
    number, value = tokens[index], float(tokens[index].text)
    before, after = tokens[index - 1], tokens[index + 1]
    if not number.gap and before.role != "measure":
        return None
    follows_model = before.role != "line" and any(token.role == "number" for token in tokens[max(0, index - 4) : index])
    if (value in RAM_SIZES or value in STORAGE_SIZES) and _is_storage(tokens, index + 1, value):
        if after.gap in ("/", "+", "\\") or (follows_model and after.gap in (" ", " / ", " + ")):
            return Measure("GB", value, value, index, index + 1)
    elif value in STORAGE_SIZES and after.gap:
        paired = before.role == "measure" and number.gap.strip() in ("/", "+", "\\")
        if paired or (value >= 64 and _follows_name(tokens, index) and number.gap != "-"):
            return Measure("GB", value, value, index, index + 1)
    return None


def _follows_name(tokens: list[Token], index: int) -> bool:
    return any(
        token.role in ("number", "tier") or token.text in ("gb", "гб") for token in tokens[max(0, index - 4) : index]
    )


def _is_storage(tokens: list[Token], index: int, ram: float) -> bool:
    text = tokens[index].text
    if not text or not _is_amount(text):
        return False
    dimension, factor = vocabulary().units.get(tokens[index + 1].text, ("", 1))
    if dimension == "GB":
        return float(text) * factor > max(ram, 15)
    return not dimension and float(text) in STORAGE_SIZES and float(text) >= 4 * ram


def _multiplier(tokens: list[Token], index: int) -> Measure | None:
    """A count with no unit: "2x1,5 л", "400 г х 3", "набор из 3"."""
    number, before, after = tokens[index], tokens[index - 1], tokens[index + 1]
    if not number.text.isdecimal() or int(number.text) > 200:
        return None
    value, start, end = float(number.text), index, index + 1
    if before.text in _TIMES and _is_pack_unit(tokens[index - 2]):
        start -= 1
    elif after.text in (*_TIMES, "по") and _is_pack_size(tokens, index + 2) and number.gap:
        end += 1
    elif not (
        ("*" in number.gap and _is_pack_unit(before))
        or ("*" in after.gap and _is_pack_size(tokens, index + 1))
        or (before.text == "из" and tokens[index - 2].text in ("набор", "комплект", "упаковка"))
    ):
        return None
    return Measure("packs", value, value, start, end, multiplied=True)


def _is_pack_size(tokens: list[Token], index: int) -> bool:
    return tokens[index].role == "measure" and _is_pack_unit(tokens[index + 1])


def _is_pack_unit(token: Token) -> bool:
    return token.role == "measure" and vocabulary().units.get(token.text, ("",))[0] in ("g", "ml", "pcs", "portions")


def _drop_times_sign(tokens: list[Token], index: int) -> None:
    """The "x" of "160x200" and of "400 г х 2 шт" is no part of a model's name."""
    sign, number, before = tokens[index - 1], tokens[index], tokens[index - 2]
    if sign.text not in _TIMES or sign.role == "measure":
        return
    if before.role == "measure" or (before.role == "number" and len(number.text) > 1 and sign.gap == number.gap):
        sign.role, sign.gap, number.gap = "times", " ", " "
