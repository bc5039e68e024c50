"""Compares the chats before a moment with those after it, to show whether a fix worked."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Mapping
from datetime import datetime, timezone
from typing import Any

from rasa_ssa.reports.scoring import ScoredDialogue
from rasa_ssa.reports.sections.estimates import changes
from rasa_ssa.reports.sections.moods import CALM, SOURED
from rasa_ssa.reports.sections.themes import UNANSWERED, UNHAPPY
from rasa_ssa.reports.sections.trend import plausible
from rasa_ssa.reports.sections.wording import clipped

_ROWS_OF_A_KIND = 8
_DAY = 86_400

_SCHEMA = """
CREATE TABLE chats (
    number INTEGER PRIMARY KEY, id TEXT, started REAL, unsatisfied INT, rated_unsatisfied INT, escalates INT
)
"""
# Each of these gives rows of when a chat started, and whether the bad thing happened: 1, 0 or unknown.
_ANSWERED = f"""
SELECT started, outcome = {SOURED} AS happened FROM exchanges JOIN chats ON number = chat
WHERE outcome IN ({CALM}, {SOURED})
"""
_OVERALL = {
    "Chats predicted unsatisfied": "SELECT started, unsatisfied AS happened FROM chats",
    "Chats rated unsatisfied": "SELECT started, rated_unsatisfied AS happened FROM chats",
    "Chats that would escalate": "SELECT started, escalates AS happened FROM chats",
    "Replies that soured a calm customer": _ANSWERED,
}
_SUSPECT = f"{_ANSWERED} AND exchanges.id IN (SELECT exchange FROM suspects WHERE kind = ? AND key = ?)"
_THEME = """
SELECT started, number IN (SELECT chat FROM themed WHERE kind = ? AND theme = ?) AS happened FROM chats
"""


class Periods:
    """Keeps a row for each chat in the scratch database that `Ranking` and `Themes` also fill."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute(_SCHEMA)

    def add(self, number: int, chat: ScoredDialogue) -> None:
        dialogue = chat.dialogue
        self._database.execute(
            "INSERT INTO chats VALUES (?, ?, ?, ?, ?, ?)",
            (
                number,
                clipped(dialogue.id),
                plausible(dialogue.started) and dialogue.started,
                chat.satisfaction.label == "unsatisfied" if chat.was_read else None,
                dialogue.satisfaction and dialogue.satisfaction == "unsatisfied",
                any(chat.escalations),
            ),
        )

    def compare(
        self, moment: datetime | None, ranking: Mapping[str, Any], themes: Mapping[str, Any] | None
    ) -> dict[str, Any] | None:
        """The figures on either side of `moment`, or else of the middle. None if no chat has a time."""
        first, last = self._database.execute("SELECT min(started), max(started) FROM chats").fetchone()
        if first is None:
            return None
        split = moment.timestamp() if moment else _middle(first, last)
        chats = [total for _, total in self._counts(split, "SELECT started, 0 AS happened FROM chats")]
        rows = [
            {"kind": kind, "name": name, "before": before, "after": after}
            for kind, name, *query in _questions(ranking, themes)
            for before, after in [self._counts(split, *query)]
            if all(chats) and (before[0] or after[0])
        ]
        verdicts = changes([(row["before"], row["after"]) for row in rows])
        return {
            "split": f"{datetime.fromtimestamp(split, timezone.utc):%Y-%m-%d %H:%M}",
            "chosen": moment is not None,
            "chats": chats,
            "rows": [{**row, "change": change} for row, change in zip(rows, verdicts, strict=True)],
        }

    def _counts(self, split: float, query: str, *values: Any) -> list[tuple[int, int]]:
        """Before and after: how often it happened, and out of how many."""
        grouped = f"SELECT started >= ?, total(happened), count(happened) FROM ({query}) GROUP BY 1"
        rows = self._database.execute(grouped, (split, *values))
        found = {is_after: (int(happened), total) for is_after, happened, total in rows}
        return [found.get(is_after, (0, 0)) for is_after in (0, 1)]


def _middle(first: float, last: float) -> float:
    """At midnight, if the chats cover several days."""
    middle = (first + last) / 2
    return round(middle / _DAY) * _DAY if last - first > 2 * _DAY else middle


def _questions(ranking: Mapping[str, Any], themes: Mapping[str, Any] | None) -> Iterator[tuple[Any, ...]]:
    """Each row's kind, name, query and the query's values.

    Rows are chosen on both periods together. The worst of the first period alone would improve by chance.
    """
    yield from (("overall", name, query) for name, query in _OVERALL.items())
    for kind in ("responses", "intents"):
        for row in ranking[kind]["rows"][:_ROWS_OF_A_KIND]:
            if row["excess"] > 0:
                yield kind, row["name"] or row["text"], _SUSPECT, kind, row["key"]
    for kind in (UNHAPPY, UNANSWERED):
        for row in themes[kind]["rows"][:_ROWS_OF_A_KIND] if themes else ():
            yield kind, row["name"], _THEME, kind, row["theme"]
