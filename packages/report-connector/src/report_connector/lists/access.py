"""Which files a tool's caller may name."""

import asyncio
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from mcp_core import Call, Notice, bad_request, notice
from mcp_core.system_errors import system_error

T = TypeVar("T")

LIST_FILES = (".xlsx", ".csv", ".tsv", ".txt", ".md")
NO_LOCAL_PATH = r"^[\\/]{2}|\0"  # Windows would send the person's sign-in to a network share


async def read_named(
    call: Call, read: Callable[[Path], tuple[list[T], list[Notice]]], file: str | None, argument: str
) -> tuple[list[T], list[Notice]]:
    if not file:
        return [], []
    if call.caller.headers or call.caller.key_id:
        raise bad_request(
            argument, notice("report.remote_file", "A server on HTTP opens no files. Give the list itself.")
        )
    if not call.caller.patient and (not file.lower().endswith(LIST_FILES) or re.search(NO_LOCAL_PATH, file)):
        kinds = notice("report.file_kind", "Give a file on this computer that ends in {endings}.", endings=LIST_FILES)
        raise bad_request(argument, kinds)
    try:
        return await asyncio.to_thread(lambda: read(Path(os.path.expanduser(file))))  # noqa: PTH111 - Path's raises for ~x
    except OSError as error:
        raise bad_request(argument, system_error(error).about(file)) from None
