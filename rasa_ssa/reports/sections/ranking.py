"""Ranks the responses and intents after which calm customers turn negative. See docs/report.md."""

from __future__ import annotations

import hashlib
import sqlite3
from bisect import bisect
from typing import Any

from rasa_ssa.dialogues.turns import payload_intent
from rasa_ssa.reports.scoring import ScoredDialogue
from rasa_ssa.reports.sections.estimates import Estimate, Tally, estimates
from rasa_ssa.reports.sections.moods import ALREADY_UNHAPPY, CALM, LEFT, SOURED, Exchange, exchanges
from rasa_ssa.reports.sections.wording import clipped, normalised, sentences

FEWEST_ANSWERS = 3
_MOST_COMPARED = 5000
_MOST_SHOWN = 100
_MOST_WITH_EXAMPLES = 25
_EXAMPLES = 3
_LONGEST_REPLY = 1000
# An uneasy customer sours more easily, so a reply is compared with others to customers in the same band.
_RISK_BANDS = (0.1, 0.25, 0.5)
# A band with few other replies in it borrows this many exchanges at the overall rate.
_BORROWED = 10
_RESPONSE, _INTENT = "responses", "intents"
_NAME, _TEXT, _SENTENCE = "name", "text", "sentence"

_SCHEMA = """
CREATE TABLE exchanges (
    id INTEGER PRIMARY KEY, chat INT, band INT, outcome INT,
    chat_id TEXT, asked TEXT, said TEXT, reaction TEXT, negative REAL
);
CREATE TABLE suspects (exchange INT, kind TEXT, basis TEXT, key TEXT, text TEXT);
CREATE TABLE bands (band INTEGER PRIMARY KEY, band_calm INT, band_soured INT);
CREATE TABLE culprits (key TEXT PRIMARY KEY, low REAL);
"""
_BANDS = f"""
INSERT INTO bands SELECT band, count(*), sum(outcome = {SOURED}) FROM exchanges
WHERE outcome IN ({CALM}, {SOURED}) GROUP BY band
"""
_RARE_TEXTS = f"""
SELECT exchange, text FROM suspects WHERE basis = '{_TEXT}' AND key IN (
    SELECT key FROM suspects WHERE basis = '{_TEXT}' GROUP BY key HAVING count(*) < {FEWEST_ANSWERS}
)
"""
# `others` is how many exchanges without the suspect its `usual` rate rests on.
_TALLIES = f"""
WITH once AS (
    SELECT key, exchange, min(basis) AS basis, max(text) AS text FROM suspects WHERE kind = ? GROUP BY 1, 2
), by_band AS (
    SELECT key, band, min(basis) AS basis, max(text) AS text, count(*) AS sent,
        sum(outcome IN ({CALM}, {SOURED})) AS calm, sum(outcome = {SOURED}) AS soured,
        sum(outcome = {ALREADY_UNHAPPY}) AS already_unhappy, sum(outcome = {LEFT}) AS ended
    FROM once JOIN exchanges ON id = exchange GROUP BY 1, 2
), compared AS (
    SELECT by_band.*, band_calm - calm + {_BORROWED}.0 AS others, band_soured - soured
        + (SELECT {_BORROWED}.0 * sum(band_soured) / sum(band_calm) FROM bands) AS others_soured
    FROM by_band LEFT JOIN bands USING (band)
)
SELECT key, min(basis) AS basis, max(text) AS text, sum(sent) AS sent, sum(calm) AS calm,
    sum(soured) AS soured, sum(already_unhappy) AS already_unhappy, sum(ended) AS ended,
    sum(calm * others_soured / others) / sum(calm) AS usual,
    sum(calm) * sum(calm) / sum(calm * calm / others) AS others
FROM compared GROUP BY key HAVING sum(calm) >= {FEWEST_ANSWERS}
ORDER BY sum(calm) DESC, key LIMIT {_MOST_COMPARED}
"""
_ACQUIT = f"""
DELETE FROM suspects WHERE kind = '{_RESPONSE}'
AND coalesce((SELECT low FROM culprits WHERE key = suspects.key), 0) < (
    SELECT max(low) FROM suspects other INDEXED BY by_exchange JOIN culprits USING (key)
    WHERE other.exchange = suspects.exchange AND other.kind = '{_RESPONSE}'
)
"""
_WORST_REACTIONS = f"""
SELECT chat_id AS chat, asked, said, reaction, max(negative) AS negative
FROM suspects JOIN exchanges ON id = exchange WHERE kind = ? AND key = ? AND outcome = {SOURED}
GROUP BY reaction ORDER BY negative DESC LIMIT {_EXAMPLES}
"""


