"""What the unhappy and the unanswered messages are about. See docs/report.md."""

from __future__ import annotations

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from rasa_ssa.dialogues import CUSTOMER
from rasa_ssa.dialogues.turns import AGENT
from rasa_ssa.escalation import History
from rasa_ssa.escalation.history import Exchange
from rasa_ssa.escalation.loops import BotLoop
from rasa_ssa.escalation.phrases import is_acknowledgement
from rasa_ssa.reports.scoring import ScoredDialogue
from rasa_ssa.reports.sections.moods import mood_of
from rasa_ssa.reports.sections.themes.grouping import Grouping, topic_words
from rasa_ssa.reports.sections.wording import clipped, normalised
from rasa_ssa.satisfaction import Model
from rasa_ssa.satisfaction.inputs import words_of

UNHAPPY, UNANSWERED = "unhappy", "unanswered"
FEWEST_CHATS = 3

_ORDINARY = "ordinary"
_SAMPLED, _SAMPLED_ORDINARY = 1500, 500
_MOST_THEMES = 20
_EXAMPLES = 3
_SLICES = 12
_CANDIDATE_NAMES = 30
_NAME_BYTES = range(12, 100)
# A shorter message is likely a name, a date or the like, and not what the customer came about.
_SHORTEST_REQUEST_BYTES = 15

_SCHEMA = """
CREATE TABLE messages (chat INT, kind TEXT, key TEXT, text TEXT, asked TEXT, reply TEXT, response TEXT);
CREATE TABLE wordings (
    kind TEXT, key TEXT, subject TEXT, times INT, luck INT, theme INT, typical REAL, PRIMARY KEY (kind, key)
);
CREATE VIEW themed AS SELECT messages.*, subject, theme, typical, times, chats.id AS chat_id, started
FROM messages JOIN wordings USING (kind, key) JOIN chats ON number = chat;
"""
_COUNT_WORDING = """
INSERT INTO wordings VALUES (?, ?, ?, 1, ?, NULL, NULL)
ON CONFLICT (kind, key) DO UPDATE SET times = times + 1
"""
_SAMPLE = "SELECT subject FROM wordings WHERE kind = ? ORDER BY times DESC, luck LIMIT ?"
_LARGEST = f"""
SELECT theme, count(*) AS messages, count(DISTINCT chat) AS chats FROM themed
WHERE kind = ? AND theme IS NOT NULL GROUP BY theme HAVING chats >= {FEWEST_CHATS}
ORDER BY chats DESC, messages DESC, theme LIMIT {_MOST_THEMES}
"""
_OF_THEME = "FROM themed WHERE kind = :kind AND theme = :theme"
_SUBJECTS = f"""
SELECT subject, typical * (1 + 0.5 * times / :messages) AS merit {_OF_THEME}
GROUP BY key ORDER BY merit DESC LIMIT {_CANDIDATE_NAMES}
"""
_WORDINGS = f"""
SELECT min(chat), chat_id AS chat, asked, reply, text {_OF_THEME}
GROUP BY key, text ORDER BY typical * count(*) DESC LIMIT {_EXAMPLES}
"""
_USUAL_RESPONSE = f"""
SELECT response AS name, count(*) AS times {_OF_THEME} AND response IS NOT NULL
GROUP BY response ORDER BY times DESC, name
"""
_SLICE = f"min(CAST((started - :first) * {_SLICES} / :length AS INT), {_SLICES - 1})"


class _Message(NamedTuple):
    kind: str
    subject: str
    """What it is grouped by: its own text or, if that names no topic, the customer's last one that did."""
    text: str
    asked: str = ""
    reply: str = ""
    """The one before an unhappy message, or the one after an unanswered message."""
    response: str | None = None


