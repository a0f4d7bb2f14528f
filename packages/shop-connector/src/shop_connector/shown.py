"""What a visitor sees of a page. It never supplies a price: it confirms the markup, or contradicts it."""

import re
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from mcp_core.models import Money
from shop_connector import amounts
from shop_connector.visible import visible_lines

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

Label = Literal["in_stock", "sold_out", "to_order"]

# In characters: how far from the heading the product's own price and labels are looked for.
BEFORE_HEADING, WITHOUT_PRICE, TO_PRICE, AFTER_PRICE = 100, 1200, 3000, 600
OTHER_GOODS = re.compile(
    r"(?im)^(?:похожие|аналог|сопутствующие|рекоменду|с этим товаром|вам (?:также |может |могут )*(?:понрав|подой)"
    r"|вы (?:недавно )?смотрели|другие (?:товары|модели)|смотрите также|related|similar|you may also).{0,40}$"
)
LABELS = re.compile(
    r"(?im)^(?:(?:товара?|сейчас|временно|пока|наличие:?|статус:?|к сожалению,?) )*(?:"
    r"(?P<sold_out>нет (?:в наличии|на складе|в продаже)|не в наличии|распродан[оа]?|закончил(?:ся|ась|ось)"
    r"|(?:временно|товар) отсутствует|снят[оа]? с (?:производства|продажи)|out of stock|sold out)"
    r"|(?P<to_order>под заказ|предзаказ|ожидается(?: поступление)?)"
    r"|(?P<in_stock>(?:есть )?в наличии(?::? (?:много|мало|[1-9]\d* шт\.?))?|in stock))[.!]?$"
)
NOTIFY_ME = re.compile(r"(?im)^(?:сообщить|уведомить|узнать) о (?:поступлении|наличии)")
BUY = re.compile(r"(?im)^(?:купить|(?:добавить |положить )?в корзину|заказать)")
ON_REQUEST = re.compile(r"(?im)^(?:цена:?\s)?по запросу|^(?:узнать|уточнить|запросить) цену|^цену уточняйте")
SORTING = re.compile(r"(?im)^(?:сортиров(?:ка|ать)(?: по)?|сначала деш[её]вые|фильтры|найдено \d+ товар\w*)(?::.*)?$")


class Shown(NamedTuple):
    """Each text has a line for each piece of the page. Struck prices and other goods are left out."""

    whole: str
    own: str  # from the heading to a little after the first price
    above: str  # just before the heading, where a sticker may be

    @classmethod
    def of(cls, page: "LexborHTMLParser", name: str | None) -> Self:
        heading = page.css_first("h1")
        lines = list(visible_lines(page, heading))
        top = next((at for at, line in enumerate(lines) if (line is None if heading else line == name)), len(lines))
        above, below = ("\n".join(filter(None, part)) for part in (lines[:top], lines[top:]))
        own = OTHER_GOODS.split(below[:TO_PRICE], maxsplit=1)[0]
        if price := next(amounts.prices(own), None):  # before a price, such a heading may be a tab's name
            below = OTHER_GOODS.split(below, maxsplit=1)[0]
        own = own[: price.end() + AFTER_PRICE if price else WITHOUT_PRICE]
        return cls(f"{above}\n{below}", own, above[-BEFORE_HEADING:] * bool(below))

    @property
    def labels(self) -> list[Label]:
        """What it says about the stock, the nearest to the heading first."""
        found = list(LABELS.finditer(self.own)) or list(LABELS.finditer(self.above))
        if not found and NOTIFY_ME.search(self.own) and not BUY.search(self.own):
            return ["to_order"]
        return ["sold_out" if each["sold_out"] else "to_order" if each["to_order"] else "in_stock" for each in found]

    @property
    def prices(self) -> list[float]:
        """In whole units."""
        return list(map(amounts.value, (*amounts.prices(self.own), *amounts.UNSIGNED_PRICE.finditer(self.own))))

    @property
    def is_on_request(self) -> bool:
        return bool(ON_REQUEST.search(self.own))

    @property
    def sorts_goods(self) -> bool:
        return bool(SORTING.search(self.own))

    def mentions(self, amount: Money) -> list[amounts.Mention]:
        """Those by the heading, if there are any."""
        return amounts.mentions(amount, self.own) or amounts.mentions(amount, self.whole)

    def currencies_of(self, amount: Money) -> set[str]:
        return amounts.currencies_of(amount, self.whole)
