"""The Russian catalogue is whole and up to date. `uv run scripts/update_catalogue.py` adds what it lacks."""

import re
import runpy
import string
from pathlib import Path

import polib
import pytest

script = runpy.run_path(str(Path(__file__).parent.parent / "scripts/update_catalogue.py"))


@pytest.fixture
def catalogue():
    return polib.pofile(str(script["RUSSIAN"]))


def blanks(template):
    fields = {(name, spec, conversion) for _, name, spec, conversion in string.Formatter().parse(template) if name}
    return fields, template.count("%s"), set(re.findall(r"%\(\w+\)\w", template))


def messages(entries):
    return {(entry.msgctxt, entry.msgid, entry.msgid_plural) for entry in entries}


def test_it_has_every_message_of_the_source_and_no_other(catalogue):
    assert messages(catalogue) == messages(script["updated"](catalogue))


def test_no_translation_is_missing_fuzzy_or_obsolete(catalogue):
    assert [entry.msgid for entry in catalogue if not entry.translated()] == []


def test_a_plural_has_all_three_forms(catalogue):
    assert [entry.msgid for entry in catalogue if entry.msgid_plural and set(entry.msgstr_plural) != {0, 1, 2}] == []


def test_a_translation_has_the_blanks_of_its_message(catalogue):
    for entry in catalogue:
        for form in entry.msgstr_plural.values() or [entry.msgstr]:
            if "%(type)s" not in entry.msgid:  # argparse fills it with the name of a Python function
                assert blanks(form) == blanks(entry.msgid_plural or entry.msgid), entry.msgid
