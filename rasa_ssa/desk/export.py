"""Stored chats as dialogues, for `train` and `report`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.database import opened
from rasa_ssa.desk.store.schema import escalations, messages
from rasa_ssa.dialogues.turns import (
    AGENT,
    CUSTOMER,
    ESCALATED,
    FALSE_ALARM,
    SERVER,
    Dialogue,
    Turn,
    satisfaction_of,
)

_ROWS_AT_A_TIME = 1000


def read_desk(url: str | Path) -> Iterator[Dialogue]:
    """Yield each stored chat, a dialogue for each Rasa session, without holding the database in memory.

    `satisfaction` is the customer's rating. A turn's `sentiment` is an agent's correction, never the model's
    own guess. Turns are tagged `agent` (a person wrote it), `escalated` and `false_alarm`. Private notes and
    the desk's notices are left out.

    Raises:
        SsaError: The database is missing, damaged or of a newer version.
    """
    with opened(url) as database, database.read() as connection:
        yield from (dialogue for dialogue, _ in stored_sessions(connection))


def stored_sessions(connection: Any, senders: Any = None) -> Iterator[tuple[Dialogue, list[Any]]]:
    """Each session, with the row of each of its turns. `senders` is a query that narrows the customers."""
    triggered = sa.and_(escalations.c.sender == messages.c.sender, escalations.c.trigger == messages.c.key)
    query = (
        sa.select(messages, escalations.c.false_alarm, escalations.c.reason)
        .outerjoin(escalations, triggered)
        .where(messages.c.role.notin_((schema.NOTE, schema.NOTICE)))
        .order_by(messages.c.sender, messages.c.at, messages.c.id)
    )
    if senders is not None:
        query = query.where(messages.c.sender.in_(senders))
    rows = connection.execution_options(stream_results=True).execute(query).yield_per(_ROWS_AT_A_TIME)
    for sender, chat in groupby(rows, lambda row: row.sender):
        for number, (spoken, satisfaction) in enumerate(_sessions(chat), 1):
            yield Dialogue(f"{sender}#{number}", tuple(map(_turn, spoken)), satisfaction), spoken


def _sessions(rows: Iterable[Any]) -> Iterator[tuple[list[Any], str | None]]:
    sessions: list[list[Any]] = []
    ratings: dict[int, str | None] = {}
    for row in rows:
        data = row.data or {}
        if row.role != schema.EVENT:
            if data.get("opens_session") or not sessions:
                sessions.append([])
            sessions[-1].append(row)
        elif "rating" in data:
            # It is for the session that had ended, even if the customer has begun another since.
            about = data.get("about") or row.id
            rated = max((number for number, one in enumerate(sessions) if one[0].id <= about), default=0)
            ratings[rated] = satisfaction_of(data["rating"])
    return ((spoken, ratings.get(number)) for number, spoken in enumerate(sessions))


def _turn(row: Any) -> Turn:
    data = row.data or {}
    facts = {
        AGENT: row.role == schema.AGENT,
        ESCALATED: row.false_alarm is not None,
        FALSE_ALARM: row.false_alarm,
    }
    labels = data.get("labels") or {}
    if labels.get("sentiment") != row.label:  # a later correction outdates a grade
        labels = {"sentiment": row.label}
    return Turn(
        CUSTOMER if row.role == schema.CUSTOMER else SERVER,
        row.text,
        tags=tuple(tag for tag, holds in facts.items() if holds),
        intent=data.get("intent"),
        response=data.get("response"),
        timestamp=row.at,
        escalation=row.reason,
        **labels,
    )
