"""Translations. Only the `.po` text is shipped. Like Python's own source, it is compiled on first use and cached."""

import argparse
import gettext
import io
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from mcp_core.environment.language import language

CATALOGUES = Path(__file__).with_name("locale")
ARGPARSE = "argparse"  # the context of the standard library's own words


@cache
def catalogue() -> gettext.NullTranslations:
    source = CATALOGUES / language() / "LC_MESSAGES" / "rynok.po"
    return gettext.GNUTranslations(io.BytesIO(_compiled(source))) if source.exists() else gettext.NullTranslations()


def translate_argparse() -> None:
    """Call it before making a parser. Left alone, argparse looks for its words in a catalogue that no system has."""
    vars(argparse).update(
        _=lambda text: text and catalogue().pgettext(ARGPARSE, text),
        ngettext=lambda one, many, count: catalogue().npgettext(ARGPARSE, one, many, count),
    )


def _compiled(source: Path) -> bytes:
    text, cached = source.read_bytes(), source.with_name("__pycache__") / "rynok.mo.cache"
    with suppress(OSError):
        kept = cached.read_bytes()
        if kept[:4] == _checksum(text + kept[4:]):  # fails for a changed source and for a half-written cache alike
            return kept[4:]
    import polib

    compiled = polib.pofile(text.decode(), encoding="utf-8").to_binary()
    with suppress(OSError):
        cached.parent.mkdir(exist_ok=True)
        cached.write_bytes(_checksum(text + compiled) + compiled)
    return compiled


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)
