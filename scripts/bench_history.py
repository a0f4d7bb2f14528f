"""Times a history look-up on a hundred thousand rows and on a million. Fails if the second takes over twice as long.

uv run python scripts/bench_history.py
"""

import json
import random
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from compare_connector.history import store

SIZES = (100_000, 1_000_000)
CHANGES = 20  # rows for each product
LOOK_UPS = 2000
BATCH = 5000
LIMIT = 2


def fill(path: Path, products: int) -> None:
    """Through the real writer, a week at a time, so that one product's rows are not written together."""
    with closing(store.open_for_writing(path)) as database:
        for week in range(CHANGES):
            at = int(time.time()) - (CHANGES - week) * 7 * store.DAY
            for first in range(0, products, BATCH):
                rows = [sighting(number, 1000 + week, at) for number in range(first, min(first + BATCH, products))]
                store.record(database, json.dumps(rows).encode())
        assert database.execute("SELECT count(*) FROM prices").fetchone()[0] == products * CHANGES


def sighting(number: int, price: int, at: int) -> store.Sighting:
    title, url = f"Смартфон с большим экраном, модель {number}", f"https://shop.example/catalog/{number}/detail"
    return store.Sighting("wb", str(number), "RUB", title, url, store.ORDINARY, "Москва", "listing", price, at)


def look_up(path: Path, number: int) -> float:
    """As a tool does it: open, read one product, close."""
    started = time.perf_counter()
    with store.reading(path) as database:
        rows = store.stretches(database, "wb", str(number), time.time() - 180 * store.DAY)
    assert len(rows) == CHANGES
    return time.perf_counter() - started


def main() -> int:
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        paths = {size: Path(folder, f"{size}.db") for size in SIZES}
        for size, path in paths.items():
            fill(path, size // CHANGES)
        rounds = [[look_up(paths[size], chance.randrange(size // CHANGES)) for size in SIZES] for _ in range(LOOK_UPS)]
        small, large = medians = [median(times) for times in zip(*rounds, strict=True)]
        for size, seconds in zip(SIZES, medians, strict=True):
            print(f"{size:>9,} rows, {paths[size].stat().st_size / 2**20:4.0f} MiB: {seconds * 1000:.2f} ms a look-up")
    print(f"ratio {large / small:.2f} (limit {LIMIT})")
    return int(large > LIMIT * small)


if __name__ == "__main__":
    sys.exit(main())
