"""How shops word a price, a button and their stock."""

import re

LONGEST_LABEL = 60  # letters
PRICE = re.compile(r"(?i)\d\s?(?:[₽€$₸₴¥]|руб|(?:р|тг|тенге|грн|сум|сом|byn|rub|usd|eur)\b)|[$€£¥₽]\s?\d")
BUY = re.compile(r"(?i)в корзину|^\W*(?:купить|заказать|под заказ)|add to (?:cart|bag|basket)|buy now")
STOCK = re.compile(
    r"(?i)не[т ]\s*в наличии|нет (?:в продаже|на складе)|распродан|товар закончился|снят с про"
    r"|(?:out of|not in) stock|sold out|(?P<in_stock>^\W*(?:есть )?в наличии|^\W*in stock)"
)
