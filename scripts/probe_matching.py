"""Checks of the matcher that need no labels: a title, changed in a known way, is asked for against the original."""

import argparse
import gzip
import json
import re
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

from compare_connector.matching import Candidate, judge, query_for

Change = Callable[[str, Random], str | None]
_SPELLING = {"sh": "ш", "ch": "ч", "ph": "ф", "th": "т", "oo": "у", "ee": "и", "ck": "к", "qu": "кв", "x": "кс"}
_SPELLING |= {"j": "дж"} | dict(zip("abcdefghiklmnopqrstuvwyz", "абкдефгхиклмнопкрстуввиз", strict=True))


def replaced(query: str, pattern: str, change: Callable[[str], str], random: Random) -> str | None:
    """The query with one of the pattern's matches changed, or None if it has none."""
    if not (found := list(re.finditer(pattern, query))):
        return None
    chosen = random.choice(found)
    return query[: chosen.start()] + change(chosen[0]) + query[chosen.end() :]


def shortened(query: str, _: Random) -> str:
    return query


def with_typo(query: str, random: Random) -> str | None:
    def slip(word: str) -> str:
        at = random.randrange(1, len(word) - 2)
        start, letter, following, end = word[:at], word[at], word[at + 1], word[at + 2 :]
        vowel = random.choice("aeio" if word.isascii() else "аеио")
        return start + random.choice([following, letter * 2 + following, following + letter, vowel + following]) + end

    return replaced(query, r"(?<!\S)(?:[а-я]{6,}|[a-z]{6,})(?!\S)", slip, random)


def reordered(query: str, _: Random) -> str | None:
    """The Latin name goes to the front, or to the back if it is there already."""
    found = re.search(r"(?<!\S)[a-z]{3}[ -~]*(?!\S)(?! ?(?:[кмгшт][а-я]?|л|вт|см)\b)", query)
    if not found or found[0] == query or re.search(r"\b(?:для|на|с|к|под|без) ", query[: found.start()][-16:]):
        return None
    rest = f"{query[: found.start()]} {query[found.end() :]}"
    return f"{found[0]} {rest}" if found.start() else f"{rest} {found[0]}"


def transliterated(query: str, random: Random) -> str | None:
    def spell(word: str) -> str:
        return re.sub("|".join(_SPELLING), lambda letters: _SPELLING[letters[0]], word)

    return replaced(query, r"(?<!\S)(?=\w*[aeiou])[a-z]{5,}(?!\S)", spell, random)


def renumbered(query: str, random: Random) -> str | None:
    return replaced(query, r"(?<![\d.])[1-9]\d{0,5}(?![\d.])", lambda number: str(int(number) * 2 + 1), random)


# Each change, with the least and the greatest share of originals that may be accepted.
PROBES: dict[str, tuple[Change, float, float]] = {
    "own search words": (shortened, 0.99, 1),
    "typo": (with_typo, 0.97, 1),
    "reordering": (reordered, 0.98, 1),
    "transliteration": (transliterated, 0.96, 1),
    "another number": (renumbered, 0, 0.015),
}


def sample(folder: Path, size: int, random: Random) -> list[Candidate]:
    """Each shop gives its share, so that Ozon's cheap goods do not drown the rest."""
    shops: dict[str, list[Candidate]] = {}
    for file in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            for row in map(json.loads, lines):
                shops.setdefault(file.name.split("-")[0], []).append(Candidate(row["title"], row.get("brand")))
    return [offer for offers in shops.values() for offer in random.sample(offers, min(len(offers), size // len(shops)))]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of *.jsonl.gz files, with a title in each line")
    parser.add_argument("--titles", type=int, default=2000, help="how many titles to try")
    parser.add_argument("--seed", type=int, default=1, help="another seed picks other titles and changes")
    parser.add_argument("--errors", action="store_true", help="print each query that was judged wrongly")
    parser.add_argument("--check", action="store_true", help="exit with 1 if a figure misses its target")
    arguments = parser.parse_args()
    random = Random(arguments.seed)
    if not (offers := sample(arguments.folder, arguments.titles, random)):
        parser.error(f"{arguments.folder} has no listings")
    queries = [query_for(offer.title, offer.brand) for offer in offers]
    missed = []
    for name, (change, least, most) in PROBES.items():
        tally: Counter[str] = Counter()
        for offer, query in zip(offers, queries, strict=True):
            if changed := change(query, random):
                [judged] = judge(changed, [offer])
                tally.update(tried=1, accepted=judged.verdict == "match", asked=judged.question is not None)
                if arguments.errors and (judged.verdict == "match") != bool(least):
                    print(f"  {name}: «{changed}»: {offer.title} -> {judged.reason}")
        accepted, asked = (tally[outcome] / (tally["tried"] or 1) for outcome in ("accepted", "asked"))
        print(f"{name} ({tally['tried']} titles): accepted {accepted:.3f}, asked {asked:.3f}")
        missed += [] if least <= accepted <= most else [f"{name} misses its target"]
    if arguments.check and missed:
        print(*missed, sep="\n", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
