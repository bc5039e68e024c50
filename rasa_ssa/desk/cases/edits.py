"""One transaction on one chat, and the steps that every change to a case is made of."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa

from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.delivery import alerts, channels, outbox
from rasa_ssa.desk.delivery.channels import NOWHERE, Route
from rasa_ssa.desk.languages import language_of
from rasa_ssa.desk.settings import DeskSettings
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.chats import transcripts
from rasa_ssa.desk.store.chats.transcripts import Entry, Line, storable
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.schema import CLOSED, OWNED, agents, cases, chats, escalations, messages
from rasa_ssa.dialogues.turns import payload_intent

# An urgent case goes ahead of others as if it had waited this much longer. The others still get their turn.
_HEAD_START_SECONDS = 180
_CROWDED_DELAY_SECONDS = 10 * 365 * 86_400  # behind every other case
_LONGEST_EXPLANATION = 500
_LANGUAGE_SAMPLE = 5  # messages
# These notices promise a later reply, so they go on to say how soon, and how to get back to it.
_PROMISES = ("nobody_online", "closed", "crowded", "unanswered", "cut_short", "answer_saved")
# One statement, so that the two agree also for a reader who holds no lock.
_CHAT_AND_CASE = (
    sa.select(chats, cases)
    .join_from(chats, cases, cases.c.id == chats.c.case_id, isouter=True)
    .where(chats.c.sender == sa.bindparam("sender"))
)


class Refused(SsaError):
    """The chat is not in a state that allows this, such as a claim that someone else won."""

    def __init__(self, message: str, code: str | None = None) -> None:
        """`code` names the refusal, so that a page can say it in the agent's language."""
        super().__init__(message)
        self.code = code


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
        if any(line.role != schema.EVENT for line in lines):
            self.set_chat(updated_at=time.time())

    def last_message_id(self) -> int:
        query = sa.select(sa.func.max(messages.c.id)).where(messages.c.sender == self.sender)
        return self.connection.execute(query).scalar() or 0

    def latest_case(self) -> dict[str, Any]:
        """The open case, or else the last one, or else nothing."""
        query = sa.select(cases).where(cases.c.sender == self.sender).order_by(cases.c.id.desc()).limit(1)
        return self.case or dict(self.connection.execute(query).mappings().first() or {})

    def post(self, parcels: list[outbox.Parcel]) -> None:
        outbox.post(self.database, self.connection, parcels)

    def tell(self, notice: str, *, agent: str | None = None, in_turn: bool = False, **fields: Any) -> Line:
        """Say a notice to the customer. With `in_turn`, the caller delivers it with the turn's replies."""
        line = Line(schema.NOTICE, self._worded(notice, agent), via=None if in_turn else self.route, **fields)
        self.add(line)
        return line

    def log(self, text: str, **fields: Any) -> None:
        """Note in the transcript, for agents only, what happened."""
        self.add(Line(schema.EVENT, text, **fields))

    def log_step(self, step: str, text: str, **names: Any) -> None:
        """As `log`, with the step's name and its people, so that the pages can say it in any language."""
        self.log(text.format(**names), data={"step": step, "names": names})

    def set_chat(self, **values: Any) -> None:
        self.connection.execute(chats.update().where(chats.c.sender == self.sender).values(**values))
        self.chat |= values

    def set_case(self, **values: Any) -> None:
        self.connection.execute(cases.update().where(cases.c.id == self.case["id"]).values(**values))
        self.case |= values

    def open(
        self, cause: Cause, state: str, *, alert: str, agent: str | None = None, crowded: bool = False
    ) -> None:
        """Open a case, which fixes its reply route, or give the chat's open case a further cause."""
        now, explanation = time.time(), storable(cause.explanation, _LONGEST_EXPLANATION)
        values = {**asdict(cause), "explanation": explanation, "away": False, "customer_left": False}
        if self.case:
            if not self.route.reachable:  # or a customer who moves to a direct chat could never be claimed
                values["route"] = self.chat["route"]
            values["crowded"] = crowded and self.case["crowded"]
            self.set_case(**values | {"urgent": cause.urgent or self.case["urgent"]})
        else:
            values |= {"sender": self.sender, "route": asdict(self.route), "state": schema.FOLLOW_UP}
            values |= {"opened_at": now, "since": now, "position": now}
            values |= {"origin": self.chat["origin"], "crowded": crowded}
            self.connection.execute(cases.insert().values(**values))
            self.resume(self.latest_case())
        if cause.trigger:
            row = {"sender": self.sender, "case_id": self.case["id"], "at": now, "explanation": explanation}
            row |= {"reason": cause.reason, "trigger": cause.trigger}
            self.connection.execute(escalations.insert().values(**row))
        self.move(state, agent=agent, alert=alert)

    def resume(self, case: dict[str, Any]) -> None:
        """Make this the chat's open case. A `move` must follow."""
        self.case = case
        self.set_chat(case_id=case["id"], rating_due=False, ended_after=None)

    def end(self) -> None:
        """The chat is over, until the customer writes again. The page asks for a rating."""
        self.set_chat(rating_due=True, ended_after=self.last_message_id())

    def move(
        self, state: str, *, agent: str | None = None, ending: str | None = None, alert: str | None = None
    ) -> None:
        """Change the case's state. `ending` says why a person's ownership ends, if it does."""
        now, was_owned = time.time(), self.state in OWNED
        position = -now if state == CLOSED else self._place_in_queue()
        outcome = ending if state == CLOSED else None
        self.set_case(state=state, since=now, position=position, agent=agent, outcome=outcome, marker=None)
        if was_owned != (state in OWNED):
            self.set_chat(unmirrored=self.chat["unmirrored"] + 1, ending=ending)
        if state == CLOSED:
            self.set_chat(case_id=None, risk=None)
        if not self.case["crowded"]:
            kind = alert or f"case.{state}"
            self.post(alerts.parcels(self.database, self.connection, self.settings, kind, self.case))

    def _place_in_queue(self) -> float:
        opened_at = float(self.case["opened_at"])
        if self.case["crowded"]:
            return opened_at + _CROWDED_DELAY_SECONDS
        return opened_at - _HEAD_START_SECONDS if self.case["urgent"] else opened_at

    def _worded(self, notice: str, agent: str | None) -> str:
        settings, language = self.settings, self._language()
        shown = agent and self.connection.scalar(sa.select(schema.SHOWN_NAME).where(agents.c.name == agent))
        blanks = {"hours": f"{settings.reply_within_hours or 0:g}"}
        if settings.hours:
            blanks["opens"] = settings.wording.moment(settings.hours.next_opening(time.time()), language)
        names = [notice]
        if notice in _PROMISES and not settings.wording.is_changed(notice, language):
            if settings.reply_within_hours and notice != "closed":
                names.append("reply_time")
            if self.route.channel == channels.PAGE:
                names.append("come_back")
        return " ".join(settings.wording.text(name, language, shown or agent, **blanks) for name in names)

    def _language(self) -> str | None:
        """The language of the customer's last message, or last few together, or else of their page."""
        theirs = (messages.c.sender == self.sender, messages.c.role == schema.CUSTOMER)
        query = sa.select(messages.c.text).where(*theirs).order_by(messages.c.at.desc())
        said = self.connection.scalars(query.limit(_LANGUAGE_SAMPLE))
        texts = [text for text in said if not payload_intent(text)] or [""]
        return language_of(texts[0]) or language_of("\n".join(texts)) or self.chat["language"]


@contextmanager
def editing(database: Database, settings: DeskSettings, chat: str | Entry) -> Iterator[Edit]:
    """Lock a chat for a transaction. An entry is recorded first, which creates the chat if need be."""
    with database.write() as connection:
        if isinstance(chat, Entry):
            transcripts.record(database, connection, [chat])
        else:
            touched = chats.update().values(revision=chats.c.revision + 1)
            connection.execute(touched.where(chats.c.sender == chat))
        yield Edit(database, settings, connection, chat.sender if isinstance(chat, Entry) else chat)
