"""CSV that Russian Excel opens right, and in which no cell becomes a formula."""

import csv
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


@contextmanager
def replacing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A file that takes the place of `path` only once it is written whole."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("w", encoding=encoding, newline="") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def csv_rows(path: Path, header: Iterable[str]) -> Iterator[Callable[[Iterable[object]], None]]:
    """Yields a function that writes one row: UTF-8 with a BOM, semicolons and decimal commas."""
    with replacing(path, "utf-8-sig") as file:
        writer = csv.writer(file, delimiter=";")

        def write(row: Iterable[object]) -> None:
            writer.writerow(map(_cell, row))

        write(header)
        yield write


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float):
        return str(value).removesuffix(".0").replace(".", ",")
    text = str(value)
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) or text.startswith(("\t", "\r")) else text
