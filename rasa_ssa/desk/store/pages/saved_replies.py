"""The replies that a team keeps for common questions. Every agent sees them all."""

from __future__ import annotations

from typing import Any

import sqlalchemy as sa

from rasa_ssa.desk.store.chats.transcripts import storable
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.pages.views import dicts
from rasa_ssa.desk.store.schema import saved_replies


def listed(database: Database) -> list[dict[str, Any]]:
    with database.read() as connection:
        return dicts(connection.execute(sa.select(saved_replies).order_by(saved_replies.c.text)))


def add(database: Database, text: str, author: str) -> None:
    """Saving the same text again changes nothing."""
    with database.write() as connection:
        connection.execute(saved_replies.delete().where(saved_replies.c.text == storable(text)))
        connection.execute(saved_replies.insert().values(text=storable(text), author=author))


def remove(database: Database, number: int) -> None:
    with database.write() as connection:
        connection.execute(saved_replies.delete().where(saved_replies.c.id == number))
