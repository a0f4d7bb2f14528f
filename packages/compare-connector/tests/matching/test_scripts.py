import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[4] / "scripts"


def run(script, *arguments):
    return subprocess.run([sys.executable, SCRIPTS / script, *arguments], capture_output=True, text=True, check=False)


def write(path, rows):
    content = "".join(json.dumps(row) + "\n" for row in rows).encode()
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)


@pytest.mark.parametrize(
    ("title", "label", "exit_code", "score"),
    [
        ("Рис 500 г", "variant", 0, "right 1.000, wrong 0.000, reachable 1.000, asked 0.000"),
        ("Рис", "match", 1, "right 0.000, wrong 0.000, reachable 1.000, asked 1.000"),
        ("Рис 0,9 кг", "other", 1, "right 0.000, wrong 1.000, reachable 0.000, asked 0.000"),
    ],
)
def test_the_score_fails_only_under_its_targets(tmp_path, title, label, exit_code, score):
    listings = [
        {"source": "wb", "title": "Рис 900 г", "price": 99, "label": "match", "quantity": {"amount": 900, "unit": "g"}},
        {"source": "wb", "title": title, "price": 60, "label": label},
    ]
    write(tmp_path / "cases.jsonl", [{"query": "рис 900 г", "listings": listings}])
    write(tmp_path / "wide.jsonl", [])
    write(tmp_path / "pairs.jsonl.gz", [])
    scored = run("score_matching.py", tmp_path, "--check")
    assert scored.returncode == exit_code
    assert score in scored.stdout


@pytest.mark.parametrize(("title", "exit_code"), [("Чайник электрический Polaris PWK 1753", 0), ("Чайник 5", 1)])
def test_a_probe_that_could_try_nothing_fails(tmp_path, title, exit_code):
    write(tmp_path / "shop.jsonl.gz", [{"title": title}])
    assert run("probe_matching.py", tmp_path, "--check").returncode == exit_code


def test_the_word_table_counts_families_and_holds_no_title(tmp_path):
    flavours = ("клубника", "малина")
    titles = [f"Сироп {brand * 3} густой {flavour}" for brand in "abcdef" for flavour in flavours]
    write(tmp_path / "shop.jsonl.gz", [{"title": title, "category": "syrups"} for title in titles * 2])
    assert run("count_words.py", tmp_path, "--output", tmp_path / "table").returncode == 0
    lines = (tmp_path / "table").read_text(encoding="utf-8").splitlines()
    table = {word: columns for word, *columns in (line.split("\t") for line in lines if not line.startswith("#"))}
    assert sorted(table) == ["густой", "клубника", "малина", "сироп"]
    assert (table["сироп"][:3], table["клубника"][-1]) == (["6", "", "86"], "малина")
