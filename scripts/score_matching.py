"""Scores the product matcher on a folder with `cases.jsonl`. docs/matching.md explains the figures."""

import argparse
import gc
import json
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from math import isclose
from pathlib import Path
from typing import Any

from compare_connector.matching import Candidate, judge, pack_quantity

Row = dict[str, Any]
TARGETS = {"right cheapest": 0.9, "precision": 0.95, "recall": 0.88, "pack quantities": 0.95}
TIMED_OFFERS = 300


@dataclass(frozen=True)
class Share:
    right: int
    total: int

    @property
    def value(self) -> float:
        return self.right / self.total if self.total else 0

    def __str__(self) -> str:
        return f"{self.right}/{self.total} = {self.value:.3f}"


def candidate(listing: Row) -> Candidate:
    return Candidate(listing["title"], listing.get("brand"), listing["price"], classified=listing["source"] == "avito")


def found_in(case: Row) -> list[Row]:
    judgements = judge(case["query"], [candidate(listing) for listing in case["listings"]])
    return [row for row, judged in zip(case["listings"], judgements, strict=True) if judged.verdict == "match"]


def cheapest(listings: list[Row]) -> Row | None:
    """Of equal prices a wrong listing goes first, so that a tie earns nothing."""
    return min(listings, key=lambda row: (row["price"], row["label"] == "match"), default=None)


def is_right(found: list[Row], true: list[Row]) -> bool:
    named, best = cheapest(found), cheapest(true)
    if named is None or best is None:
        return named is best
    return bool(named["label"] == "match" and named["price"] == best["price"])


def quantity_agrees(listing: Row) -> bool:
    read, labelled = pack_quantity(listing["title"]), listing["quantity"]
    return read is not None and read.unit == labelled["unit"] and isclose(read.amount, labelled["amount"])


def score(cases: Sequence[Row]) -> dict[str, Share]:
    found = [found_in(case) for case in cases]
    true = [[row for row in case["listings"] if row["label"] == "match"] for case in cases]
    agreed = sum(row["label"] == "match" for rows in found for row in rows)
    packs = [row for case in cases for row in case["listings"] if row.get("quantity")]
    return {
        "right cheapest": Share(sum(map(is_right, found, true)), len(cases)),
        "precision": Share(agreed, sum(map(len, found))),
        "recall": Share(agreed, sum(map(len, true))),
        "pack quantities": Share(sum(map(quantity_agrees, packs)), len(packs)),
    }


def report_speed(cases: Sequence[Row]) -> None:
    """Must run first: it times titles, and words, that the process has never read."""
    distinct = list({row["title"]: row for case in cases for row in case["listings"]}.values())
    count = min(TIMED_OFFERS, len(distinct))
    offers = [candidate(distinct[index * len(distinct) // count]) for index in range(count)]
    load = cpu_ms("чайник", [Candidate("Чайник")])
    gc.collect()  # or the collection that loading makes due would be charged to the offers
    first = cpu_ms(cases[0]["query"], offers)
    later = max(cpu_ms(case["query"], offers) for case in cases[1:6] or cases)
    print(f"{count} distinct offers: {first:.0f} ms of CPU; {later:.0f} ms at most with their words seen before")
    print(f"loading the word lists, once a process: {load:.0f} ms")


def cpu_ms(query: str, offers: list[Candidate]) -> float:
    started = time.process_time()
    judge(query, offers)
    return (time.process_time() - started) * 1000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder that holds cases.jsonl")
    parser.add_argument("--check", action="store_true", help="exit with 1 if an accuracy figure is under its target")
    arguments = parser.parse_args()
    try:
        lines = (arguments.folder / "cases.jsonl").read_text(encoding="utf-8-sig").splitlines()
        cases = [json.loads(line) for line in lines if line.strip()]
    except (OSError, ValueError) as error:
        parser.error(f"cannot read the cases: {error}")
    if not cases:
        parser.error("cases.jsonl has no cases")

    report_speed(cases)
    development = [case for number, case in enumerate(cases, 1) if number % 3]
    whole = score(cases)
    for name, shares in (("development", score(development)), ("every third", score(cases[2::3])), ("whole", whole)):
        print(f"{name:12}", ", ".join(f"{figure} {share}" for figure, share in shares.items()))
    missed = [f"{figure} is under {least}" for figure, least in TARGETS.items() if whole[figure].value < least]
    if arguments.check and missed:
        print("; ".join(missed), file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
