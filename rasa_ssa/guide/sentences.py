"""Search the reviews' sentences with SQLite's FTS5. indexing.py writes the tables."""

from __future__ import annotations

import json
import sqlite3
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

# The history of the reviewers' own stars, beside those of the aspects.
RATING = "*"

# A sentence's id holds its restaurant, review, position and tone. One restaurant is then a range of ids,
# which FTS5 can seek to, and a search of every restaurant needs nothing but the ids that match.
_RESTAURANT_SHIFT, _REVIEW_SHIFT, _POSITION_SHIFT = 40, 17, 3
_TONE_MASK = (1 << _POSITION_SHIFT) - 1
_LATEST = 24


class Tone(IntEnum):
    """BLAME and PRAISE are a sentence's own opinion. DISPLEASED and PLEASED come from its review."""

    BLAME = 0
    DISPLEASED = 1
    NEUTRAL = 2
    PLEASED = 3
    PRAISE = 4


def sentence_id(restaurant: int, review: int, position: int, tone: Tone) -> int:
    return restaurant << _RESTAURANT_SHIFT | review << _REVIEW_SHIFT | position << _POSITION_SHIFT | tone


class Matches(NamedTuple):
    """The sentences that match a query, in order, as arrays of one length."""

    ids: np.ndarray

    @property
    def restaurants(self) -> np.ndarray:
        """Positions in `SentenceIndex.restaurants`."""
        return self.ids >> _RESTAURANT_SHIFT

    @property
    def reviews(self) -> np.ndarray:
        return self.ids >> _REVIEW_SHIFT

    @property
    def tones(self) -> np.ndarray:
        return self.ids & _TONE_MASK


class SentenceIndex:
    """Queries are in FTS5's syntax."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    @cached_property
    def restaurants(self) -> list[int]:
        return [key for (key,) in self._connection.execute("select restaurant from indexed order by number")]

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {key: number for number, key in enumerate(self.restaurants)}

    def _range(self, restaurant: int | None) -> tuple[int, int]:
        if restaurant is None:
            return 0, len(self.restaurants) << _RESTAURANT_SHIFT
        number = self._numbers[restaurant]
        return number << _RESTAURANT_SHIFT, (number + 1) << _RESTAURANT_SHIFT

    def matches(self, query: str, restaurant: int | None = None) -> Matches:
        rows = self._connection.execute(
            "select rowid from sentences_fts(?) where rowid >= ? and rowid < ? order by rowid",
            [query, *self._range(restaurant)],
        )
        return Matches(np.fromiter((key for (key,) in rows), np.int64))

    def leads(self, query: str, restaurant: int, ids: list[int]) -> list[tuple[int, str]]:
        """For some of the sentences that match, the text before the first match."""
        if not ids:
            return []
        # The + keeps SQLite from running the query again for each id.
        rows = self._connection.execute(
            """select rowid, highlight(sentences_fts, 0, char(1), '') from sentences_fts(?)
            where rowid >= ? and rowid < ? and +rowid in (select value from json_each(?))""",
            [query, *self._range(restaurant), json.dumps(ids)],
        )
        return [(key, marked.partition("\x01")[0]) for key, marked in rows]

    def read(self, ids: list[int]) -> dict[int, tuple[str, str | None]]:
        """Each sentence's text and date."""
        rows = self._connection.execute(
            "select s.id, text, date from json_each(?) cross join sentences s on s.id = value",
            [json.dumps(ids)],
        )
        return {key: (text, date) for key, text, date in rows}

    def latest(self, restaurant: int, query: str, since: str) -> list[tuple[str, str, int]]:
        """The text, date and tone of the newest sentences that have an opinion. `query` may be empty."""
        source = "sentences_fts(:query) f join sentences s on s.id = f.rowid" if query else "sentences s"
        key = "f.rowid" if query else "s.id"
        first, end = self._range(restaurant)
        return self._connection.execute(
            f"""select s.text, date, s.id & {_TONE_MASK} as tone from {source}
            where {key} >= :first and {key} < :end and date >= :since
            and tone in ({Tone.BLAME:d}, {Tone.PRAISE:d}) order by date desc limit {_LATEST}""",
            {"query": query, "first": first, "end": end, "since": since},
        ).fetchall()

    def history(self, restaurant: int, subject: str) -> dict[str, list[float]]:
        """The dated reviews' scores by month, such as "2024-01"."""
        row = self._connection.execute(
            "select months from histories where restaurant = ? and subject = ?", [restaurant, subject]
        ).fetchone()
        return json.loads(row[0]) if row else {}
