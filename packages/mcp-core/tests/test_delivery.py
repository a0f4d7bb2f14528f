from datetime import UTC, date, datetime, timedelta

import pytest

from mcp_core.delivery import days_promised, days_until
from mcp_core.free_text.dates import MONTHS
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


def test_days_are_counted_by_moscows_calendar():
    today = datetime.now(MOSCOW).replace(hour=1)
    in_london = (today + timedelta(2)).astimezone(UTC)  # where it is still the evening before
    assert [days_until(day) for day in (f"{today:%F}", in_london.isoformat(), in_london.timestamp())] == [0, 2, 2]
    assert {days_until(day) for day in (f"{today - timedelta(1):%F}", "9999-12-31T23:00Z", "завтра", None, True)} == {
        None
    }
