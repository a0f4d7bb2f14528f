"""history.db: one row for each stretch of time over which a price stayed the same."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from mcp_core.state.databases import open_database, transaction

FILE = "history.db"
DAY = 86_400
ORDINARY = "ordinary"  # the other kinds are a price condition, such as "card", and "sold_out"
EXPIRED_AT_ONCE = 2000  # keeps the write lock short
DAYS_TO_BELIEVE = 7  # days of use after which a date counts for expiry, so that a wrong clock deletes nothing

MIGRATIONS = [
    (
        """CREATE TABLE products (
            id INTEGER PRIMARY KEY, source TEXT NOT NULL, item TEXT NOT NULL, currency TEXT NOT NULL, title TEXT,
            url TEXT, UNIQUE (source, item))""",
        # Region, kind and origin each make a series of their own, so a change in one is never a change of price.
        """CREATE TABLE prices (
            product INTEGER NOT NULL, kind TEXT NOT NULL, region TEXT NOT NULL, origin TEXT NOT NULL,
            step INTEGER NOT NULL, price NUMERIC NOT NULL, first_seen INTEGER NOT NULL, last_seen INTEGER NOT NULL,
            days INTEGER NOT NULL, PRIMARY KEY (product, kind, region, origin, step)) WITHOUT ROWID""",
        "CREATE INDEX prices_by_age ON prices (last_seen)",
        """CREATE TRIGGER forget_product AFTER DELETE ON prices
            WHEN NOT EXISTS (SELECT 1 FROM prices WHERE product = OLD.product)
            BEGIN DELETE FROM products WHERE id = OLD.product; END""",
    ),
    (
        "CREATE TABLE retention (days INTEGER NOT NULL)",
        # Format 1 did not note its owner's setting, which may have been the longest.
        "INSERT INTO retention SELECT iif(EXISTS (SELECT 1 FROM prices), 3650, 365)",
        "CREATE TABLE days_used (day INTEGER PRIMARY KEY)",
        "INSERT INTO days_used SELECT last_seen / 86400 FROM prices ORDER BY last_seen DESC LIMIT 1",
    ),
]


class Sighting(NamedTuple):
    source: str
    item: str
    currency: str
    title: str | None
    url: str | None
    kind: str
    region: str  # empty where the site did not say
    origin: str  # "card" or "listing"
    price: float
    at: int


class Stretch(NamedTuple):
    region: str
    origin: str
    price: float
    first_seen: int
    last_seen: int
    days: int  # on how many days it was seen


class Known(NamedTuple):
    item: str
    currency: Any
    title: str | None
    url: str | None


# A whole batch is one statement: between statements the writer would queue behind a busy event loop for the GIL.
_INTAKE = f"""
CREATE TEMP VIEW sightings AS SELECT {", ".join(f"NULL AS {name}" for name in Sighting._fields)};
CREATE TEMP TRIGGER record INSTEAD OF INSERT ON sightings BEGIN
    INSERT INTO products (source, item, currency, title, url)
    VALUES (NEW.source, NEW.item, NEW.currency, NEW.title, NEW.url)
    ON CONFLICT (source, item) DO UPDATE SET title = coalesce(NEW.title, title), url = coalesce(NEW.url, url);

    INSERT INTO prices
    SELECT id, NEW.kind, NEW.region, NEW.origin, coalesce((
        SELECT step + (price != NEW.price) FROM prices
        WHERE (product, kind, region, origin) = (id, NEW.kind, NEW.region, NEW.origin) ORDER BY step DESC LIMIT 1
    ), 0), NEW.price, NEW.at, NEW.at, 1
    FROM products WHERE source = NEW.source AND item = NEW.item
    ON CONFLICT (product, kind, region, origin, step) DO UPDATE SET
        days = days + (date(NEW.at, 'unixepoch', '+3 hours') > date(last_seen, 'unixepoch', '+3 hours')),
        last_seen = max(last_seen, NEW.at);
