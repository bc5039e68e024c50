"""Erasing one customer's data, and purging old data."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa

from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.bookkeeping import RUNNING, SAVED, erasures, turns
from rasa_ssa.desk.store.chats.journal import erasure_digest
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.schema import (
    DELIVERED,
    FAILED,
    FOLLOW_UP,
    OWNED,
    PENDING,
    cases,
    chats,
    meta,
    outbox,
)
from rasa_ssa.dialogues.ids import alias, alias_advice, sender_of

_DAY = 86_400

COPY_BACK_SECONDS = _DAY
"""The desk copies from a tracker only lines this recent, so it remembers an erasure for as long."""

_CHATS_AT_A_TIME = 500  # short transactions, so that a running desk is not held up
_RECEIPT_DAYS = 7
_RASA_SECONDS = 5
_READERS_SECONDS = 10
_ANSWERING_SECONDS = 10  # a replica renews a running turn every second
_POLL_SECONDS = 0.05
_UNSCRUBBED = "unscrubbed"  # a row of `meta`, for as long as SQLite's files may hold deleted text


class Removed(NamedTuple):
    chats: int = 0
    messages: int = 0
    cases: int = 0


@dataclass(frozen=True)
class Erased:
    messages: int
    cases: int
    remaining: list[str]
    """A sentence for each copy that is left. Empty if the desk and the tracker store have none."""

    @property
    def summary(self) -> str:
        where = (
            "from the desk, but not everywhere"
            if self.remaining
            else "from the desk and from Rasa's tracker store"
        )
        return "\n".join(
            [
                f"Erased the chat {where}. Messages: {self.messages}. Cases: {self.cases}.",
                *self.remaining,
                "Your event broker, webhook receivers, Slack, Chatwoot, logs and backups keep their copies.",
            ]
        )


def erase(database: Database, chat_id: str, erase_tracker: Callable[[str], bool] = lambda _: False) -> Erased:
    """Remove a chat with its cases, notes, rating, undelivered alerts and tracker.

    Args:
        database: The desk's.
        chat_id: A sender id, or another id for it: a report's session, such as `ada#2`, or an alias.
        erase_tracker: Deletes a sender's tracker and returns whether there was one, or raises `SsaError`.
            Unless it finds one, a running Rasa is asked to do it.

    Raises:
        SsaError: There is no such chat, or it is in use.
    """
    senders = _senders_meant(database, chat_id)
    with database.write() as connection:
        sender = next((one for one in senders if _lock(connection, chats.c.sender == one)), None)
        if sender is not None:
            _require_idle(connection, sender)
            removed = _remove(database, connection, [sender])
            _change_erasure(database, connection, sender, tracker=sender)
    if sender is None:  # a purge may have left only the tracker
        if any(map(erase_tracker, senders)):
            return Erased(0, 0, [])
        unknown = f"The desk has no chat with the sender id {chat_id!r}. A case's page shows the id."
        raise SsaError(unknown + alias_advice(chat_id))
    remaining = [_erase_tracker(database, sender, erase_tracker)]
    if not _until(lambda: scrub(database), _READERS_SECONDS):
        remaining.append(
            f"A report or another program is still reading {database.name}, so the text is in that file "
            "until it has finished. It then goes by itself."
        )
    return Erased(removed.messages, removed.cases, list(filter(None, remaining)))


def trackers_to_erase(database: Database) -> list[str]:
    query = sa.select(erasures.c.tracker).where(erasures.c.tracker.is_not(None))
    with database.read() as connection:
        return list(connection.execute(query).scalars())


def finish_erasure(database: Database, sender: str, error: str | None = None) -> None:
    """The sender's tracker is erased or, with an `error`, never can be."""
    with database.write() as connection:
        _change_erasure(database, connection, sender, tracker=None, error=error)
        _mark_unscrubbed(database, connection)


def purge(database: Database, days: float, follow_ups: bool = False) -> Removed:
    """Remove the chats in which nothing has happened for `days`, except those with work outstanding.

    With `follow_ups`, a follow-up that nobody has touched for that long counts as no work.
    """
    undelivered = sa.exists().where(outbox.c.sender == chats.c.sender, outbox.c.state == PENDING)
    unsaved = sa.exists().where(turns.c.sender == chats.c.sender, turns.c.state != SAVED)
    is_free = chats.c.case_id.is_(None)
    if follow_ups:
        is_free |= sa.exists().where(cases.c.id == chats.c.case_id, cases.c.state == FOLLOW_UP)
    is_idle = chats.c.updated_at < time.time() - days * _DAY
    old = sa.and_(is_idle, is_free, chats.c.unmirrored == 0, ~undelivered, ~unsaved)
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
            total = Removed(*map(sum, zip(total, _remove(database, connection, senders), strict=True)))
    scrub(database)
    return total


