"""The guide's SQLite file: its schema, and reading it. Writing is in build.py."""

from __future__ import annotations

import json
import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from rasa_ssa.common.errors import SsaError, database_advice
from rasa_ssa.guide.sentences import SentenceIndex

logger = logging.getLogger(__name__)

APPLICATION_ID = 0x53534147  # "SSAG"
# Version 2 adds the tables that indexing.py writes. Any build brings an older file up to date.
SCHEMA_VERSION = 2
SCHEMA = f"""
pragma application_id = {APPLICATION_ID};
pragma user_version = 1;
create table settings (key text primary key, value text not null) without rowid;
-- What was imported. Ids are hashes of the content, so the order of importing leaves no trace.
create table listings (id integer primary key, name text, city text, branch text, cuisines text);
create table reviews (
    id integer primary key, listing integer not null references listings, digest integer not null,
    rating real, date text, pros_at integer, cons_at integer, text text not null, mined text
);
create index reviews_by_listing on reviews (listing);
-- What every build works out afresh from those.
create table restaurants (
    id integer primary key, label text not null unique, name_words text, branch_words text,
    city text, cuisines text, reviews integer
);
create table summaries (
    restaurant integer not null references restaurants, kind text, subject text, rank real, score real,
    mentions integer, praise integer, blame integer, first_date text, last_date text, details text,
    primary key (restaurant, kind, subject)
);
create index summaries_by_rank on summaries (kind, subject, rank, mentions, restaurant);
"""

Item = TypeVar("Item")

ASPECT, TOPIC = "aspect", "topic"
OVERALL = "overall"
# Fewer reviews than this are thin evidence.
ENOUGH_MENTIONS = 3
MAX_QUOTE_CHARACTERS = 220


class Restaurant(NamedTuple):
    """`label` is the name, with the branch if there are several. The words are folded for matching."""

    id: int
    label: str
    name_words: str
    branch_words: str
    city: str
    cuisines: str
    reviews: int


class Quote(NamedTuple):
    text: str
    date: str | None


def readability(sentence: str) -> int:
    """How well a sentence stands alone as a quote, from 0 to 3."""
    size = 2 if 30 <= len(sentence) <= 160 else 1 if 20 <= len(sentence) <= MAX_QUOTE_CHARACTERS else 0
    if '"' in sentence:
        return 0
    return size + 1 if sentence[0].isupper() else size


class Summary(NamedTuple):
    """What the reviews of one restaurant say of an aspect or a topic. Each review counts once.

    `rank` is the score pulled towards the middle when reviews are few.
    """

    restaurant: int
    kind: str
    subject: str
    rank: float
    score: float
    mentions: int
    praise: int
    blame: int
    first_date: str | None
    last_date: str | None
    praised: list[str]
    blamed: list[str]
    praising: list[Quote]
    blaming: list[Quote]

    @property
    def is_thin(self) -> bool:
        return self.mentions < ENOUGH_MENTIONS

    @property
    def is_split(self) -> bool:
        return min(self.praise, self.blame) > self.mentions / 3

    @property
    def phrases(self) -> list[str]:
        """Up to three typical phrases, with the minority's where it is a fifth or more."""
        return self._typical(self.praised, self.blamed)

    @property
    def quotes(self) -> list[Quote]:
        """Up to three sentences from reviews, chosen likewise."""
        return self._typical(self.praising, self.blaming)

    def _typical(self, good: list[Item], bad: list[Item]) -> list[Item]:
        major, minor = (good, bad) if self.praise >= self.blame else (bad, good)
        dissent = minor[:1] if min(self.praise, self.blame) >= self.mentions / 5 else []
        return major[: 3 - len(dissent)] + dissent


def file_identity(path: Path) -> tuple[int, int, int] | None:
    """Changes when a build replaces the file."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Report SQLite's errors as a file that is out of reach, or else damaged."""
    try:
        yield
    except (sqlite3.DatabaseError, json.JSONDecodeError, UnicodeDecodeError) as error:
        if any(sign in str(error) for sign in ("is locked", "unable to open")):
            raise SsaError(f"{path}: cannot read it ({error}). {database_advice(str(error))}") from error
        raise SsaError(
            f"{path}: damaged, or not a guide database ({error}). Restore it, or build into a new file."
        ) from error


