"""Makes the matcher's table of word statistics from a folder of listings. The table holds no title."""

import argparse
import gzip
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import permutations
from pathlib import Path

from compare_connector.matching.parsing.tokens import Token, tokenise

TABLE = Path(__file__).parents[1] / "packages/compare-connector/src/compare_connector/matching/data/usage.tsv"
HEADER = """\
# Made by scripts/count_words.py from {titles} titles of Ozon, Wildberries, M.Video and seven other shops, which
# 32 public GitHub repositories collected (docs/matching.md has the credits). language/usage.py explains the columns.
# word families name head fitted swapped shelves aliases rivals
"""
LEAST_FAMILIES = 5
LEAST_HEADS = 3
MOST_RIVALS = 12


@dataclass
class Tally:
    """Each figure is a set of families, so that one seller's thousand phone cases count once."""

    seen: set[int] = field(default_factory=set)
    inside: set[int] = field(default_factory=set)
    capitalised: set[int] = field(default_factory=set)
    heads: set[int] = field(default_factory=set)
    fitted: set[int] = field(default_factory=set)
    swapped: set[int] = field(default_factory=set)
    shelves: defaultdict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    aliases: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    rivals: Counter[str] = field(default_factory=Counter)


def listings(folder: Path) -> Iterator[dict[str, str]]:
    for file in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)


def is_word(token: Token) -> bool:
    return token.text.isalpha() and 2 < len(token.text) < 25 and token.role not in ("link", "number")


def clause_heads(tokens: list[Token]) -> Iterator[int]:
    """The nouns that open a clause, with nothing but adjectives before them."""
    is_open = True
    for position, token in enumerate(tokens):
        is_open = is_open or any(sign in token.gap for sign in "/(,|")
        if is_open and token.word.is_noun and token.word.is_nominative and is_word(token):
            yield position
        is_open = is_open and token.word.is_adjective


def is_fitted(after: list[Token]) -> bool:
    """Whether the thing is said to be for a named device: "для Xiaomi", "для пылесоса"."""
    link = next((at for at, token in enumerate(after[:5]) if token.text == "для"), None)
    targets = after[link + 1 : link + 3] if link is not None else []
    return any(token.role in ("brand", "line") or token.sense.group == "device" for token in targets)


def count_capitals(title: str, family: int, tallies: dict[str, Tally], lemmas: dict[str, str]) -> None:
    """A name has a capital even inside a clause. A title with no word in lower case shows nothing."""
    said, after_word = set(), False
    for gap, text in re.findall(r"([\W\d_]*)([^\W\d_]+)", title) if re.search(r"\b[а-я]{4}", title) else ():
        lemma = lemmas.get(text.lower().replace("ё", "е"))
        if lemma and lemma not in said and after_word and not gap.strip(' "«'):
            tallies[lemma].inside.add(family)
            if text[0].isupper():
                tallies[lemma].capitalised.add(family)
        said.add(lemma)
        after_word = not text.isascii()


def count_heads(tokens: list[Token], family: int, shelf: int | None, tallies: dict[str, Tally]) -> None:
    heads = list(clause_heads(tokens))
    if not heads or not all(token.word.is_adjective for token in tokens[: heads[0]]):
        return
    head = tokens[heads[0]].word.lemma
    tallies[head].heads.add(family)
    if shelf is not None:
        tallies[head].shelves[shelf].add(family)
    if is_fitted(tokens[heads[0] + 1 :]):
        tallies[head].fitted.add(family)
    for other in {tokens[at].word.lemma for at in heads[1:4] if "," not in tokens[at].gap} - {head}:
        tallies[head].aliases[other].add(family)
        tallies[other].aliases[head].add(family)


def count_swaps(titles: Iterable[tuple[int, tuple[str, ...]]], tallies: dict[str, Tally]) -> None:
    """Two titles that differ in one word are two variants of a product, and that word tells them apart."""
    slots: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for family, words in titles:
        for position, word in enumerate(words if len(words) > 3 else ()):
            slots[hash((words[:position], words[position + 1 :]))].setdefault(word, family)
    counted = set()
    for fillers in (fillers for fillers in slots.values() if 1 < len(fillers) < 60):
        for word, other in permutations(fillers, 2):
            tallies[word].swapped.add(fillers[word])
            if (word, other, fillers[word]) not in counted:
                counted.add((word, other, fillers[word]))
                tallies[word].rivals[other] += 1


def count(rows: list[dict[str, str]]) -> dict[str, Tally]:
    tallies: dict[str, Tally] = defaultdict(Tally)
    shelves = {name: at for at, name in enumerate(sorted({row["category"] for row in rows if row.get("category")}))}
    families: dict[tuple[str | None, ...], int] = {}
    titles = []
    for row in rows:
        tokens = tokenise(row["title"])
        lemmas = {token.text: token.word.lemma for token in tokens if is_word(token)}
        words = tuple(dict.fromkeys(lemmas.values()))
        family = families.setdefault((row.get("category"), *words[:3]), len(families))
        for word in words:
            tallies[word].seen.add(family)
        count_capitals(row["title"], family, tallies, lemmas)
        count_heads(tokens, family, shelves.get(row.get("category") or ""), tallies)
        titles.append((family, words))
    count_swaps(titles, tallies)
    return tallies


def line(word: str, tally: Tally, tallies: dict[str, Tally]) -> str:
    def percent(part: set[int], whole: set[int]) -> str:
        return str(round(100 * len(part) / (len(whole) + 1)) or "")

    def commonest(sizes: dict[str, int], least: float, most: int) -> str:
        ranked = sorted(sizes, key=lambda name: (-sizes[name], name))
        return " ".join(name for name in ranked[:most] if sizes[name] >= least)

    heads = tally.heads if len(tally.heads) >= LEAST_HEADS else set()
    shelves = {str(shelf): len(found) for shelf, found in tally.shelves.items() if heads}
    aliases = {other: len(found) for other, found in tally.aliases.items() if len(tallies[other].heads) >= LEAST_HEADS}
    columns = (
        word,
        str(len(tally.seen)),
        percent(tally.capitalised, tally.inside),
        percent(heads, tally.seen),
        percent(tally.fitted & heads, heads),
        percent(tally.swapped, tally.seen),
        commonest(shelves, max(1, len(heads) / 12), 4),
        commonest(aliases if heads else {}, max(3, len(heads) / 25), 4),
        commonest(tally.rivals, 3, MOST_RIVALS),
    )
    return "\t".join(columns).rstrip("\t") + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of *.jsonl.gz files, with a title in each line")
    parser.add_argument("--output", type=Path, default=TABLE, help="where to write the table")
    arguments = parser.parse_args()
    if not (rows := list(listings(arguments.folder))):
        parser.error(f"{arguments.folder} has no listings")
    tallies = dict(count(rows))
    lines = [
        line(word, tallies[word], tallies) for word in sorted(tallies) if len(tallies[word].seen) >= LEAST_FAMILIES
    ]
    arguments.output.write_text(HEADER.format(titles=f"{len(rows):,}") + "".join(lines), encoding="utf-8", newline="\n")
    print(f"{len(lines)} words written to {arguments.output}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
