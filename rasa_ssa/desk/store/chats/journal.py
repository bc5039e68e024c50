"""The desk's copy of the events that recent turns added to their trackers.

A turn goes here, with its lines, before it goes to the tracker store. If that store misses it or loses it,
the events are added again from here, so no action runs a second time.
"""

from __future__ import annotations

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import sqlalchemy as sa

from rasa_ssa.desk.store.bookkeeping import RUNNING, SAVED, UNSAVED, erasures, turns
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.schema import messages

KEPT_SECONDS = 3600
"""How long a chat's turns are kept after its last one. By default Redis saves to disk at least this often."""

_UNSAVED_SECONDS = 3  # by then, the replica that took a turn has said that it was saved
_CHATS_AT_A_TIME = 50

# As text, because SQLAlchemy would compile an upsert again for every turn.
_WRITE = sa.text(
    "INSERT INTO desk_turns (sender, key, state, events, until, action, at)"
    " VALUES (:sender, :key, :state, :events, :until, :action, :at)"
    " ON CONFLICT (sender, key) DO UPDATE SET state = excluded.state, events = excluded.events,"
    " until = excluded.until, action = excluded.action, at = excluded.at"
    f" WHERE desk_turns.state = '{RUNNING}'"
)
_THEIRS = turns.c.sender == sa.bindparam("sender")
_ERASED = erasures.c.digest == sa.bindparam("digest")
_POSITION = sa.select(
    sa.select(turns.c.until).where(_THEIRS).order_by(turns.c.id.desc()).limit(1).scalar_subquery(),
    sa.exists().where(_THEIRS, turns.c.state == RUNNING),
    sa.exists().where(messages.c.sender == sa.bindparam("sender"), messages.c.key == sa.bindparam("line")),
    sa.select(erasures.c.at).where(_ERASED).scalar_subquery(),
    sa.exists().where(_ERASED, erasures.c.tracker.is_not(None)),
)
_ONE_TURN = turns.update().where(turns.c.sender == sa.bindparam("chat"), turns.c.key == sa.bindparam("turn"))


@dataclass(frozen=True)
class Record:
    """One turn. The columns of `bookkeeping.turns` explain its fields."""

    key: str
    events: str
    until: float
    action: str | None = None


@dataclass(frozen=True)
class Position:
    """What the desk knows of a chat, to compare with its tracker."""

    until: float | None
    """The timestamp of the journal's last event."""
    is_running: bool
    has_latest_line: bool
    erased_at: float | None
    must_erase_tracker: bool


def write(connection: Any, records: Sequence[tuple[str, Record]]) -> None:
    """Add turns, each with its sender, in the caller's transaction. Only a running turn is ever replaced."""
    rows = [
        {**vars(record), "sender": sender, "state": RUNNING if record.action else UNSAVED, "at": time.time()}
        for sender, record in sorted(records, key=itemgetter(0))  # as in `_change`, or the two could deadlock
    ]
    if rows:
        connection.execute(_WRITE, rows)


def erasure_digest(database: Database, sender: str) -> str:
    return database.sign("erased", sender)


class Journal:
    def __init__(self, database: Database) -> None:
        self._database = database

    def position(self, sender: str, latest_line: str) -> Position:
        """`latest_line` is the key of the last line in the chat's tracker."""
        values = {"sender": sender, "line": latest_line, "digest": erasure_digest(self._database, sender)}
        return Position(*self._database.row(_POSITION, values))

    def turns_of(self, sender: str) -> list[Any]:
        query = sa.select(turns).where(turns.c.sender == sender).order_by(turns.c.id)
        with self._database.read() as connection:
            return list(connection.execute(query))

    def chats_in_doubt(self, lease_seconds: float) -> list[str]:
        """Some chats with a turn that may be missing from their tracker, or whose replica has gone quiet."""
        unsaved = sa.and_(turns.c.state == UNSAVED, turns.c.at < time.time() - _UNSAVED_SECONDS)
        abandoned = sa.and_(turns.c.state == RUNNING, turns.c.at < time.time() - lease_seconds)
        query = sa.select(turns.c.sender).where(unsaved | abandoned).group_by(turns.c.sender)
        with self._database.read() as connection:
            return list(
                connection.execute(query.order_by(sa.func.random()).limit(_CHATS_AT_A_TIME)).scalars()
            )

    def mark_saved(self, keys: Collection[tuple[str, str]], state: str = UNSAVED) -> None:
        """The tracker store has these turns, each a sender and a key."""
        self._change(_ONE_TURN.where(turns.c.state == state).values(state=SAVED), keys)

    def renew(self, keys: Collection[tuple[str, str]]) -> None:
        """Show other replicas that these turns are still running."""
        self._change(_ONE_TURN.where(turns.c.state == RUNNING).values(at=time.time()), keys)

    def doubt_all(self) -> None:
        """The tracker store has lost data, so every chat here must be compared with it again."""
        with self._database.write() as connection:
            connection.execute(turns.update().where(turns.c.state == SAVED).values(state=UNSAVED))

    def forget(self, sender: str) -> None:
        with self._database.write() as connection:
            connection.execute(turns.delete().where(turns.c.sender == sender))

    def tidy(self) -> None:
        """Forget the chats that are idle and saved.

        All of a chat's turns go together, because replaying only its later ones would give a wrong tracker.
        """
        is_needed = sa.or_(turns.c.state != SAVED, turns.c.at > time.time() - KEPT_SECONDS)
        idle = sa.select(turns.c.sender).group_by(turns.c.sender)
        idle = idle.having(sa.func.max(sa.case((is_needed, 1), else_=0)) == 0)
        with self._database.write() as connection:
            connection.execute(turns.delete().where(turns.c.sender.in_(idle), ~is_needed))

    def _change(self, change: Any, keys: Collection[tuple[str, str]]) -> None:
        if keys:  # in one order, or replicas could deadlock
            with self._database.write() as connection:
                connection.execute(change, [{"chat": sender, "turn": key} for sender, key in sorted(keys)])
