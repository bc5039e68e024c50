"""The report on a desk's recent chats, from the scores that were stored as they happened.

Run as a program, it reads `[database, days]` as JSON and prints the report's data. `LiveReport` does that.
"""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.export import stored_sessions
from rasa_ssa.desk.store.database import opened
from rasa_ssa.desk.store.pages.figures import case_figures
from rasa_ssa.desk.store.schema import chats
from rasa_ssa.dialogues import Dialogue
from rasa_ssa.dialogues.scores import Satisfaction, Score
from rasa_ssa.escalation import Escalator
from rasa_ssa.reports.scoring import ScoredDialogue, escalations
from rasa_ssa.reports.summary import summarise
from rasa_ssa.satisfaction.folder import BUNDLED, checked_config

MOST_CUSTOMERS = 10_000
_UNSCORED = Satisfaction(0.0, 1.0, 0.0)  # never shown: the report leaves such a chat out


def recent_report(address: str, days: int) -> dict[str, Any]:
    since = time.time() - days * 86_400
    active = sa.select(chats.c.sender).where(chats.c.updated_at >= since)
    latest = active.order_by(chats.c.updated_at.desc()).limit(MOST_CUSTOMERS)
    with opened(address) as database, database.read() as connection:
        customers = connection.scalar(sa.select(sa.func.count()).select_from(active.subquery()))
        whose = (
            f"the latest {MOST_CUSTOMERS:,} of {customers:,} customers"
            if customers > MOST_CUSTOMERS
            else "the desk"
        )
        rules = Escalator(thresholds=checked_config(BUNDLED).thresholds)
        sessions = stored_sessions(connection, latest)
        scored = (_scored(dialogue, rows, rules) for dialogue, rows in sessions if rows[-1].at >= since)
        report = summarise(scored, origin=f"Live from {whose}, as scored at the time")
        return {**report, "desk": case_figures(connection, since)}


def _scored(dialogue: Dialogue, rows: Sequence[Any], rules: Escalator) -> ScoredDialogue:
    # A stored score counts turns as the tracker does, so its clue is found by the message's key.
    positions = {row.key: index for index, row in enumerate(rows)}
    scores = [
        replace(Score.from_dict(data["score"]), clue=positions.get(data.get("clue")))
        if "score" in data
        else None
        for data in (row.data or {} for row in rows)
    ]
    last = next(filter(None, reversed(scores)), None)
    return ScoredDialogue(
        dialogue, scores, escalations(dialogue, scores, rules), last.satisfaction if last else _UNSCORED
    )


if __name__ == "__main__":
    try:
        json.dump(recent_report(*json.load(sys.stdin)), sys.stdout)
    except SsaError as error:
        sys.exit(str(error))
