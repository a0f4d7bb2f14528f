"""Lines that are not part of the list itself."""

import re

from mcp_core.lists.damage import LOST_VALUE

SUM = r"всего|итог|подытог|общий итог|сумма|общая (?:сумма|стоимость)|к оплате|(?:grand |sub)?total"
CHARGE = r"доставка|скидка|(?:в т\. ?ч\. |в том числе )?ндс|delivery|shipping|discount"
OF_WHAT = r"к оплате|по \w+|(?:с|без) \w+|на сумму|заказа|позици\w+|наименовани\w+|товар\w*|руб\w*|р|шт"
OF_WHAT += r"|due|to pay|amount|price|cost|items|rub"
# Only "итого" may be followed by anything: Total also makes motor oil.
FOOTER = rf"(?i)итого\b.*|(?:{SUM}|{CHARGE})\b(?:[\W\d]|(?:{OF_WHAT})\b)*+"
TITLE = r"(?:список(?: покупок)?|покупки|товары|продукты|shopping list)\b(?:[\W\d]*|,? (?:на|для|которые|for) .*)"
REMARK = rf"(?i)[\W_]*|```\w*|sep=.?|[^;\t]*:|{TITLE}"


def is_remark(first: str, *, alone: bool) -> bool:
    """A comment or a total; or, with nothing beside it, a title or a rule."""
    is_comment = first.startswith("#") and not re.fullmatch(LOST_VALUE, first)
    return is_comment or bool(re.fullmatch(FOOTER, first) or (alone and re.fullmatch(REMARK, first)))
