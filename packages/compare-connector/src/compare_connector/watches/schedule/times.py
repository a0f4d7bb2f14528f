"""Times of day, as people type them."""

import re
from collections.abc import Iterable
from datetime import time

from mcp_core import bad_request, notice

USUAL_TIMES = (time(9, 17), time(15, 17), time(21, 17))  # off the hour, when everyone else's jobs run
MOST_TIMES = 12


def read_times(typed: str, argument: str) -> tuple[time, ...]:
    found = [re.fullmatch(r"([01]?[0-9]|2[0-3])(?:[:.]([0-5][0-9]))?", word) for word in re.findall(r"[^\s,;]+", typed)]
    times = {time(int(match[1]), int(match[2] or 0)) for match in found if match}
    if not found or not all(found):
        raise bad_request(argument, notice("schedule.bad_times", "Write times of day, such as 9:00, 18:30."))
    if len(times) > MOST_TIMES:
        often = notice("schedule.too_often", "Shops refuse frequent visitors, so give {most} at most.", most=MOST_TIMES)
        raise bad_request(argument, often)
    return tuple(sorted(times))


def written(times: Iterable[time]) -> str:
    return ", ".join(f"{each:%H:%M}" for each in times)
