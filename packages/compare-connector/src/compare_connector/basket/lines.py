"""One line of a shopping list: whether it names a product, and which of its numbers is the quantity."""

import re

from pydantic import ValidationError

from compare_connector.basket.model import MOST_OF_ONE, Line

NAME = r"(?:наименование|название)(?: товара)?|товары?|продукты?|запрос|что купить"
NAME += r"|query|(?:product|item)s?(?: name)?|name|title"
LINK = r"ссылк[аи](?: на товар)?|links?|url"
ADDRESS = r"https?://\S+|^[\w.-]+\.[a-z]{2,}/\S+"

SUM = r"всего|итог|подытог|общий итог|сумма|общая (?:сумма|стоимость)|к оплате|(?:grand |sub)?total"
CHARGE = r"доставка|скидка|(?:в т\. ?ч\. |в том числе )?ндс|delivery|shipping|discount"
OF_WHAT = r"к оплате|по \w+|(?:с|без) \w+|на сумму|заказа|позици\w+|наименовани\w+|товар\w*|руб\w*|р|шт"
OF_WHAT += r"|due|to pay|amount|price|cost|items|rub"
# Only "итого" may be followed by anything: Total also makes motor oil.
FOOTER = rf"(?i)итого\b.*|(?:{SUM}|{CHARGE})\b(?:[\W\d]|(?:{OF_WHAT})\b)*+"
TITLE = r"(?:список(?: покупок)?|покупки|товары|продукты|shopping list)\b(?:[\W\d]*|,? (?:на|для|которые|for) .*)"
SECTION = r"(?:бытовая )?химия|бакалея|прочее|разное"
REMARK = rf"(?i)#.*|sep=.?|[^;\t]*:|{TITLE}|(?:{NAME}|{LINK}|{SECTION})\W*"
BULLET = r"^(?:[-–—*•]|\d{1,2}[.)])\s+(?:\[.?\]\s*)?"

PIECES = r"(?:\s*(?:шт|pcs)\.?)?"
# "x6", "4 x 52" and ", 10 шт" are left alone: they name models and pack sizes.
MARKED_QUANTITY = (
    r"(?P<quantity>\d{1,3})\s*[xх×*]\s+(?P<name>\D.*)",
    r"(?P<name>.+?)\s+[-–—]\s+(?P<quantity>\d{1,3})\s*(?:шт|pcs)\.?",
    r"(?P<name>.*\D)\s(?:[xх×*]\s+|[×*])(?P<quantity>\d{1,3})",
    r"(?P<name>.*\d)\s×(?P<quantity>\d{1,3})",
)
BARE_NUMBER = r"(?P<name>.+?)(?:\s+[-–—]|,)\s+(?P<quantity>\d{1,3})"
DOUBTFUL_QUANTITY = r"\s[xх]\d{1,3}$|\d\s[xх×*]\s\d$|(?<=\D),\d{1,3}$"

ENDS_IN_A_MEASURE = r"(?i)\d\s?(?:к?г|гр|м?л|шт|[гт]б|k?g|m?l|pcs|[gt]b)\.?$"
SOLD_BY_NUMBER = r"(?i)\b(?:подгузник|памперс|трусики|смесь|мяч|колготк|перчатк|айфон|плейстейшн)|\bразмер$"
SMALL_COUNT = 9  # from ten on, numbers are sizes, diagonals, memory and eggs in a box
SMALL_COUNT_AFTER_A_MODEL = 3  # from four on, it may be gigabytes
SMALL_COUNT_IN_A_COLUMN = 20

Entry = tuple[int, str, str]  # the number of the line in the file, the name, the quantity


class Unreadable(Exception):
    pass


def names_no_product(first: str, *, alone: bool) -> bool:
    """A comment or a total; or, with nothing beside it, a title or the heading of a section."""
    return first.startswith("#") or bool(re.fullmatch(FOOTER, first) or (alone and re.fullmatch(REMARK, first)))


def unbulleted(name: str) -> str:
    return re.sub(BULLET, "", name)


def typed(number: int, line: str) -> Entry:
    for pattern in MARKED_QUANTITY:
        if found := re.fullmatch(pattern, line):
            return number, found["name"], found["quantity"]
    if found := re.fullmatch(BARE_NUMBER, line):
        if int(found["quantity"]) > _surely_a_count(found["name"]):
            raise _two_readings(number, found["name"], found["quantity"])
        return number, found["name"], found["quantity"]
    if doubt := re.search(DOUBTFUL_QUANTITY, line):
        raise Unreadable(f"in line {number}, «{doubt[0].strip()}» may be a quantity or part of the name")
    return number, line, ""


def after_a_comma(number: int, name: str, quantity: str) -> Entry:
    """A number that ends every row is likelier a count than one that ends a single line."""
    most = _surely_a_count(name)
    if quantity and float(quantity) > max(most, SMALL_COUNT if most < SMALL_COUNT else SMALL_COUNT_IN_A_COLUMN):
        raise _two_readings(number, name, quantity)
    return number, name, quantity


def _surely_a_count(name: str) -> int:
    """The largest bare number that, after this name, cannot be a size or a model."""
    if re.fullmatch(ADDRESS, name):
        return MOST_OF_ONE
    if re.search(ENDS_IN_A_MEASURE, name):
        return SMALL_COUNT
    if name[-1].isdigit():
        return SMALL_COUNT_AFTER_A_MODEL
    return 1 if re.search(r"(?i)[a-z]$", name) or re.search(SOLD_BY_NUMBER, name) else SMALL_COUNT


def _two_readings(number: int, name: str, figure: str) -> Unreadable:
    fix = f"write «{name[-60:]}; {figure}» for that many, or «{name[-60:]} {figure}; 1» for one"
    return Unreadable(f"in line {number}, «{figure}» may be a quantity or part of the name: {fix}")


def line_of(number: int, name: str, quantity: str) -> Line:
    whole = re.fullmatch(rf"(?i)[xх×]?\s*([0-9]{{1,3}})(?:[.,]00?)?{PIECES}", quantity or "1")
    if not whole or not int(whole[1]):
        raise Unreadable(f"in line {number}, the quantity «{quantity[:40]}» is no whole number from 1 to {MOST_OF_ONE}")
    if name.isdigit():
        raise Unreadable(f"line {number} has only a number; give the product's name or its link")
    try:
        return Line(query=name, quantity=int(whole[1]))
    except ValidationError:
        raise Unreadable(f"line {number} names no product") from None