def connect(path: Path) -> sqlite3.Connection:
    """Open a guide for reading, if this version understands it."""
    if not path.is_file():
        raise SsaError(f"{path}: no such guide. Make it with `rasa-ssa guide build FILE --db {path}`.")
    with readable(path):
        connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, check_same_thread=False)
        [(application, version)] = connection.execute(
            "select * from pragma_application_id, pragma_user_version"
        )
    if application != APPLICATION_ID:
        raise SsaError(f"{path}: not a guide database. Give --db another path.")
    if not 1 <= version <= SCHEMA_VERSION:
        raise SsaError(
            f"{path}: has schema version {version}, and this rasa-ssa reads up to {SCHEMA_VERSION}. "
            "Upgrade rasa-ssa, or build into a new file."
        )
    return connection


def setting(connection: sqlite3.Connection, key: str) -> Any:
    row = connection.execute("select value from settings where key = ?", [key]).fetchone()
    return json.loads(row[0]) if row else None


class Store:
    """One build of the guide, read-only."""

    def __init__(self, path: Path) -> None:
        self.identity = file_identity(path)
        self._connection = connect(path)
        self.vocabulary: dict[str, Any] = setting(self._connection, "vocabulary")
        rows = self._connection.execute("select * from restaurants order by label")
        self.restaurants = {row[0]: Restaurant._make(row) for row in rows}
        self.ids = {restaurant.label: key for key, restaurant in self.restaurants.items()}
        [(version,)] = self._connection.execute("pragma user_version")
        self._path = path
        self._index = SentenceIndex(self._connection) if version > 1 else None
        self._index_one = lru_cache(32)(lambda key: self._index_version_1([self.restaurants[key]]))

    def sentences(self, restaurant: int | None = None) -> SentenceIndex:
        """An index of this restaurant's sentences, or of all. Version 1 has none, so it is made here."""
        if self._index is None and restaurant is None:
            logger.warning(
                "Indexing an old guide. To do that only once: rasa-ssa guide build --db %s", self._path
            )
            self._index = self._index_version_1(list(self.restaurants.values()))
        return self._index or self._index_one(restaurant)

    @cached_property
    def _listings(self) -> dict[int, list[int]]:
        from rasa_ssa.guide.indexing import listings_of_version_1

        return listings_of_version_1(self._connection, self.restaurants.values())

    def _index_version_1(self, restaurants: list[Restaurant]) -> SentenceIndex:
        from rasa_ssa.guide.indexing import index_version_1

        return index_version_1(self._connection, restaurants, self._listings)

    def close(self) -> None:
        self._connection.close()

    def _select(self, where: str, *values: Any) -> list[Summary]:
        summaries = []
        for *head, details in self._connection.execute(f"select * from summaries where {where}", values):
            praised, blamed, praising, blaming = json.loads(details)[:4]  # version 1 has a fifth
            quotes = ([Quote(*quote) for quote in side] for side in (praising, blaming))
            summaries.append(Summary._make([*head, praised, blamed, *quotes]))
        return summaries

    def summary(self, restaurant: int, kind: str, subject: str) -> Summary | None:
        return next(
            iter(self._select("restaurant = ? and kind = ? and subject = ?", restaurant, kind, subject)), None
        )

    def aspects(self, restaurant: int) -> list[Summary]:
        """In the order in which the aspects are configured."""
        found = {s.subject: s for s in self._select("restaurant = ? and kind = ?", restaurant, ASPECT)}
        return [found[name] for name in self.vocabulary["aspects"] if name in found]

    def dishes(
        self, restaurant: int, limit: int, fits: Callable[[str], bool] = bool, *, worst: bool = False
    ) -> list[Summary]:
        """The best liked of the dishes that at least two reviews praise, or the reverse."""
        judged = (
            "blame > 1 and score < 2.8 order by rank"
            if worst
            else "praise > 1 and score >= 3.8 order by -rank"
        )
        query = (
            f"select subject from summaries where restaurant = ? and kind = ? and {judged}, -length(subject)"
        )
        names: dict[str, str] = {}  # by noun, since "cod" and "black cod" are much the same reviews
        for (subject,) in self._connection.execute(query, [restaurant, TOPIC]):
            noun = subject.rpartition(" ")[2]
            if len(names) < limit and noun in self.vocabulary["named_dishes"] and fits(subject):
                names.setdefault(noun, subject)
        return [summary for name in names.values() if (summary := self.summary(restaurant, TOPIC, name))]

    def ranks(self, kind: str, subject: str) -> list[tuple[int, float, int]]:
        """Each restaurant that has a summary of the subject, with its rank and its number of reviews."""
        query = "select restaurant, rank, mentions from summaries where kind = ? and subject = ?"
        return self._connection.execute(query, [kind, subject]).fetchall()
