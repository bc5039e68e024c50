"""Erasing one customer's data, and purging old data."""

from __future__ import annotations

import time
from typing import Any, NamedTuple

import sqlalchemy as sa

from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.schema import DELIVERED, FAILED, OWNED, PENDING, cases, chats, messages, outbox

_DAY = 86_400
_CHATS_AT_A_TIME = 500  # short transactions, so that a running desk is not held up
_RECEIPT_DAYS = 7


class Removed(NamedTuple):
    chats: int = 0
    messages: int = 0
    cases: int = 0


def erase(database: Database, sender: str) -> Removed:
    """Remove a chat with its cases, notes, rating and undelivered alerts."""
    with database.write() as connection:
        if not _lock(connection, chats.c.sender == sender):
            raise SsaError(f"The desk has no chat with the sender id {sender!r}. A case's page shows the id.")
        chat = connection.execute(sa.select(chats).where(chats.c.sender == sender)).one()
        state = connection.execute(sa.select(cases.c.state).where(cases.c.id == chat.case_id)).scalar()
        # Its tracker is paused, and without the case nothing would ever resume it.
        if state in OWNED or chat.unmirrored:
            raise SsaError("The bot is paused in this chat. Resolve it while Rasa is running, then erase it.")
        removed = _remove(connection, [sender])
    _drop_old_pages(database)
    return removed


def purge(database: Database, days: float) -> Removed:
    """Remove the chats in which nothing has happened for `days`, except those with work outstanding."""
    undelivered = sa.exists().where(outbox.c.sender == chats.c.sender, outbox.c.state == PENDING)
    old = sa.and_(
        chats.c.updated_at < time.time() - days * _DAY,
        chats.c.case_id.is_(None),
        chats.c.unmirrored == 0,
        ~undelivered,
    )
    total = Removed()
    while True:
        with database.write() as connection:
            query = sa.select(chats.c.sender).where(old).limit(_CHATS_AT_A_TIME)
            candidates = connection.execute(query).scalars().all()
            if not candidates:
                break
            still_old = sa.and_(chats.c.sender.in_(candidates), old)
            _lock(connection, still_old)
            senders = connection.execute(sa.select(chats.c.sender).where(still_old)).scalars().all()
            total = Removed(*map(sum, zip(total, _remove(connection, senders), strict=True)))
    _drop_old_pages(database)
    return total


def tidy_outbox(database: Database) -> None:
    """Forget deliveries too old to be repeated, and fail those whose destination has left the settings."""
    old = outbox.c.created_at < time.time() - _RECEIPT_DAYS * _DAY
    with database.write() as connection:
        connection.execute(outbox.delete().where(outbox.c.state == DELIVERED, old))
        abandoned = outbox.update().where(outbox.c.state == PENDING, old)
        connection.execute(abandoned.values(state=FAILED, error="no server has tried to send it"))


def _lock(connection: Any, which: Any) -> int:
    return int(connection.execute(chats.update().where(which).values(revision=chats.c.revision + 1)).rowcount)


def _remove(connection: Any, senders: list[str]) -> Removed:
    counts = [
        connection.execute(table.delete().where(table.c.sender.in_(senders))).rowcount
        for table in (chats, messages, cases, outbox)
    ]
    return Removed(*counts[:3])


def _drop_old_pages(database: Database) -> None:
    """SQLite's log would otherwise keep the deleted text."""
    if database.is_sqlite:
        with database.read() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