def scrub(database: Database) -> bool:
    """Clear deleted text from the search index and SQLite's log. False while a reader still needs the log."""
    mark = meta.c.name == _UNSCRUBBED
    with database.read() as connection:
        marked_at = connection.execute(sa.select(meta.c.value).where(mark)).scalar()
    if marked_at is None:
        return True
    if not database.empty_log():  # first, so that the index is not rewritten on each try while a reader lasts
        return False
    with database.write() as connection:
        schema.compact_search(connection)
    if not database.empty_log():
        return False
    with database.write() as connection:
        connection.execute(meta.delete().where(mark, meta.c.value == marked_at))
    return True


def tidy(database: Database) -> None:
    """Forget old deliveries and erasures, and fail the deliveries whose destination has left the settings."""
    old = outbox.c.created_at < time.time() - _RECEIPT_DAYS * _DAY
    with database.write() as connection:
        connection.execute(outbox.delete().where(outbox.c.state == DELIVERED, old))
        abandoned = outbox.update().where(outbox.c.state == PENDING, old)
        connection.execute(abandoned.values(state=FAILED, error="no server has tried to send it"))
        done = (erasures.c.at < time.time() - COPY_BACK_SECONDS, erasures.c.tracker.is_(None))
        connection.execute(erasures.delete().where(*done))


def _senders_meant(database: Database, chat_id: str) -> list[str]:
    """The senders that an id may mean, likeliest first.

    A report's id has a session number. It, or a webhook's, may be an alias.
    """
    meant = list(dict.fromkeys((chat_id, sender_of(chat_id))))
    if not (name := meant[-1]).startswith("chat-"):
        return meant
    senders = sa.select(chats.c.sender)
    with database.read() as connection:
        of_webhook = connection.scalars(senders.where(chats.c.alias == name)).all()
        return meant + (of_webhook or [one for one in connection.scalars(senders) if alias(one) == name])


def _require_idle(connection: Any, sender: str) -> None:
    owned = sa.exists().where(cases.c.sender == sender, cases.c.state.in_(OWNED))
    if connection.execute(sa.select(owned)).scalar():
        raise SsaError("This customer is waiting for an agent, or is with one. Resolve it, then erase it.")
    running = (
        turns.c.sender == sender,
        turns.c.state == RUNNING,
        turns.c.at > time.time() - _ANSWERING_SECONDS,
    )
    if connection.execute(sa.select(sa.exists().where(*running))).scalar():
        raise SsaError(
            "The assistant is answering this customer, and would store the chat again. Try again shortly."
        )


def _erase_tracker(database: Database, sender: str, erase_tracker: Callable[[str], bool]) -> str | None:
    """Returns what is left, if anything."""
    reason = "no running Rasa has answered"
    try:
        if erase_tracker(sender):
            finish_erasure(database, sender)
    except SsaError as error:
        reason = f"{error}, and {reason}"

    def finished() -> Any:
        query = sa.select(erasures).where(erasures.c.digest == erasure_digest(database, sender))
        with database.read() as connection:
            return connection.execute(query.where(erasures.c.tracker.is_(None))).first()

    if row := _until(finished, _RASA_SECONDS):
        return row.error and f"Rasa's tracker store still has this conversation: {row.error}."
    return (
        f"Rasa's tracker store still has this conversation, if it keeps any: {reason}. "
        "Rasa erases it as soon as it can, and until then the desk keeps the sender id."
    )


def _until(check: Callable[[], Any], seconds: float) -> Any:
    deadline = time.monotonic() + seconds
    while not (result := check()) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    return result


def _lock(connection: Any, which: Any) -> int:
    return int(connection.execute(chats.update().where(which).values(revision=chats.c.revision + 1)).rowcount)


def _remove(database: Database, connection: Any, senders: list[str]) -> Removed:
    """Delete the chats' rows from every table, and leave a mark that stops a tracker's copy coming back."""
    if not senders:
        return Removed()
    counts = {
        table: connection.execute(table.delete().where(table.c.sender.in_(senders))).rowcount
        for table in schema.metadata.tables.values()
        if "sender" in table.c
    }
    marks = database.insert(erasures)
    connection.execute(
        marks.on_conflict_do_update(index_elements=["digest"], set_={"at": marks.excluded.at}),
        [{"digest": erasure_digest(database, sender), "at": time.time()} for sender in senders],
    )
    _mark_unscrubbed(database, connection)
    return Removed(counts[chats], counts[schema.messages], counts[cases])


def _change_erasure(database: Database, connection: Any, sender: str, **values: Any) -> None:
    theirs = erasures.c.digest == erasure_digest(database, sender)
    connection.execute(erasures.update().where(theirs).values(**values))


def _mark_unscrubbed(database: Database, connection: Any) -> None:
    now = repr(time.time())
    mark = database.insert(meta).values(name=_UNSCRUBBED, value=now)
    connection.execute(mark.on_conflict_do_update(index_elements=["name"], set_={"value": now}))
