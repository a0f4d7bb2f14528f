"""Invented reviews, whose stars come out near a good's rating and whose complaints repeat as real ones do."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random

from mcp_core.demo.goods import MUGS, VACUUMS, Good, Goods

MOST_WRITTEN, DAYS = 240, 270
GOOD_STARS, BAD_STARS = (5, 5, 5, 5, 5, 5, 5, 5, 5, 4), (1, 1, 2, 2, 3)
REMARKS = ("Доставили вовремя.", "Брали в подарок.", "Пользуемся каждый день.", "Покупали для себя.", "", "")
APOLOGY = "Здравствуйте! Нам очень жаль. Напишите нам в чат, и мы поможем с обменом или возвратом."
USUAL_PHRASES = ("всё как в описании", "хорошо упаковано", "цена приятная"), ("мятая коробка", "долгая доставка")
PHRASES = {  # of praise, and of complaint
    MUGS: (
        ("долго держит тепло", "удобно лежит в руке", "легко мыть", "красивый цвет", "встаёт в подстаканник"),
        ("крышка протекает", "крышка протекает в сумке", "краска облезла", "запах пластика"),
    ),
    VACUUMS: (
        ("хорошо собирает шерсть", "работает тихо", "сам находит базу"),
        ("застревает на ковре", "теряет карту", "быстро садится"),
    ),
}


@dataclass(frozen=True)
class Opinion:
    id: str
    good: Good
    stars: int
    text: str
    time: datetime
    answer: str | None


def opinions(goods: Goods, good: Good) -> list[Opinion]:
    """Of all its colours, newest first."""
    dice, colours, written = Random(good.pool), goods.colours_of(good), min(good.reviews, MOST_WRITTEN)
    praise, complaints = PHRASES.get(goods.shelf_of(good), USUAL_PHRASES)
    best, worst = sum(GOOD_STARS) / len(GOOD_STARS), sum(BAD_STARS) / len(BAD_STARS)
    bad_ones = set(dice.sample(range(written), round(written * max(0, best - good.rating) / (best - worst))))
    now, made = datetime.now(UTC), []
    for number in range(written):
        bad = number in bad_ones
        phrases = dice.sample(complaints if bad else praise, 1 if bad else dice.randint(1, 2))
        text = f"{', '.join(phrases).capitalize()}. {dice.choice(REMARKS)}".strip()
        stars, time = dice.choice(BAD_STARS if bad else GOOD_STARS), now - timedelta(1 + number * DAYS / written)
        made.append(Opinion(f"{good.pool}-{number}", dice.choice(colours), stars, text, time, APOLOGY if bad else None))
    return made
