"""Times the matcher on 300 offers that the process has never read. Run it with another checkout's Python to compare."""

import argparse
import gc
import json
import time
from pathlib import Path

from compare_connector.matching import Candidate, judge

OFFERS = 300


def cpu_ms(query: str, offers: list[Candidate]) -> float:
    started = time.process_time()
    judge(query, offers)
    return (time.process_time() - started) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="a file such as cases.jsonl")
    parser.add_argument("--query", default="iphone 16 128gb")
    arguments = parser.parse_args()
    cases = map(json.loads, arguments.cases.read_text(encoding="utf-8").splitlines())
    rows = list({row["title"]: row for case in cases for row in case["listings"]}.values())
    count = min(OFFERS, len(rows))
    chosen = (rows[index * len(rows) // count] for index in range(count))
    offers = [Candidate(row["title"], row.get("brand"), row["price"]) for row in chosen]
    load = cpu_ms("чайник заварочный", [Candidate("Чайник заварочный")])
    gc.collect()  # or the collection that loading makes due would be charged to the offers
    first = cpu_ms(arguments.query, offers)
    print(f"{count} new offers: {first:.0f} ms of CPU; loading, once a process: {load:.0f} ms")


if __name__ == "__main__":
    main()