class Ranking:
    """Keeps every exchange in a scratch database, so that any number of distinct replies fits in memory."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript(_SCHEMA)

    def add(self, chat_number: int, chat: ScoredDialogue) -> None:
        for exchange in exchanges(chat):
            example: tuple[Any, ...] = (None,) * 5
            if exchange.outcome == SOURED and exchange.reaction:
                said = "\n".join(reply.text for reply in exchange.replies)
                texts = (chat.dialogue.id, exchange.asked.text if exchange.asked else "", said)
                example = (*map(clipped, (*texts, exchange.reaction.text)), exchange.reaction.negative)
            number = self._database.execute(
                "INSERT INTO exchanges VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                (chat_number, bisect(_RISK_BANDS, exchange.risk), exchange.outcome, *example),
            ).lastrowid
            self._suspect([(number, *suspect) for suspect in _suspects(exchange)])

    def finish(self) -> dict[str, Any]:
        """The two rankings, worst first, and the counts that they are measured against. Call it once."""
        database = self._database
        database.execute(_BANDS)
        # A reply whose text varies each time is judged by those of its sentences that recur.
        database.execute(f"CREATE TABLE rare AS {_RARE_TEXTS}")
        for number, text in database.execute("SELECT * FROM rare"):
            self._suspect([(number, _RESPONSE, _SENTENCE, _text_key(part), part) for part in sentences(text)])
        database.execute("CREATE INDEX by_exchange ON suspects (exchange)")
        database.execute("CREATE INDEX by_key ON suspects (kind, key, exchange)")
        # "Anything else?" is not to blame for the exchanges that it shares with a clearly worse reply.
        culprits = [(row["key"], estimate.low) for row, estimate in self._judged(_RESPONSE) if estimate.clear]
        if culprits:
            database.executemany("INSERT INTO culprits VALUES (?, ?)", culprits)
            database.execute(_ACQUIT)
        outcomes = dict(map(tuple, database.execute("SELECT outcome, count(*) FROM exchanges GROUP BY 1")))
        return {
            "calm": outcomes.get(CALM, 0) + outcomes.get(SOURED, 0),
            "soured": outcomes.get(SOURED, 0),
            "fewest_answers": FEWEST_ANSWERS,
            **{kind: self._table(kind) for kind in (_RESPONSE, _INTENT)},
        }

    def _suspect(self, rows: list[tuple[Any, ...]]) -> None:
        self._database.executemany("INSERT INTO suspects VALUES (?, ?, ?, ?, ?)", rows)

    def _judged(self, kind: str) -> list[tuple[sqlite3.Row, Estimate]]:
        rows = self._database.execute(_TALLIES, (kind,)).fetchall()
        tallies = [Tally(*(row[field] for field in Tally._fields)) for row in rows]
        return list(zip(rows, estimates(tallies), strict=True))

    def _table(self, kind: str) -> dict[str, Any]:
        judged = sorted(self._judged(kind), key=lambda pair: (not pair[1].clear, -pair[1].excess))
        rows: list[dict[str, Any]] = []
        for row, estimate in judged[:_MOST_SHOWN]:
            wanted = len(rows) < _MOST_WITH_EXAMPLES
            examples = self._database.execute(_WORST_REACTIONS, (kind, row["key"])) if wanted else ()
            rows.append(
                {
                    "key": row["key"],
                    "name": row["key"] if row["basis"] == _NAME else None,
                    "text": clipped(row["text"]),
                    **{
                        name: row[name]
                        for name in ("basis", "sent", "calm", "soured", "already_unhappy", "ended")
                    },
                    **estimate._asdict(),
                    "examples": [dict(example) for example in examples],
                }
            )
        return {"compared": len(judged), "rows": rows}


def _suspects(exchange: Exchange) -> list[tuple[str, str, str, str]]:
    found = []
    for reply in exchange.replies:
        text = clipped(reply.text.strip(), _LONGEST_REPLY)
        if reply.response:
            found.append((_RESPONSE, _NAME, clipped(reply.response), clipped(text)))
        elif text:
            found.append((_RESPONSE, _TEXT, _text_key(text), text))
    if (asked := exchange.asked) and (intent := asked.intent or payload_intent(asked.text)):
        found.append((_INTENT, _NAME, clipped(intent), clipped(asked.text)))
    return found


def _text_key(text: str) -> str:
    return f'"{hashlib.sha256(normalised(text).encode()).hexdigest()[:20]}'  # no name starts with a quote
