"""What a visitor sees of a page. It never supplies a price: it confirms the markup, or contradicts it."""

import math
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from mcp_core.models import Money
from mcp_core.parsing import text

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

Label = Literal["in_stock", "sold_out", "to_order"]

# In characters: how far from the heading the product's own price and labels are looked for.
BEFORE_HEADING, WITHOUT_PRICE, TO_PRICE, AFTER_PRICE = 100, 1200, 3000, 600
UNSEEN_TAGS = {"script", "style", "template", "noscript", "noframes", "iframe", "select", "textarea", "svg", "dialog"}
UNSEEN_TAGS |= {"del", "s", "strike"}
UNSEEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through")
HIDING_CLASSES = {"hidden", "hide", "d-none", "is-hidden", "invisible", "modal", "popup"}
SHOWN_WHEN_WIDE = re.compile(r"(?:\bd-(?:sm|md|lg|xl)-|\b(?:sm|md|lg|xl):)(?:block|flex|inline|grid)")
STRUCK_CLASS = re.compile(r"(?<![a-z])old(?![a-z])|oldprice|priceold|crossed|strike|line-through")
OTHER_GOODS_CLASS = re.compile(r"related|similar|recommend|viewed|up-?sell|cross-?sell|analog")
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
SIGNS = {"BYN": r"бел\. ?руб|BYN|Br\b", "RUB": r"₽|руб|р\.|р\b|RUB", "KZT": r"₸|тг\b|тенге|KZT"}
SIGNS |= {"USD": r"\$|USD", "EUR": "€|EUR", "UAH": "₴|грн"}
SIGN = "|".join(f"(?P<{code}>{pattern})" for code, pattern in SIGNS.items())
PRICE = re.compile(rf"(?i)(?<![\d.,])[1-9][\d ]{{0,12}}(?:[.,]\d\d?)?\s?(?:{SIGN})|[$€] ?[1-9]")
NOT_THE_PRICE = re.compile(
    r"(?im)(?:\b(?:от|до|по)|[+−–-]|^[^\d\n]*(?:достав|самовывоз|курьер|скидк|выгод|эконом|бонус|к[еэ]шб[еэ]к|рассроч)"
    r"(?:[^\d\n]*|.*[:—–]))\s?\Z"
)
PER_MONTH = re.compile(r"(?i)\S{0,4}\s?(?:(?:/|в)\s?мес|[×x]\s?\d|бонус)")
CONDITION = re.compile(r"(?i)(?:по|с|для) (?:\w+ )?карт|промокод|при (?:онлайн|оплате)|клубн|оптов|/\s?мес|в месяц")
SORTING = re.compile(r"(?im)^(?:сортиров(?:ка|ать)(?: по)?|сначала деш[её]вые|фильтры|найдено \d+ товар\w*)(?::.*)?$")


