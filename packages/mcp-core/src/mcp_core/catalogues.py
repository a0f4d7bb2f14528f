"""Translations. Only the `.po` text is shipped. Like Python's own source, it is compiled on first use and cached."""

import argparse
import gettext
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TypeVar

from mcp_core.environment.language import LANGUAGES, Language, chosen_language, language

T = TypeVar("T")

CATALOGUES = Path(__file__).with_name("locale")
ARGPARSE = "argparse"  # the context of the standard library's own words
TOOL = "tool"  # the context of what tools say of themselves, where a person reads it

_asked: ContextVar[Language | None] = ContextVar("language", default=None)


@contextmanager
def speaking(asked: Language) -> Iterator[None]:
    """What is worded inside the block is in this language, whatever the reader's."""
    token = _asked.set(asked)
    try:
        yield
    finally:
        _asked.reset(token)


def in_each_language(word: Callable[[], T]) -> dict[Language, T]:
    """For a page, which learns its reader's language only when it is opened. RYNOK_LANG leaves it no choice."""
    versions = {}
    for each in [chosen] if (chosen := chosen_language()) else LANGUAGES:
        with speaking(each):
            versions[each] = word()
    return versions


def in_use() -> gettext.NullTranslations:
    return catalogue(asked) if (asked := _asked.get()) else catalogue()


def spoken() -> str:
    """The language in which messages are being worded."""
    return in_use().info().get("language", "en")


@cache
def catalogue(asked: Language | None = None) -> gettext.NullTranslations:
    source = CATALOGUES / (asked or language()) / "LC_MESSAGES" / "rynok.po"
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