class Themes:
    """Keeps the messages in a scratch database, beside the `chats` table of `Periods`."""

    def __init__(self, database: sqlite3.Connection, model: Model) -> None:
        self._database, self._model = database, model
        self._ordinary: set[str] = set()
        database.executescript(_SCHEMA)

    def add(self, number: int, chat: ScoredDialogue) -> None:
        for kind, subject, *example in _messages(chat):
            if kind == _ORDINARY:
                if len(self._ordinary) < _SAMPLED_ORDINARY:
                    self._ordinary.add(subject)
                continue
            key = normalised(subject)
            self._database.execute(_COUNT_WORDING, (kind, key, subject, zlib.crc32(key.encode())))
            self._database.execute(
                "INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?)", (number, kind, key, *example)
            )

    def finish(self) -> dict[str, Any]:
        """The themes of each kind, largest first. Call it once."""
        self._database.execute("CREATE INDEX by_wording ON messages (kind, key)")
        return {"fewest_chats": FEWEST_CHATS, **{kind: self._of_kind(kind) for kind in (UNHAPPY, UNANSWERED)}}

    def _of_kind(self, kind: str) -> dict[str, Any]:
        database = self._database
        (total,) = database.execute("SELECT count(*) FROM messages WHERE kind = ?", (kind,)).fetchone()
        if not total:
            return {"messages": 0, "rows": []}
        sample = [text for (text,) in database.execute(_SAMPLE, (kind, _SAMPLED))]
        grouping = Grouping(self._model, sample, sorted(self._ordinary))
        for row, text in database.execute("SELECT rowid, subject FROM wordings WHERE kind = ?", (kind,)):
            if place := grouping.place(text):
                database.execute("UPDATE wordings SET theme = ?, typical = ? WHERE rowid = ?", (*place, row))
        rows = [
            self._described({**row, "kind": kind, "keywords": grouping.keywords(row["theme"])})
            for row in database.execute(_LARGEST, (kind,)).fetchall()
        ]
        return {"messages": total, "rows": rows}

    def _described(self, theme: dict[str, Any]) -> dict[str, Any]:
        run = self._database.execute
        response = run(_USUAL_RESPONSE, theme).fetchone()
        examples = run(_WORDINGS, theme)
        return {
            **theme,
            "name": _name(run(_SUBJECTS, theme), set(theme["keywords"])),
            "response": response and dict(response),
            "trend": self._trend(theme),
            "examples": [{key: row[key] for key in ("chat", "asked", "reply", "text")} for row in examples],
        }

    def _trend(self, theme: dict[str, Any]) -> list[float | None]:
        """The share of chats that have the theme, in equal slices of time. None for a slice with no chats."""
        run = self._database.execute
        first, last = run("SELECT min(started), max(started) FROM chats").fetchone()
        if first == last:
            return []
        values = {**theme, "first": first, "length": last - first}
        every, themed = (
            dict(map(tuple, run(f"SELECT {_SLICE}, count(DISTINCT {chat}) {source} GROUP BY 1", values)))
            for chat, source in (("number", "FROM chats"), ("chat", _OF_THEME))
        )
        return [themed.get(one, 0) / every[one] if one in every else None for one in range(_SLICES)]


def _name(subjects: Iterable[sqlite3.Row], keywords: set[str]) -> str:
    """A typical message that has the theme's keywords, and is neither one word nor a paragraph."""

    def merit(row: sqlite3.Row) -> float:
        found = len(keywords.intersection(topic_words(row["subject"])))
        return float(row["merit"] * (1 + found) * (3 if len(row["subject"].encode()) in _NAME_BYTES else 1))

    return str(max(subjects, key=merit)["subject"])


def _messages(chat: ScoredDialogue) -> Iterator[_Message]:
    """The typed messages. One that is both unhappy and unanswered comes twice."""
    exchanges, history = [], History()
    for turn, score in zip(chat.dialogue.turns, chat.scores, strict=True):
        history.add(turn, score)
        if turn.role == CUSTOMER:
            exchanges.append(history.exchanges[-1])
    request = ""
    for before, now in zip([None, *exchanges], exchanges, strict=False):
        if not (text := clipped(words_of(now.turn.text))):
            continue
        mood, has_topic = mood_of(now.turn, now.score), bool(topic_words(text))
        is_unhappy, is_unanswered = mood and mood.label == "negative", _is_unanswered(now)
        if is_unhappy and has_topic:
            yield _Message(UNHAPPY, text, text, clipped(before.turn.text) if before else "", *_reply(before))
        elif is_unhappy:
            yield _Message(UNHAPPY, request, text, request, *_reply(before))
        if is_unanswered:
            yield _Message(UNANSWERED, text, text, "", *_reply(now))
        if not is_unhappy and not is_unanswered:
            yield _Message(_ORDINARY, text, text)
        if has_topic and not now.slot and len(text.encode()) >= _SHORTEST_REQUEST_BYTES:
            request = text


def _is_unanswered(exchange: Exchange) -> bool:
    by_a_person = any(AGENT in reply.tags for reply in exchange.replies)
    return (
        BotLoop().was_not_understood(exchange)
        and not by_a_person
        and not is_acknowledgement(exchange.turn.text)
    )


def _reply(exchange: Exchange | None) -> tuple[str, str | None]:
    replies = exchange.replies if exchange else []
    name = next((reply.response for reply in replies if reply.response), None)
    return clipped("\n".join(reply.text for reply in replies)), name and clipped(name)
