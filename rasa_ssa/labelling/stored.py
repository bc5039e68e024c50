"""Chooses turns from a desk's database for its labelling page, and keeps their labels beside them."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Mapping
from typing import Any

import sqlalchemy as sa

from rasa_ssa.desk.cases.edits import Refused
from rasa_ssa.desk.export import stored_sessions
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.schema import chats, messages
from rasa_ssa.dialogues.scores import Score
from rasa_ssa.labelling.choosing import ScoredChat, choose_turns
from rasa_ssa.labelling.rubric import excerpt

# Choosing shares a process with the bot, so it looks at no more than this.
_LATEST_CUSTOMERS = 500
_MOST_TURNS = 10_000


def turns_to_label(database: Database, agent: str, limit: int) -> list[dict[str, Any]]:
    """Turns of the latest chats, by the scores that were stored with them. Each agent gets another order."""
    latest = sa.select(chats.c.sender).order_by(chats.c.updated_at.desc()).limit(_LATEST_CUSTOMERS)
    rows_of: dict[str, list[Any]] = {}

    def scored(connection: Any) -> Iterator[ScoredChat]:
        size = sa.select(sa.func.count()).where(messages.c.sender == chats.c.sender).scalar_subquery()
        senders, turns = [], 0
        for sender, count in connection.execute(latest.add_columns(size)).all():
            if turns < _MOST_TURNS:
                senders.append(sender)
                turns += count
        for dialogue, rows in stored_sessions(connection, senders):
            rows_of[dialogue.id] = rows
            stored = ((row.data or {}).get("score") for row in rows)
            yield dialogue, [Score.from_dict(score) if score else None for score in stored]

    with database.read() as connection:
        choices = choose_turns(scored(connection), limit, seed=zlib.crc32(agent.encode()))
    return [
        {
            "sender": rows_of[dialogue.id][position].sender,
            "key": rows_of[dialogue.id][position].key,
            "at_random": at_random,
            "turns": [
                {"index": index, "role": turn.role, "text": turn.text}
                for index, turn in excerpt(dialogue, position).items()
            ],
        }
        for dialogue, position, at_random in choices
    ]


def save_labels(database: Database, sender: str, key: str, labels: Mapping[str, Any]) -> None:
    """Keep a `Turn`'s labels in its message's row, so that erasing the chat erases them too."""
    message = (messages.c.sender == sender, messages.c.key == key, messages.c.role == schema.CUSTOMER)
    with database.write() as connection:
        row = connection.execute(sa.select(messages.c.data).where(*message).with_for_update()).first()
        if row is None:
            raise Refused("This chat has no such message from the customer. It may have been erased.")
        data = {**(row.data or {}), "labels": dict(labels)}
        connection.execute(messages.update().where(*message).values(label=labels["sentiment"], data=data))
