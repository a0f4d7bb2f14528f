"""A whole niche of invented thermal mugs for the sellers' reports, and what those reports study by default."""

from random import Random

from mcp_core.demo.goods import CHEAP_SELLER, MUGS, SOUND_SELLER, USUAL_SELLER, Good, Seller

OWN_SELLER = Seller(900000000504, "Тёплый дом", 4.8)
OWN_ARTICLES = (900000000201, 900000000204, 900000000205)  # on Wildberries; the first has colours and other sellers

NICHE = MUGS.example
KEYWORDS = (NICHE, "термокружка автомобильная", "термокружка с трубочкой")
SELLER_LINK = f"https://www.wildberries.ru/seller/{OWN_SELLER.id}"
BRAND_LINK = "https://www.wildberries.ru/brands/teplon"
OZON_SELLER_LINK = f"https://www.ozon.ru/seller/{OWN_SELLER.id}/"
PRODUCT_LINKS = tuple(f"https://www.wildberries.ru/catalog/{article}/detail.aspx" for article in OWN_ARTICLES)

MAKERS = (  # a brand, who sells it, its usual price, and its share of the shelf
    ("Teplon", OWN_SELLER, 1300, 5),
    ("Teplon", CHEAP_SELLER, 1100, 1),
    ("Nordkup", SOUND_SELLER, 2600, 3),
    ("Taigo", USUAL_SELLER, 1600, 4),
    ("Taigo", Seller(900000000505, "Всё в поход", 4.6), 1700, 2),
    ("Glotok", Seller(900000000506, "Глоток", 4.5), 800, 3),
    ("", CHEAP_SELLER, 450, 2),
)
KINDS = ("автомобильная", "с трубочкой", "с ручкой", "с ситечком", "стальная", "с датчиком температуры")
COLOURS = ("черный", "белый", "зеленый", "синий", "бежевый")


def mugs(first_id: int, count: int) -> list[Good]:
    """The same on every run. As in a real niche, the first rows have most of the reviews."""
    dice, goods = Random(first_id), []
    for place in range(count):
        [(brand, seller, usual, _)] = dice.choices(MAKERS, [share for *_, share in MAKERS])
        volume, colour = dice.choice((300, 350, 450, 500, 600)), dice.choice(COLOURS)
        title = f"Термокружка {dice.choice(KINDS)} {volume} мл, {colour}"
        price = int(round(usual * dice.uniform(0.7, 1.1) * (0.6 + volume / 1000), -1))
        reviews = int(dice.uniform(0, 24_000) / (place + 3) ** 1.3)
        rating = round(min(5, seller.rating + dice.uniform(-0.3, 0.1)), 1) if reviews else 0
        figures = price, rating, reviews, price * 95 // 100
        goods.append(
            Good(first_id + place, brand, title, *figures, colour=colour, seller=seller, days=dice.randint(1, 6))
        )
    return goods
