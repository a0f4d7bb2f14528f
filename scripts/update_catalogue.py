"""Brings the Russian catalogue up to date with the source: adds new messages, untranslated, and drops unused ones.

A message whose kind stayed but whose English changed keeps its translation, marked fuzzy, which is not used until the
mark is removed. With --check, nothing is written, and the exit code is 1 if the file is outdated or unfinished.
"""

import argparse
import sys
from pathlib import Path

import polib
from babel.messages.extract import extract_from_dir

from mcp_core.catalogues import ARGPARSE, CATALOGUES

PACKAGES = sorted(Path(__file__).parent.parent.glob("packages/*/src"))
RUSSIAN = CATALOGUES / "ru/LC_MESSAGES/rynok.po"
PLURAL_FORMS = 3
KEYWORDS = {"notice": ((1, "c"), 2), "counted": ((1, "c"), 2, 3), "phrase": (1,)}


def extracted() -> list[polib.POEntry]:
    """Each names its files but no line, so that an edit elsewhere in a file changes nothing here."""
    entries: dict[tuple[str | None, str], polib.POEntry] = {}
    for package in PACKAGES:
        for file, _, message, _, kind in extract_from_dir(package, keywords=KEYWORDS):
            one, many = (message, "") if isinstance(message, str) else message
            forms = dict.fromkeys(range(PLURAL_FORMS), "") if many else {}
            new = polib.POEntry(msgctxt=kind, msgid=one, msgid_plural=many, msgstr_plural=forms)
            entry = entries.setdefault((kind, one), new)
            entry.occurrences = sorted({*entry.occurrences, (file, "")})
    return list(entries.values())


def updated(old: polib.POFile) -> polib.POFile:
    new = polib.POFile(wrapwidth=0)
    new.header, new.metadata = old.header, old.metadata
    new.extend(entry for entry in old if entry.msgctxt == ARGPARSE)
    earlier = {entry.msgctxt or entry.msgid: entry for entry in old}
    for entry in extracted():
        was = earlier.get(entry.msgctxt or entry.msgid)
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
