from datetime import date, datetime, timedelta

import pytest

from mcp_core.delivery import MONTHS, days_promised
from mcp_core.parsing import MOSCOW


@pytest.mark.parametrize(
    ("label", "days"),
    [
        ("Сегодня", 0),
        ("Послезавтра", 2),
        ("Доставим завтра, 31 декабря", 1),
        ("30 декабря", 0),
        ("Доставим 4\xa0января", 5),
        ("до 13 января", 14),
        ("1 марта", 61),
        ("29 декабря", None),
        ("31 февраля", None),
        ("с 4 января", None),
        ("В корзину", None),
        (None, None),
    ],
)
def test_a_delivery_date_in_words(label, days):
    assert days_promised(label, date(2026, 12, 30)) == days


def test_days_count_from_today_in_moscow():
    day = datetime.now(MOSCOW) + timedelta(10)
    assert days_promised(f"{day.day} {MONTHS[day.month - 1]}") == 10
