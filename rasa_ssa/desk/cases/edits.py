"""One transaction on one chat, and the steps that every change to a case is made of."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa

from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.delivery import alerts, outbox
from rasa_ssa.desk.delivery.channels import NOWHERE, Route
from rasa_ssa.desk.settings import DeskSettings
from rasa_ssa.desk.store import schema, transcripts
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.schema import CLOSED, OWNED, cases, chats, messages
from rasa_ssa.desk.store.transcripts import Entry, Line, storable

# An urgent case goes ahead of others as if it had waited this much longer, so nobody starves.
_HEAD_START_SECONDS = 180
_LONGEST_EXPLANATION = 500
# One statement, so that the two agree also for a reader who holds no lock.
_CHAT_AND_CASE = (
    sa.select(chats, cases)
    .join_from(chats, cases, cases.c.id == chats.c.case_id, isouter=True)
    .where(chats.c.sender == sa.bindparam("sender"))
)


class Refused(SsaError):
    """The chat is not in a state that allows this, such as a claim that someone else won."""


@dataclass(frozen=True)
class Cause:
    """Why a case opens."""

    reason: str
    explanation: str
    trigger: str | None = None
    urgent: bool = False


class Edit:
    """A locked chat. `chat` and `case` follow the changes made through it."""

    def __init__(self, database: Database, settings: DeskSettings, connection: Any, sender: str) -> None:
        self.database, self.settings, self.connection, self.sender = database, settings, connection, sender
        row = connection.execute(_CHAT_AND_CASE, {"sender": sender}).mappings().first()
        if row is None:
            raise Refused("There is no such chat. It may have been erased.")
        self.chat = {column.name: row[column] for column in chats.c}
        self.case = {column.name: row[column] for column in cases.c} if self.chat["case_id"] else {}

    @property
    def state(self) -> str | None:
        return self.case.get("state")

    @property
    def route(self) -> Route:
        route = self.case.get("route") or self.chat["route"]
        return Route(**route) if route else NOWHERE

    def has(self, key: str) -> bool:
        query = sa.select(messages.c.id).where(messages.c.sender == self.sender, messages.c.key == key)
        return self.connection.execute(query).first() is not None

    def add(self, *lines: Line) -> None:
        transcripts.append(self.database, self.connection, [(self.sender, line) for line in lines])
        if any(line.unmirrored for line in lines):
            self.set_chat(unmirrored=self.chat["unmirrored"] + 1)

    def post(self, parcels: list[outbox.Parcel]) -> None:
        outbox.post(self.database, self.connection, parcels)

    def tell(self, notice: str, *, agent: str | None = None, in_turn: bool = False, **fields: Any) -> Line:
        """Say a notice to the customer. With `in_turn`, the caller delivers it with the turn's replies."""
        text = self.settings.wording.text(notice, self.chat["language"], agent)
        line = Line(schema.NOTICE, text, via=None if in_turn else self.route, **fields)
        self.add(line)
        return line

    def log(self, text: str, **fields: Any) -> None:
        """Note in the transcript, for agents only, what happened."""
        self.add(Line(schema.EVENT, text, **fields))

    def set_chat(self, **values: Any) -> None:
        self.connection.execute(chats.update().where(chats.c.sender == self.sender).values(**values))
        self.chat |= values

    def set_case(self, **values: Any) -> None:
        self.connection.execute(cases.update().where(cases.c.id == self.case["id"]).values(**values))
        self.case |= values

    def open(self, cause: Cause, state: str, *, alert: str, agent: str | None = None) -> None:
        """Open a case, which fixes its reply route, or give the chat's open case a new cause."""
        values = {**asdict(cause), "explanation": storable(cause.explanation, _LONGEST_EXPLANATION)}
        if self.case:
            if not self.route.reachable:  # or a customer who moves to a direct chat could never be claimed
                values["route"] = self.chat["route"]
            self.set_case(**values | {"urgent": cause.urgent or self.case["urgent"]})
        else:
            now = time.time()
            values |= {"sender": self.sender, "route": asdict(self.route), "state": schema.FOLLOW_UP}
            values |= {"opened_at": now, "since": now, "position": now}
            (case_id,) = self.connection.execute(cases.insert().values(**values)).inserted_primary_key
            self.case = {**values, "id": case_id, "marker": None}
            self.set_chat(case_id=case_id, rating_due=False)
        self.move(state, agent=agent, alert=alert)

    def move(
        self, state: str, *, agent: str | None = None, ending: str | None = None, alert: str | None = None
    ) -> None:
        """Change the case's state. `ending` says why a person's ownership ends, if it does."""
        now, was_owned = time.time(), self.state in OWNED
        position = (
            -now if state == CLOSED else self.case["opened_at"] - _HEAD_START_SECONDS * self.case["urgent"]
        )
        outcome = ending if state == CLOSED else None
        self.set_case(state=state, since=now, position=position, agent=agent, outcome=outcome, marker=None)
        if was_owned != (state in OWNED):
            self.set_chat(unmirrored=self.chat["unmirrored"] + 1, ending=ending)
        if state == CLOSED:
            self.set_chat(case_id=None, risk=None)
        self.post(alerts.parcels(self.settings, alert or f"case.{state}", self.case, self.chat["preview"]))


@contextmanager
def editing(database: Database, settings: DeskSettings, chat: str | Entry) -> Iterator[Edit]:
    """Lock a chat for a transaction. An entry is recorded first, which creates the chat if need be."""
    with database.write() as connection:
        if isinstance(chat, Entry):
            transcripts.record(database, connection, [chat])
        else:
            touched = chats.update().values(revision=chats.c.revision + 1, updated_at=time.time())
            connection.execute(touched.where(chats.c.sender == chat))
        yield Edit(database, settings, connection, chat.sender if isinstance(chat, Entry) else chat)