END"""
_RECORD = f"""
INSERT INTO sightings SELECT {", ".join(f"json_extract(value, '$[{n}]')" for n in range(len(Sighting._fields)))}
FROM json_each(CAST(? AS TEXT))"""
_EXPIRE = f"""
DELETE FROM prices WHERE (product, kind, region, origin, step) IN (
    SELECT product, kind, region, origin, step FROM prices
    WHERE last_seen < (SELECT (min(day) - days) * {DAY} FROM days_used, retention) LIMIT {EXPIRED_AT_ONCE})"""


def open_for_writing(path: Path, *, wait: float = 30) -> sqlite3.Connection:
    database = open_database(path, MIGRATIONS, wait=wait)
    try:
        with suppress(sqlite3.OperationalError):  # another process is making the same switch, which is kept in the file
            database.execute("PRAGMA journal_mode = WAL")
        database.executescript(f"PRAGMA synchronous = NORMAL; PRAGMA cache_size = -512; {_INTAKE}")
    except BaseException:
        database.close()
        raise
    return database


def record(database: sqlite3.Connection, sightings: bytes, *, days: int | None = None) -> None:
    """`sightings` is a JSON array of them, oldest first. `days` changes the retention, which is kept in the file."""
    today = int(time.time() // DAY)
    with transaction(database):
        if days and database.execute("UPDATE retention SET days = ?1 WHERE days != ?1", (days,)).rowcount:
            _keep_days_used(database, 1)  # the person's own change takes effect from the last use, without a wait
        database.execute("DELETE FROM days_used WHERE day >= ?", (today,))  # later ones are a wrong clock's
        database.execute("INSERT INTO days_used VALUES (?)", (today,))
        _keep_days_used(database, DAYS_TO_BELIEVE)
        database.execute(_EXPIRE)
        database.execute(_RECORD, (sightings,))


def _keep_days_used(database: sqlite3.Connection, latest: int) -> None:
    statement = "DELETE FROM days_used WHERE day NOT IN (SELECT day FROM days_used ORDER BY day DESC LIMIT ?)"
    database.execute(statement, (latest,))


def retention(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT days FROM retention").fetchone()[0])


@contextmanager
def reading(path: Path | None) -> Iterator[sqlite3.Connection]:
    """Where nothing was recorded yet, an empty store in memory: a look-up creates no file."""
    with closing(open_database(path if path and path.exists() else None, MIGRATIONS, wait=2)) as database:
        yield database


def stretches(database: sqlite3.Connection, source: str, item: str, since: float) -> list[Stretch]:
    """A product's ordinary prices in every region, oldest first, without what a wrong clock put in the future."""
    query = """SELECT region, origin, price, first_seen, min(last_seen, ?5), days
               FROM products JOIN prices ON product = id
               WHERE source = ?1 AND item = ?2 AND kind = ?3 AND last_seen >= ?4 AND first_seen <= ?5
               ORDER BY first_seen, step"""
    return [Stretch(*row) for row in database.execute(query, (source, item, ORDINARY, since, int(time.time())))]


def identify(database: sqlite3.Connection, source: str, names: Sequence[str]) -> Known | None:
    """The product whose id or link is one of `names`. It scans, so it is for when the site cannot be asked."""
    query = "SELECT item, currency, title, url FROM products WHERE source = ?1 AND (item = ?2 OR url = ?2) LIMIT 2"
    found = (database.execute(query, (source, name)).fetchall() for name in names)
    return next((Known(*rows[0]) for rows in found if len(rows) == 1), None)


def everything(database: sqlite3.Connection) -> sqlite3.Cursor:
    """Times are in UTC."""
    return database.execute(
        """SELECT source, item AS id, title, url, region, kind, origin, price, currency,
                  datetime(first_seen, 'unixepoch') AS first_seen_utc,
                  datetime(last_seen, 'unixepoch') AS last_seen_utc, days AS days_seen
           FROM prices CROSS JOIN products ON product = products.id"""
    )
