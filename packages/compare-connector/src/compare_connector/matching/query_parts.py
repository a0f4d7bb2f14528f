"""The parts of a typed query that do not name the product: the question around it, a budget, an amount."""

import re

from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.model import Quantity
from compare_connector.matching.parsing.product import pack_quantity
from compare_connector.matching.parsing.tokens import tokenise

_ASKING = r"""(?ix) (?<![\w-]) (?:
    (?:где|хочу|надо|нужно|можно) (?=\s+(?:можно|купить|заказать|найти|взять|(?:по)?дешевле|выгодн|сам|лучше))
    | сколько\s+сто[ия]т | сам(?:ый|ая|ое|ые)\s+(?:деш[её]в|выгодн|низк)\w+ | (?:по\s+)?(?:низк|лучш|выгодн)\w+\s+цен\w
    | (?:по)?дешевле(?:\s+всего)? | выгодн(?:ее|о) | купить | заказать | най(?:ти|ди) | недорого | д[её]шево | цен[аы]
) (?![\w-])"""
_SUM = r"(\d{1,3}(?:\ \d{3})+|\d{1,9}(?:[.,]\d{1,2})?) \s* (тыс(?:яч[иа]?)?\b\.?|т\.?\ ?р\b\.?|[кk]\b|млн\b)?"
_ROUBLES = r"\s* (₽|руб(?:л[а-я]+)?\b\.?|р\b\.?|rub\b)?"
_CEILING = r"(?:до|не\ дороже|дешевле|в\ пределах|бюджет(?:ом)?(?:\ до)?)"
_BUDGET = rf"""(?ix) (?<![\w-]) (?:(?:по\ )?цен[аеой]+\ )? (?=от\ |{_CEILING}\ )
    (?:от\ {_SUM}{_ROUBLES})? \s* (?:{_CEILING}\ {_SUM}{_ROUBLES})? (?![\w%]|[.,/-]\d)"""
_LEAST_BARE_SUM = 300  # "до 100" with no word for money is more often a load, an age or a range
_AMOUNT = r"(?i)(?<![\w.,/-])\d+(?:[.,]\d+)? ?(?:кг|гр?|грамм\w*|мл|л|литр\w*|шт|штук\w?|kg|ml)\b\.?(?!/)"


def split_query(text: str) -> tuple[str, float | None, float | None]:
    """The product's words, then the least and the greatest price that the text allows."""
    words, low, high = " ".join(text.split()), None, None
    for found in re.finditer(_BUDGET, words):
        if budget := _budget(found, words[found.end() :]):
            words, (low, high) = f"{words[: found.start()]} {words[found.end() :]}", budget
            break
    words = " ".join(re.sub(_ASKING, " ", words).split())
    if words == " ".join(text.split()):
        return words, None, None
    return words.strip(" ,?!:") or text, low, high


def without_amount(query: str) -> tuple[str, Quantity | None]:
    """«сахар 2 кг» is «сахар» and 2000 g. A query with several amounts asks for one certain pack, and stays whole."""
    rest, amounts = re.subn(_AMOUNT, " ", query)
    quantity = pack_quantity(query)
    if amounts != 1 or quantity is None or pack_quantity(rest) or not rest.strip(" ,"):
        return query, None
    return " ".join(rest.split()).strip(" ,"), quantity


def _budget(found: re.Match[str], rest: str) -> tuple[float | None, float | None] | None:
    low_sum, low_scale, low_money, high_sum, high_scale, high_money = found.groups()
    high = _roubles(high_sum, high_scale)
    low = _roubles(low_sum, low_scale)
    if low and high and not low_scale and high_scale and (scaled := _roubles(low_sum, high_scale) or 0) <= high:
        low = scaled  # "от 5 до 10 тыс"
    largest = high or low
    if not largest or (low and high and low > high):
        return None
    if low_money or high_money:
        return low, high
    is_colour_temperature = high_scale in ("к", "k", "К", "K") and largest >= 1_000_000  # "до 4000К"
    return None if largest < _LEAST_BARE_SUM or is_colour_temperature or _opens_with_unit(rest) else (low, high)


def _opens_with_unit(rest: str) -> bool:
    """Any word may be a unit, unless it is an adjective or a listed one: "до 500 Мбит", but "до 500 игровая"."""
    token = tokenise(rest[:60])[0]
    if token.gap.strip():
        return token.gap.strip()[0] in '°"'
    return token.text in vocabulary().units or (token.role == "word" and not token.word.is_adjective)


def _roubles(digits: str | None, scale: str | None) -> float | None:
    if not digits:
        return None
    factor = 1 if not scale else 1_000_000 if scale.lower() == "млн" else 1000
    return float(digits.replace(" ", "").replace(",", ".")) * factor
