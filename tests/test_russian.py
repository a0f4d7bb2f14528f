"""With RYNOK_LANG=ru, the commands leave no English for a person to read."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("russian")

PROGRAM = [sys.executable, "-c", "from marketplace_connector import main; main()"]
EVERY_HELP = """
import argparse
from marketplace_connector.cli.main import build_parser
from mcp_core.catalogues import translate_argparse

def show(parser):
    parser.print_help()
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for child in action.choices.values():
                show(child)

translate_argparse()
show(build_parser())
"""
DEMO_LINK = "https://www.wildberries.ru/catalog/900000000005/detail.aspx"
TYPED = r"`[^`]*`|marketplace-mcp[ -~]*|[\w.-]*[/\\]\S*|--\S+|\{\S*\}"  # commands, paths, links and options
NAMES = r"(?i)lavazza oro|lego technic|crema e aroma|qualita oro|\biphone\b"
LATIN_WORDS = r"\b[A-Za-z][a-z]* [a-z]{2,}\b(?![_.:]\w)|\([a-z]{4,}[,)]"


def english_in(text):
    return re.findall(LATIN_WORDS, re.sub(NAMES, "…", re.sub(TYPED, "…", text)))


def output_of(command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    said = done.stdout + done.stderr
    assert re.search("[а-я]", said), said
    return said


@pytest.fixture(autouse=True)
def terminal(sealed, monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")
    for name in ("HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(Path.cwd()))
    Path("список.txt").write_text("кофе lavazza oro 1 кг; 2\nжираф; 1\n", "utf-8")


@pytest.mark.parametrize("text", ["Цена. No match.", "чехол (case, а не сам товар)", "б/у (refurbished)"])
def test_english_is_noticed(text):
    assert english_in(text)


def test_every_help():
    assert english_in(output_of([sys.executable, "-c", EVERY_HELP])) == []


@pytest.mark.parametrize(
    "command",
    [
        "compare --demo айфон 16 128 --show-excluded",
        "compare --demo кофе lavazza oro --rank-by unit_price",
        "compare --demo lego technic 42161 --show-excluded",
        "compare --demo жираф --min-rating 9",
        "compare --demo айфон 16 128 --price-max 62000",
        "models --demo робот пылесос до 20000",
        *(f"report {kind} --demo" for kind in ("niche", "positions", "prices", "assortment", "reviews")),
        "basket --demo список.txt",
        "basket --demo нет.txt",
        "search --demo yandex кофе",
        f"card --demo {DEMO_LINK}",
        f"history show --demo {DEMO_LINK}",
        f"--demo watch add {DEMO_LINK} --target-price 70000 --restock",
        "setup --city Казань --perks ozon_card --use shopping,research",
        "install cursor --print",
        "doctor --offline",
        "tools",
        "watch",
    ],
)
def test_a_command(command):
    said = output_of([*PROGRAM, *command.split()])
    assert english_in(said) == []
    assert not re.search("Yandex Market|Detsky Mir", said)


def test_a_spreadsheets_headings():
    output_of([*PROGRAM, "history", "export", "цены.csv"])
    assert Path("цены.csv").read_text("utf-8-sig").startswith("Магазин;Номер;Название;")
