"""Sums of money in a page's text, and what the words around one make of it."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from mcp_core.models import Money, PriceCondition

NEAR, BESIDE = 25, 60  # characters: to the words about a price, and to another price of the same product
SIGNS = {"BYN": r"бел\. ?руб|BYN|Br\b", "RUB": r"₽|руб|р\.|р\b|RUB", "KZT": r"₸|тг\b|тенге|KZT"}
SIGNS |= {"USD": r"\$|USD", "EUR": "€|EUR", "UAH": "₴|грн"}
SIGN = "|".join(f"(?P<{code}>{pattern})" for code, pattern in SIGNS.items())
SIGN_FIRST = r"[$€] ?[1-9][\d,]{0,12}"  # its sign is not that of a number which ends the line above
PRICE = re.compile(rf"(?i)(?<![\d.,])[1-9][\d ]{{0,12}}(?:[.,]\d\d?)?(?!\n{SIGN_FIRST})\s?(?:{SIGN})|{SIGN_FIRST}")
NOT_THE_PRICE = re.compile(
    r"(?im)(?:\b(?:от|до|по)|[+−–-]|^[^\d\n]*(?:достав|самовывоз|курьер|скидк|выгод|эконом|бонус|к[еэ]шб[еэ]к|рассроч)"
    r"(?:[^\d\n]*|.*[:—–]))\s?\Z"
)
PER_MONTH = re.compile(r"(?i)\S{0,4}\s?(?:(?:/|в)\s?мес|[×x]\s?\d|бонус(?:ами|ов|а)\b(?!:))")
NOT_PAID = re.compile(r"(?i)(?:плат[её]ж\w* по|(?:стар|первоначальн)ая цена(?: составляла)?|было|вместо):?\s?\Z")
FROM = re.compile(r"(?i)\bот\s?\Z")
PER_UNIT = re.compile(r"(?i)\S{0,4}\s?(?:/|за )\s?(?:1 ?)?(?:м[2²3³]?|кв\.? ?м|пог\.? ?м|кг|л|100 ?г)(?!\w)")
CONDITIONS: dict[PriceCondition, str] = {
    "club": r"клуб(?:н(?:ая|ой|ую)|а)?\b",
    "card": r"(?:по|с|для) (?:\w+ )?карт",
    "promo_code": "промокод",
    "online_payment": "при (?:онлайн|оплате)",
    "order_size": "оптов",
}
UNSIGNED_PRICE = re.compile(
    rf"(?im)^[1-9]\d{{0,2}}(?: \d{{3}})+$(?!\n(?:{SIGN}))"
)  # its sign is drawn by a style sheet


class Mention(NamedTuple):
    """One place where a text gives an amount as a price."""

    text: str
    start: int
    end: int  # after its sign, if it has one

    @property
    def before(self) -> str:
        return self.text[max(self.start - BESIDE, 0) : self.start]

    @property
    def is_lowest(self) -> bool:
        return bool(FROM.search(self.before))

    @property
    def is_per_unit(self) -> bool:
        return bool(PER_UNIT.match(self.text, self.end))

    @property
    def is_before_tax(self) -> bool:
        return "без ндс" in self.text[self.end : self.end + NEAR].lower()

    @property
    def condition(self) -> PriceCondition | None:
        """One that is named near it. It may be said of a neighbouring price."""
        near = self.text[max(self.start - NEAR, 0) : self.end + NEAR].lower()
        return next((name for name, words in CONDITIONS.items() if re.search(words, near)), None)

    @property
    def neighbours(self) -> list[float]:
        """The prices beside it, its own among them."""
        found = prices(self.text, max(self.start - BESIDE, 0), self.end + BESIDE)
        return [value(each) for each in found if _is_paid(Mention(self.text, *each.span()))]


def prices(shown: str, start: int = 0, end: int | None = None) -> Iterator[re.Match[str]]:
    """The amounts that are no fee, bonus or instalment."""
    for found in PRICE.finditer(shown, start, end or len(shown)):
        before = shown[max(found.start() - 50, 0) : found.start()]
        if not NOT_THE_PRICE.search(before) and not PER_MONTH.match(shown, found.end()):
            yield found


def value(price: re.Match[str]) -> float:
    return float(re.sub(r"[.,]\d\d?(?!\d)|\D", "", price[0]))


def mentions(amount: Money, shown: str) -> list[Mention]:
    """With a sign, or alone on its line. The 1500 of «1500 Вт», an old price and an instalment confirm nothing."""
    number = rf"{_written(amount)}(?:[.,\n]\d\d?(?!\d))?"
    alone = rf"(?:^|(?<=цена: )|(?<=цена )|(?<=^от )){number}(?:[.,]?[-–—])?$"
    forms = rf"(?im){number}\s?(?:{SIGN})|(?<=[$€])\s?{number}|{alone}"
    return list(filter(_is_paid, (Mention(shown, *found.span()) for found in re.finditer(forms, shown))))


def currencies_of(amount: Money, shown: str) -> set[str]:
    """Those whose signs stand by this amount."""
    number = _written(amount)
    after = re.finditer(rf"(?i){number}(?:[.,\n]\d\d?)?\s?(?:{SIGN})", shown)
    before = re.findall(rf"(?<!\d)(?<!\d\s)([$€])\s?{number}", shown)
    return {str(found.lastgroup) for found in after} | {"USD" if sign == "$" else "EUR" for sign in before}


def _is_paid(mention: Mention) -> bool:
    return not NOT_PAID.search(mention.before) and not PER_MONTH.match(mention.text, mention.end)


def _written(amount: Money) -> str:
    """A pattern for the whole part of an amount, rounded either way, with or without marks between its thousands."""
    forms = (f"{whole:,}".replace(",", r"[\s.,']?") for whole in {math.floor(amount), math.ceil(amount)})
    return rf"(?<!\d)(?<!\d[ .,])(?:{'|'.join(forms)})(?!\d|[ .,]\d{{3}}(?!\d))"
