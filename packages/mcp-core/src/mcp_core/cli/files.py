"""The one writer of the files that commands make. It never replaces a file unless the person said so."""

import argparse
import csv
import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from mcp_core.errors import RynokError
from mcp_core.notices import Notice, notice, phrase, worded

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def add_overwrite_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help=phrase("replace the output file if it exists"))


class OutputFile:
    """Make it before the work that fills it, so that a bad path is refused at once."""

    def __init__(self, path: Path, *, overwrite: bool, keep_partial: bool = False) -> None:
        """With `keep_partial`, what a failed run has written stays in `draft`, a new file such as NAME.partial.csv."""
        self.path, self._overwrite, self._keep_partial = path.expanduser(), overwrite, keep_partial
        if self.path.is_dir():
            raise self._refusal(notice("file.is_folder", "This is a folder."))
        if not self.path.parent.is_dir():
            raise self._refusal(notice("file.no_folder", "There is no folder {folder}.", folder=self.path.parent))
        if os.path.lexists(self.path) and not overwrite:
            raise self._taken()
        self.draft = self.path.with_name(f".{self.path.name}.{os.getpid()}.part")

    @contextmanager
    def text(self, encoding: str = "utf-8") -> Iterator[TextIO]:
        """The file appears only once it is written whole."""
        if self._keep_partial:
            self.draft = self._new_partial()
        try:
            with self.draft.open("w", encoding=encoding, newline="") as file:
                yield file
            self._put_in_place()
        finally:
            if not self._keep_partial:
                self.draft.unlink(missing_ok=True)

    @contextmanager
    def csv(self, header: Iterable[Notice | str]) -> Iterator[Callable[[Iterable[object]], None]]:
        """Yields a function that writes one row as Russian Excel reads it: a BOM, semicolons and decimal commas."""
        with self.text("utf-8-sig") as file:
            writer = csv.writer(file, delimiter=";")

            def write(row: Iterable[object]) -> None:
                writer.writerow(map(_cell, row))

            write(header)
            yield write

    def _new_partial(self) -> Path:
        numbers, partial = itertools.count(2), self.path.with_stem(f"{self.path.stem}.partial")
        while True:
            try:
                partial.touch(exist_ok=False)
                return partial
            except FileExistsError:
                partial = self.path.with_stem(f"{self.path.stem}.partial-{next(numbers)}")

    def _put_in_place(self) -> None:
        try:
            if not self._overwrite:
                self.path.touch(exist_ok=False)  # one may have appeared during the work
            self.draft.replace(self.path)
        except FileExistsError:
            raise self._taken() from None
        except PermissionError:
            step = notice("next.close_file", "Close it if it is open in a program such as Excel, and try again.")
            raise self._refusal(notice("file.in_use", "This file cannot be replaced."), step) from None

    def _taken(self) -> RynokError:
        step = notice("next.overwrite", "Pass --overwrite to replace it, or choose another name.")
        return self._refusal(notice("file.exists", "This file already exists."), step)

    def _refusal(self, problem: Notice, step: Notice | None = None) -> RynokError:
        return RynokError("bad_request", problem.about(str(self.path)), next_step=step)


def _cell(value: object) -> str:
    """No cell may become a formula."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return phrase("True") if value else phrase("False")
    if isinstance(value, int | float):
        return str(value).removesuffix(".0").replace(".", ",")
    text = str(worded(value))
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) or text.startswith(("\t", "\r")) else text
