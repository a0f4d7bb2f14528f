"""Cursors that are short enough for a model to copy.

Sites reshuffle their pages between calls, so going on takes the marks of the rows already given. Those are too long
for a cursor and are kept as a bookmark in the state that a user's servers share. The cursor names its bookmark, and
also holds enough to go on without it: the page, and how far into it the reading got.
"""

import base64
import json
import sqlite3
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, Self

from mcp_core.errors import bad_request
from mcp_core.notices import notice
from mcp_core.state.shared import SharedState

MARK = 4
MOST_MARKS = 220  # two of any site's pages: the one being read, and the one before, which it may overlap
MOST_BOOKMARKS = 2000
# Not a migration: an older server that shares the file would refuse a newer schema, and lose the common pauses.
TABLE = "CREATE TABLE IF NOT EXISTS bookmarks (key BLOB PRIMARY KEY, token TEXT NOT NULL, marks BLOB NOT NULL)"
HEAD = struct.Struct(">HH4s8s")  # the fields of a Place but for its token
LONGEST_TOKEN = 59 - HEAD.size - MARK  # 59 bytes are 79 characters


@dataclass(frozen=True)
class Place:
    """What a cursor itself says."""

    depth: int  # pages before this one
    passed: int  # rows at the top of this page that are done with
    passed_digest: bytes
    bookmark: bytes
    token: Any  # of the page; None if it is too long for a cursor

    @classmethod
    def read(cls, cursor: str, identity: str, token_type: type) -> Self:
        try:
            data = base64.urlsafe_b64decode(cursor + "==")
            body, check = data[:-MARK], data[-MARK:]
            if check == mark_of(identity.encode() + body):
                token = json.loads(body[HEAD.size :])
                if token is None or type(token) is token_type:
                    depth, passed, digest, bookmark = HEAD.unpack_from(body)
                    return cls(depth, passed, digest, bookmark, token)
        except ValueError:
            pass
        problem = notice("bad_cursor", "It is damaged, or it came from a call with other arguments.")
        raise bad_request("cursor", problem, notice("next.cursor", "Repeat the earlier arguments, or omit the cursor."))

    def cursor(self, identity: str) -> str:
        token = json.dumps(self.token).encode()
        head = HEAD.pack(min(self.depth, 0xFFFF), self.passed, self.passed_digest, self.bookmark)
        body = head + (token if len(token) <= LONGEST_TOKEN else b"null")
        return base64.urlsafe_b64encode(body + mark_of(identity.encode() + body)).decode().rstrip("=")


@dataclass(frozen=True)
class Bookmark:
    token: Any
    marks: list[bytes]

    def key(self, identity: str) -> bytes:
        return blake2b(f"{identity} {self.token!a}".encode() + b"".join(sorted(self.marks)), digest_size=8).digest()

    async def save(self, state: SharedState, identity: str) -> None:
        row = self.key(identity), json.dumps(self.token), b"".join(self.marks)

        def write(database: sqlite3.Connection) -> None:
            database.execute(TABLE)
            database.execute("REPLACE INTO bookmarks VALUES (?, ?, ?)", row)
            database.execute("DELETE FROM bookmarks WHERE rowid <= last_insert_rowid() - ?", (MOST_BOOKMARKS,))

        await state.change(write)

    @classmethod
    async def find(cls, state: SharedState, key: bytes) -> Self | None:
        def read(database: sqlite3.Connection) -> Any:
            database.execute(TABLE)
            return database.execute("SELECT token, marks FROM bookmarks WHERE key = ?", (key,)).fetchone()

        if (row := await state.change(read)) is None:
            return None
        token, marks = row
        return cls(json.loads(token), [marks[start : start + MARK] for start in range(0, len(marks), MARK)])


def mark_of(data: bytes) -> bytes:
    return blake2b(data, digest_size=MARK).digest()


def digest_of(marks: Iterable[bytes]) -> bytes:
    """The same for any order of them."""
    return mark_of(b"".join(sorted(marks)))
