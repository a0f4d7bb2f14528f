"""Brings the Russian catalogue up to date with the source: adds new messages, untranslated, and drops unused ones.

A message whose kind stayed but whose English changed keeps its translation, marked fuzzy, which is not used until the
mark is removed. With --check, nothing is written, and the exit code is 1 if the file is outdated or unfinished.
"""

import argparse
import os
import sys
from pathlib import Path
from unittest.mock import patch

import polib
from babel.messages.extract import extract_from_dir

from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.model import WORD
from compare_connector.matching.parsing.measures import unit_names
from marketplace_connector.tools import SOURCE
from mcp_core.catalogues import ARGPARSE, CATALOGUES, TOOL
from mcp_core.notices import described
from mcp_core.runtime.registry import discover

SCRIPTS = Path(__file__).parent
FOLDERS = [*sorted(SCRIPTS.parent.glob("packages/*/src")), SCRIPTS]
RUSSIAN = CATALOGUES / "ru/LC_MESSAGES/rynok.po"
PLURAL_FORMS = 3
KEYWORDS = {"notice": ((1, "c"), 2), "counted": ((1, "c"), 2, 3), "phrase": (1,)}


def extracted() -> list[polib.POEntry]:
    """Each names its files but no line, so that an edit elsewhere in a file changes nothing here."""
    entries: dict[tuple[str | None, str], polib.POEntry] = {}
    for folder in FOLDERS:
        for file, _, message, _, kind in extract_from_dir(folder, keywords=KEYWORDS):
            one, many = (message, "") if isinstance(message, str) else message
            forms = dict.fromkeys(range(PLURAL_FORMS), "") if many else {}
            new = polib.POEntry(msgctxt=kind, msgid=one, msgid_plural=many, msgstr_plural=forms)
            entry = entries.setdefault((kind, one), new)
            entry.occurrences = sorted({*entry.occurrences, (file, "")})
    return [*entries.values(), *tool_descriptions(), *matchers_words()]


def tool_descriptions() -> list[polib.POEntry]:
    """What `tools` lists, and what the person is shown before a write to hh.ru."""
    with patch.dict(os.environ, RYNOK_HOME=os.devnull, HH_TOOLSETS="all", RESEARCH_LANG="en"):
        tools = [tool for source in (*discover().sources, SOURCE) for tool in source.operations]
    texts = [tool.summary for tool in tools]
    texts += [tool.description for tool in tools if tool.source.name == "hh" and not tool.read_only]
    return [polib.POEntry(msgctxt=TOOL, msgid=described(text).template) for text in dict.fromkeys(texts)]


def matchers_words() -> list[polib.POEntry]:
    """The names from the word lists that a reason or a variant's label can hold."""
    known = vocabulary()
    senses = (*known.words.values(), *known.phrases.values())
    names = {sense.name for sense in senses if sense.role in ("used", "colour")}
    names |= {*known.kinds, *known.facets, *unit_names()}
    return [polib.POEntry(msgctxt=WORD, msgid=name) for name in sorted(names)]


def key(entry: polib.POEntry) -> tuple[str | None, str]:
    """A kind outlives its wording. Other messages have only their words."""
    return entry.msgctxt, entry.msgid if entry.msgctxt in (None, TOOL, WORD) else ""


def updated(old: polib.POFile) -> polib.POFile:
    new = polib.POFile(wrapwidth=0)
    new.header, new.metadata = old.header, old.metadata
    new.extend(entry for entry in old if entry.msgctxt == ARGPARSE)
    earlier = {key(entry): entry for entry in old}
    for entry in extracted():
        was = earlier.get(key(entry))
        if was and bool(was.msgid_plural) == bool(entry.msgid_plural):
            entry.msgstr, entry.msgstr_plural, entry.tcomment = was.msgstr, was.msgstr_plural, was.tcomment
            reworded = (was.msgid, was.msgid_plural) != (entry.msgid, entry.msgid_plural)
            entry.flags = ["fuzzy"] if was.fuzzy or (reworded and was.translated()) else []
        new.append(entry)
    return new


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    text = RUSSIAN.read_text(encoding="utf-8")
    catalogue = updated(polib.pofile(text))
    missing = sum(not entry.translated() for entry in catalogue)
    print(f"{len(catalogue)} messages, {missing} to translate")
    if check:
        return int(missing > 0 or str(catalogue) != text)
    RUSSIAN.write_text(str(catalogue), encoding="utf-8", newline="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
