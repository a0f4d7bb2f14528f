"""The few specs in which the leaders differ, under one name whichever shop's card they come from."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from compare_connector.matching.language.morphology import analyse
from compare_connector.matching.language.text import normalise
from compare_connector.matching.parsing.product import parse

MOST_SPECS = 4
LONGEST = 45  # characters of a name or a value
UNIT = r"\s*(?:,\s*(?!от$|до$)([^,()\s][^,()]{0,7})|\(([^()]{1,8})\))$"  # "Мощность, Вт" and "Мощность (Вт)"
# Every two models differ in these, and nobody chooses by them.
IGNORED = r"""(?x) (?<!без\ )упаков | артикул | \bкод\b | штрих | партномер | бренд | ^модель | ^серия | линейка
    | назван | цвет | оттенок | стран | производител | комплект | гарант | срок | сертифик
    | деклара | ндс | вэд | регистрац"""
OUTER = r"^(вес|масса|высота|ширина|глубина|длина|толщина|габарит|размер)"  # these come last
FILLER = r"""(?x) \b(тип | вид | система | наличие | поддержка | функция | товара | предмета | устройства | изделия
    | для | без\ упаковки | от\ аккумулятора | от\ батареи | автономной | максимальн\w+
    | макс | общ\w+)\b"""
SYNONYMS = {
    "сила": "мощность",
    "емкость": "объем",
    "вместимость": "объем",
    "контейнер": "пылесборник",
    "пыль": "пылесборник",
    "батарея": "аккумулятор",
    "количество": "число",
    "масса": "вес",
    "дисплей": "экран",
    "соединение": "подключение",
    "продолжительность": "время",
    "озу": "оперативный память",
    "автономность": "время работа",
}
YES = ("да", "есть", "имеется")


class Spec(NamedTuple):
    name: str
    value: str


def telling_specs(cards: Sequence[Iterable[tuple[str, str]]]) -> tuple[list[str], list[dict[str, str]]]:
    """The names, and each model's values. Those that most models state come first, and figures before words."""
    topics: defaultdict[frozenset[str], dict[int, Spec]] = defaultdict(dict)
    for model, specs in enumerate(cards):
        for spec in (_with_unit(name, value) for name, value in specs):
            name = normalise(spec.name)
            if spec.value and max(map(len, spec)) <= LONGEST and not re.search(IGNORED, name):
                topics[_topic(name)].setdefault(model, spec)
    telling = [each for topic, each in topics.items() if topic and len({_meaning(s.value) for s in each.values()}) > 1]
    columns = {_name(column): column for column in sorted(telling, key=_interest)[:MOST_SPECS]}
    rows = [{name: each[model].value for name, each in columns.items() if model in each} for model in range(len(cards))]
    return list(columns), rows


def _with_unit(name: str, value: str) -> Spec:
    """Some shops put the unit in the name, and others in the value."""
    if found := re.search(UNIT, name):
        unit = found[1] or found[2]
        return Spec(name[: found.start()], f"{value} {unit}" if value[-1:].isdecimal() else value)
    return Spec(name, value)


def _topic(name: str) -> frozenset[str]:
    lemmas = [normalise(analyse(word).lemma) for word in re.findall(r"\w+", re.sub(FILLER, " ", name))]
    topic = frozenset(" ".join(SYNONYMS.get(lemma, lemma) for lemma in lemmas).split())
    return topic - {"объем"} if "память" in topic else topic


def _meaning(value: str) -> Hashable:
    """ "0,4 л" is "400 мл", and "есть" is "да"."""
    plain, read = re.sub(r"\s|\.$", "", normalise(value)), parse(value)
    if len(read.measures) == 1 and len(read.tokens) == 2:
        return read.measures[0].dimension, read.measures[0].value
    return True if plain in YES else plain


def _name(column: dict[int, Spec]) -> str:
    return min((spec.name for spec in column.values()), key=len)


def _interest(column: dict[int, Spec]) -> tuple[bool, int, bool]:
    is_outer = re.search(OUTER, normalise(_name(column))) is not None
    return is_outer, -len(column), not any(re.search(r"\d", spec.value) for spec in column.values())