class Shown(NamedTuple):
    """Each text has a line for each piece of the page. Struck prices and other goods are left out."""

    whole: str
    own: str  # from the heading to a little after the first price
    above: str  # just before the heading, where a sticker may be

    @classmethod
    def of(cls, page: "LexborHTMLParser", name: str | None) -> Self:
        heading = page.css_first("h1")
        lines = list(_lines(page, heading))
        top = next((at for at, line in enumerate(lines) if (line is None if heading else line == name)), len(lines))
        above, below = ("\n".join(filter(None, part)) for part in (lines[:top], lines[top:]))
        own = OTHER_GOODS.split(below[:TO_PRICE], maxsplit=1)[0]
        price = next(_prices(own), None)
        own = own[: price.end() + AFTER_PRICE if price else WITHOUT_PRICE]
        return cls(f"{above}\n{own if len(own) == len(below) else below}", own, above[-BEFORE_HEADING:] * bool(below))

    @property
    def labels(self) -> list[Label]:
        """What it says about the stock, the nearest to the heading first."""
        found = list(LABELS.finditer(self.own)) or list(LABELS.finditer(self.above))
        return ["sold_out" if each["sold_out"] else "to_order" if each["to_order"] else "in_stock" for each in found]

    @property
    def has_price(self) -> bool:
        return any(_prices(self.own))

    @property
    def sorts_goods(self) -> bool:
        return bool(SORTING.search(self.own))

    def has(self, amount: Money) -> bool:
        return bool(re.search(_written(amount), self.whole))

    def currencies_of(self, amount: Money) -> set[str]:
        """Those whose signs stand by this amount."""
        number = _written(amount)
        after = re.finditer(rf"(?i){number}(?:[.,\n]\d\d?)?\s?(?:{SIGN})", self.whole)
        before = re.findall(rf"(?<!\d)(?<!\d\s)([$€])\s?{number}", self.whole)
        return {str(found.lastgroup) for found in after} | {"USD" if sign == "$" else "EUR" for sign in before}

    def has_condition_by(self, amount: Money) -> bool:
        """Whether a card, a code or an instalment is named beside it. Which price that is said of, no rule can tell."""
        places = list(re.finditer(_written(amount), self.own))
        return bool(places) and all(
            CONDITION.search(self.own[max(at.start() - 25, 0) : at.end() + 25]) for at in places
        )


def _written(amount: Money) -> str:
    """A pattern for the whole part of an amount, rounded either way, with or without marks between its thousands."""
    forms = (f"{whole:,}".replace(",", r"[\s.,']?") for whole in {math.floor(amount), math.ceil(amount)})
    return rf"(?<!\d)(?<!\d[ .,])(?:{'|'.join(forms)})(?!\d|[ .,]\d{{3}}(?!\d))"


def _prices(shown: str) -> Iterator[re.Match[str]]:
    """The amounts that are no fee, bonus or instalment."""
    for found in PRICE.finditer(shown):
        before = shown[max(found.start() - 50, 0) : found.start()]
        if not NOT_THE_PRICE.search(before) and not PER_MONTH.match(shown, found.end()):
            yield found


def _lines(page: "LexborHTMLParser", heading: "LexborNode | None") -> Iterator[str | None]:
    """The visible pieces of text in order, with None where the heading begins."""
    hiding, around_heading, node = HIDING_CLASSES | _hidden_by_styles(page), set(), heading
    while node is not None:  # a page may be hidden whole until it has loaded
        around_heading.add(node.mem_id)
        node = node.parent
    waiting = [page.body] if page.body else []
    while waiting:
        node = waiting.pop()
        if node.is_text_node:
            yield from filter(None, [text(node.text())])
        elif node.mem_id in around_heading or (node.is_element_node and not _is_left_out(node, hiding)):
            if heading and node.mem_id == heading.mem_id:
                yield None
            waiting += reversed(list(node.iter(include_text=True)))


def _is_left_out(node: "LexborNode", hiding: set[str]) -> bool:
    attributes = node.attributes
    classes, style = (attributes.get("class") or "").lower(), (attributes.get("style") or "").lower()
    is_hidden = "hidden" in attributes or (
        not hiding.isdisjoint(classes.split()) and not SHOWN_WHEN_WIDE.search(classes)
    )
    is_aside = STRUCK_CLASS.search(classes) or OTHER_GOODS_CLASS.search(classes)
    return bool(node.tag in UNSEEN_TAGS or is_hidden or is_aside or UNSEEN_STYLE.search(style))


def _hidden_by_styles(page: "LexborHTMLParser") -> set[str]:
    """The classes that the page's own style sheets hide or strike on any screen."""
    sheets = "".join(style.text() for style in page.css("style")).lower()
    rules = (rule.partition("{") for rule in re.sub(r"@media[^{@]*+\{(?:[^{}]*+\{[^{}]*+\})*+", "", sheets).split("}"))
    selectors = (each.strip() for names, _, body in rules if UNSEEN_STYLE.search(body) for each in names.split(","))
    return {selector[1:] for selector in selectors if re.fullmatch(r"\.[\w-]+", selector)}
