"""Temporary tables on disk, for work that must not grow in memory."""

from __future__ import annotations

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from typing import Generic, TypeVar

from rasa_ssa.common.errors import SsaError

_Item = TypeVar("_Item")


@contextmanager
def scratch_database() -> Iterator[sqlite3.Connection]:
    """A private database with no name, which the system removes even if the process is killed."""
    try:
        with closing(sqlite3.connect("", check_same_thread=False)) as database:
            database.execute("PRAGMA journal_mode=OFF")
            yield database
    except sqlite3.OperationalError as error:
        raise SsaError(f"Cannot use a temporary file: {error}. Point TMPDIR at a disk with room.") from error


class Groups(Generic[_Item]):
    """Collects items by key. Groups, and the items in each, come back in the order that they were met."""

    def __init__(self, database: sqlite3.Connection, items: Iterable[tuple[str, _Item]]) -> None:
        self._database = database
        database.execute("CREATE TABLE items (key BLOB, item BLOB)")
        rows = ((key.encode(errors="surrogatepass"), pickle.dumps(item)) for key, item in items)
        database.executemany("INSERT INTO items VALUES (?, ?)", rows)
        database.execute("CREATE INDEX by_key ON items (key)")

    def __iter__(self) -> Iterator[tuple[str, Iterator[_Item]]]:
        rows = self._database.execute(
            "SELECT key, item FROM (SELECT key, min(rowid) AS first FROM items GROUP BY key) "
            "JOIN items USING (key) ORDER BY first, items.rowid"
        )
        for key, group in groupby(rows, lambda row: row[0]):
            yield key.decode(errors="surrogatepass"), (pickle.loads(row[1]) for row in group)
