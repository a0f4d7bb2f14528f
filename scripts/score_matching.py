"""Scores the product matcher on the labelled cases and pairs in a folder. docs/matching.md explains the figures."""

import argparse
import gzip
import hashlib
import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf, isclose
from pathlib import Path
from typing import Any

from compare_connector.matching import Candidate, Judgement, judge, pack_quantity

Row = dict[str, Any]
Figures = dict[str, float]
SHORTLIST = 3
HALVES = ("first", "second")
LEAST = {"right": 0.93, "reachable": 0.98, "precision": 0.95, "recall": 0.9, "pack quantities": 0.95}
LEAST |= {"same accepted": 0.3, "same reachable": 0.7}  # for barcodes; the twin holds the maker's pairs higher
MOST = {"wrong": 0.02, "asked": 0.4, "different accepted": 0.03, "different reachable": 0.6}


def half_of(name: str) -> str:
    """Half of the data is kept unread while rules are written, so that its first score is a fair estimate."""
    return HALVES[hashlib.sha256(name.encode()).digest()[0] % 2]


def rows_of(file: Path) -> list[Row]:
    content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    return [json.loads(line) for line in content.decode("utf-8-sig").splitlines() if line.strip()]


def candidate(row: Row) -> Candidate:
    return Candidate(row["title"], row.get("brand"), row.get("price"), classified=row["source"] == "avito")


def answer(case: Row) -> tuple[list[Judgement], Row | None, list[Row]]:
    """As `compare_offers` gives it: the judgements, the winner, and the unsure offers that would beat it."""
    judgements = judge(case["query"], list(map(candidate, case["listings"])))
    rows = list(zip(case["listings"], judgements, strict=True))
    matches = (row for row, judged in rows if judged.verdict == "match")
    named = min(matches, key=lambda row: (row["price"], row["label"] == "match"), default=None)  # a tie earns nothing
    cheaper = [
        (row, judged) for row, judged in rows if judged.question and row["price"] < (named or {}).get("price", inf)
    ]
    cheaper.sort(key=lambda each: (-each[1].closeness, each[0]["price"]))
    return judgements, named, [row for row, _ in cheaper[:SHORTLIST]]


def score_cases(cases: Sequence[Row], errors: list[str]) -> Figures:
    tally: Counter[str] = Counter()
    for case in cases:
        judgements, named, unsure = answer(case)
        least = min((row["price"] for row in case["listings"] if row["label"] == "match"), default=None)
        best = [row for row in case["listings"] if row["label"] == "match" and row["price"] == least]
        is_right = named in best or not (named or best)
        is_wrong = named is not None and named["label"] != "match"
        is_reachable = is_right or any(row in best for row in unsure)
        tally.update(right=is_right, wrong=is_wrong, reachable=is_reachable, asked=bool(unsure))
        if not is_right:
            errors.append(f"{'wrong' if is_wrong else 'unsure' if is_reachable else 'missed'}: {case['query']}")
        for row, judged in zip(case["listings"], judgements, strict=True):
            is_found, is_true = judged.verdict == "match", row["label"] == "match"
            tally.update(found=is_found, true=is_true, agreed=is_found and is_true)
            if is_found != is_true:
                errors.append(f"  {row['label']} for «{case['query']}»: {_described(row, judged)}")
    figures = {name: tally[name] / len(cases) for name in ("right", "wrong", "reachable", "asked")}
    figures |= {"precision": tally["agreed"] / (tally["found"] or 1), "recall": tally["agreed"] / (tally["true"] or 1)}
    if packs := [row for case in cases for row in case["listings"] if row.get("quantity")]:
        figures["pack quantities"] = sum(map(_quantity_agrees, packs)) / len(packs)
    return figures


def score_pairs(pairs: Sequence[Row], errors: list[str]) -> Figures:
    tally: Counter[str] = Counter()
    for pair in pairs:
        [judged] = judge(pair["query"], [candidate(pair)])
        side, is_accepted = "same" if pair["same"] else "different", judged.verdict == "match"
        tally.update(
            {side: 1, f"{side} accepted": is_accepted, f"{side} reachable": is_accepted or bool(judged.question)}
        )
        if is_accepted != pair["same"]:
            errors.append(f"  {side}: «{pair['query']}»: {_described(pair, judged)}")
    sides, outcomes = ("same", "different"), ("accepted", "reachable")
    return {f"{side} {what}": tally[f"{side} {what}"] / (tally[side] or 1) for side in sides for what in outcomes}


def _quantity_agrees(row: Row) -> bool:
    read, labelled = pack_quantity(row["title"]), row["quantity"]
    return read is not None and read.unit == labelled["unit"] and isclose(read.amount, labelled["amount"])


def _described(row: Row, judged: Judgement) -> str:
    outcome = "unsure" if judged.question else judged.verdict
    return f"{row['title']} [{row.get('brand', '')}] {row.get('price', '')} -> {outcome}: {judged.reason}"


def scores(folder: Path, halves: Sequence[str], errors: list[str]) -> Iterator[tuple[str, Figures]]:
    cases = rows_of(folder / "cases.jsonl")
    wide = [case for case in rows_of(folder / "wide.jsonl") if half_of(case["id"]) in halves]
    pairs = [pair for pair in rows_of(folder / "pairs.jsonl.gz") if half_of(pair["query"]) in halves]
    for name, chosen in (("cases", cases), ("wide", wide)):
        if chosen:
            yield f"{name} ({len(chosen)} queries)", score_cases(chosen, errors)
    for basis in sorted({pair["basis"] for pair in pairs}):
        chosen = [pair for pair in pairs if pair["basis"] == basis]
        yield f"{basis} ({len(chosen)} pairs)", score_pairs(chosen, errors)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder with cases.jsonl, wide.jsonl and pairs.jsonl.gz")
    parser.add_argument("--half", choices=HALVES, help="score only this half of wide.jsonl and of the pairs")
    parser.add_argument("--errors", action="store_true", help="print each listing that was judged wrongly")
    parser.add_argument("--check", action="store_true", help="exit with 1 if a figure misses its target")
    arguments = parser.parse_args()
    errors: list[str] = []
    try:
        results = dict(scores(arguments.folder, [arguments.half] if arguments.half else HALVES, errors))
    except (OSError, ValueError) as error:
        parser.error(f"cannot read the labelled data: {error}")
    if arguments.errors:
        print(*errors, sep="\n")
    missed = []
    for name, figures in results.items():
        print(f"{name}:", ", ".join(f"{figure} {value:.3f}" for figure, value in figures.items()))
        missed += [
            f"{name}: {figure} misses its target"
            for figure, value in figures.items()
            if not LEAST.get(figure, 0) <= value <= MOST.get(figure, 1)
        ]
    if arguments.check and missed:
        print(*missed, sep="\n", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
