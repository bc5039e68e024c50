"""The durable queue of everything that the desk has yet to deliver."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.schema import DELIVERED, FAILED, PENDING, chats, messages, meta, outbox

REPLIES = "replies"

_HEADS_AT_A_TIME = 100
_DISABLED = "disabled:"  # begins the name of a row of `meta`


@dataclass(frozen=True)
class Parcel:
    """One delivery. A second parcel with the same `key` is dropped."""

    key: str
    destination: str
    sender: str
    payload: Mapping[str, Any]
    message_key: str | None = None
    """The stored message that shows this delivery's result."""
    lane: str | None = None
    """Parcels in one lane go out in order. By default each chat has its own."""
    delay_seconds: float = 0


def post(database: Database, connection: Any, parcels: list[Parcel]) -> None:
    """Queue parcels as part of the caller's transaction."""
    now = time.time()
    fresh = {"state": PENDING, "attempts": 0, "created_at": now}
    rows = [{**vars(parcel), **fresh, "lane": parcel.lane or parcel.sender} for parcel in parcels]
    for row in rows:
        row["due_at"] = now + row.pop("delay_seconds")
    if rows:
        connection.execute(database.insert(outbox).on_conflict_do_nothing(), rows)


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def post(self, parcel: Parcel) -> None:
        with self._database.write() as connection:
            post(self._database, connection, [parcel])

    def due(self, destinations: list[str]) -> list[Any]:
        """The first row of each lane, if its time has come."""
        rows = []
        with self._database.read() as connection:
            for destination in destinations:
                pending = sa.and_(outbox.c.state == PENDING, outbox.c.destination == destination)
                heads = sa.select(sa.func.min(outbox.c.id)).where(pending).group_by(outbox.c.lane)
                query = sa.select(outbox).where(outbox.c.id.in_(heads), outbox.c.due_at <= time.time())
                rows += connection.execute(query.order_by(outbox.c.id).limit(_HEADS_AT_A_TIME)).all()
        return rows

    def lane_of(self, row: Any) -> list[Any]:
        """All the pending rows in a row's lane."""
        same = (outbox.c.state == PENDING, outbox.c.destination == row.destination, outbox.c.lane == row.lane)
        with self._database.read() as connection:
            return list(connection.execute(sa.select(outbox).where(*same).order_by(outbox.c.id)))

    def finish_lane(self, rows: list[Any]) -> None:
        """These rows went out as one."""
        done = outbox.update().where(outbox.c.id == sa.bindparam("row")).values(state=DELIVERED, payload=None)
        with self._database.write() as connection:
            connection.execute(done, [{"row": row.id} for row in rows])

    def lease(self, row: Any, seconds: float) -> bool:
        """Take a row for one attempt. One replica wins; if it dies, the row comes due again."""
        unchanged = (
            outbox.c.state == PENDING,
            outbox.c.attempts == row.attempts,
            outbox.c.due_at <= time.time(),
        )
        change = outbox.update().values(attempts=row.attempts + 1, due_at=time.time() + seconds)
        with self._database.write() as connection:
            return bool(connection.execute(change.where(outbox.c.id == row.id, *unchanged)).rowcount)

    def postpone(self, row: Any, seconds: float, error: str) -> None:
        change = outbox.update().where(outbox.c.id == row.id)
        with self._database.write() as connection:
            connection.execute(change.values(due_at=time.time() + seconds, error=error))

    def finish(self, row: Any, result: str, error: str | None = None) -> None:
        """Record the result. A failed row keeps its payload, for `retry_failed`; the rest keep only a key."""
        values = {"state": FAILED} if result == FAILED else {"state": DELIVERED, "payload": None}
        with self._database.write() as connection:
            if row.message_key:
                chat = chats.update().where(chats.c.sender == row.sender)
                connection.execute(chat.values(revision=chats.c.revision + 1))
                message = messages.update().where(
                    messages.c.sender == row.sender, messages.c.key == row.message_key
                )
                connection.execute(message.values(delivery=result))
            change = outbox.update().values(error=error, **values)
            connection.execute(change.where(outbox.c.id == row.id))
            if row.message_key and result == FAILED:  # the rest of a reply makes no sense without this part
                rest = (outbox.c.sender == row.sender, outbox.c.message_key == row.message_key)
                connection.execute(change.where(*rest, outbox.c.state == PENDING))

    def disable(self, destination: str) -> None:
        """Call a destination no more, from any replica, until `retry_failed`."""
        flag = self._database.insert(meta).values(name=_DISABLED + destination, value=str(time.time()))
        with self._database.write() as connection:
            connection.execute(flag.on_conflict_do_nothing())

    def is_disabled(self, destination: str) -> bool:
        with self._database.read() as connection:
            return bool(
                connection.execute(sa.select(meta).where(meta.c.name == _DISABLED + destination)).first()
            )

    def backlog(self) -> list[Any]:
        """A row of destination, state, count and an error, for what is pending or has failed."""
        group = (outbox.c.destination, outbox.c.state)
        query = sa.select(*group, sa.func.count(), sa.func.max(outbox.c.error))
        with self._database.read() as connection:
            query = query.where(outbox.c.state.in_((PENDING, FAILED))).group_by(*group).order_by(*group)
            return list(connection.execute(query))

    def retry_failed(self, destinations: list[str]) -> int:
        failed = outbox.update().where(outbox.c.state == FAILED, outbox.c.destination.in_(destinations))
        fresh = failed.values(state=PENDING, attempts=0, created_at=time.time(), due_at=time.time())
        with self._database.write() as connection:
            connection.execute(meta.delete().where(meta.c.name.startswith(_DISABLED)))
            return int(connection.execute(fresh).rowcount)
