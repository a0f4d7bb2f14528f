"""One line of a shopping list: whether it names a product, and the basket's line that it becomes."""

import re

from pydantic import ValidationError

from compare_connector.basket.lists.decoding import SAVE_AGAIN
from compare_connector.basket.lists.headings import Role
from compare_connector.basket.lists.marks import address_in
from compare_connector.basket.lists.quantities import count_of
from compare_connector.basket.lists.rows import Entry, Unreadable, excerpt
from compare_connector.basket.model import Line
from mcp_core.notices import notice

SUM = r"всего|итог|подытог|общий итог|сумма|общая (?:сумма|стоимость)|к оплате|(?:grand |sub)?total"
CHARGE = r"доставка|скидка|(?:в т\. ?ч\. |в том числе )?ндс|delivery|shipping|discount"
OF_WHAT = r"к оплате|по \w+|(?:с|без) \w+|на сумму|заказа|позици\w+|наименовани\w+|товар\w*|руб\w*|р|шт"
OF_WHAT += r"|due|to pay|amount|price|cost|items|rub"
# Only "итого" may be followed by anything: Total also makes motor oil.
FOOTER = rf"(?i)итого\b.*|(?:{SUM}|{CHARGE})\b(?:[\W\d]|(?:{OF_WHAT})\b)*+"
TITLE = r"(?:список(?: покупок)?|покупки|товары|продукты|shopping list)\b(?:[\W\d]*|,? (?:на|для|которые|for) .*)"
SECTION = r"(?:бытовая )?химия|бакалея|прочее|разное"
HEADING = rf"(?:{Role.NAME.value}|{Role.MODEL.value}|{Role.LINK.value}|позици[яи]|{SECTION})(?: товара| name)?"
REMARK = rf"(?i)[\W_]*|```\w*|sep=.?|[^;\t]*:|{TITLE}|{HEADING}\W*"
# A spreadsheet's error, a formula that was never calculated, or «8/12» turned into a date.
LOST_VALUE = r"#(?:N/A|Н/Д|[A-ZА-Я/0]+[!?])|=[\w(].*|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"
# Signs that no product's name has, and that Russian turns into when it is opened in the wrong encoding.
GARBLED = r"[ЂЃЅЈ-ЌЎЏђѓѕј-ќџҐґЄЇ¤¦§¬‚†‡‰‹\u2550-\u256c\u2591-\u2593\ufffd]|[а-я]Ё|[а-яЁ][«®©][а-я]|\?{4}"


def names_no_product(first: str, *, alone: bool) -> bool:
    """A comment or a total; or, with nothing beside it, a title, a rule or the heading of a section."""
    is_comment = first.startswith("#") and not re.fullmatch(LOST_VALUE, first)
    return is_comment or bool(re.fullmatch(FOOTER, first) or (alone and re.fullmatch(REMARK, first)))


def refuse_lost_values(number: int, *cells: str) -> None:
    for cell in cells:
        if re.fullmatch(LOST_VALUE, cell):
            problem = notice(
                "list.lost_value", "Line {line} has «{text}» for a value.", line=number, text=excerpt(cell)
            )
            raise Unreadable(
                problem, notice("list.retype", "Type the value into that cell as text, and save the file.")
            )


def line_of(entry: Entry) -> Line:
    number, name = entry.number, entry.name
    refuse_lost_values(number, name, entry.quantity)
    if re.search(GARBLED, name):
        problem = notice(
            "list.garbled", "Line {line} reads «{text}», so its encoding is in doubt.", line=number, text=excerpt(name)
        )
        raise Unreadable(problem, SAVE_AGAIN)
    if name.isdigit():
        raise Unreadable(notice("list.only_a_number", "Line {line} has a number for a name or a link.", line=number))
    try:
        return Line(query=address_in(number, name) or name, quantity=count_of(entry))
    except ValidationError:
        raise Unreadable(notice("list.no_product", "Line {line} names no product.", line=number)) from None
