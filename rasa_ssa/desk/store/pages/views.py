"""What the pages read: the queue, one chat as an agent sees it, and one chat as its customer does."""

from __future__ import annotations

import time
from collections.abc import Collection, Mapping
from typing import Any

import sqlalchemy as sa

from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.settings import DeskSettings
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.access.accounts import Agent
from rasa_ssa.desk.store.chats.transcripts import outgoing_parts, unconfirmed
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.schema import (
    CLAIMED,
    CLOSED,
    EXTERNAL,
    FOLLOW_UP,
    WAITING,
    agents,
    cases,
    chats,
    escalations,
    messages,
)
from rasa_ssa.dialogues.scores import Score, final_weights

PAGE_SIZE = 50
SHOWN_MESSAGES = 200
MOST_MESSAGES = 10_000
AT_RISK = "at_risk"
LISTS = (WAITING, CLAIMED, FOLLOW_UP, CLOSED, AT_RISK)

_OPEN = (WAITING, CLAIMED, FOLLOW_UP, EXTERNAL)
_LEAST_RISK = 0.5
_LIVE_SECONDS = 15 * 60
_ARRIVALS = 10
_FEED_MESSAGES = 500
_SENDERS_AT_A_TIME = 500
_HIDDEN = ("route", "position", "marker", "origin", "read_up_to")
_CASES = sa.select(
    *(column for column in cases.c if column.name not in _HIDDEN),
    cases.c.route["channel"].as_string().label("channel"),
)
_ROWS = _CASES.add_columns(chats.c.preview).join(chats, chats.c.sender == cases.c.sender)
_SAID_SINCE_OPENING = (
    messages.c.sender == cases.c.sender,
    messages.c.role == schema.CUSTOMER,
    messages.c.at >= cases.c.opened_at,
)
_UNREAD = sa.select(sa.func.count()).where(*_SAID_SINCE_OPENING, messages.c.id > cases.c.read_up_to)
_FIRST_UNANSWERED = sa.select(sa.func.min(messages.c.at)).where(
    *_SAID_SINCE_OPENING, messages.c.at > cases.c.replied_at
)
# Since when the customer has been waiting for an agent's words. None if it is the customer's turn.
_UNANSWERED_SINCE = sa.case(
    (cases.c.replied_at.is_(None), cases.c.opened_at), else_=_FIRST_UNANSWERED.scalar_subquery()
)
_OPEN_ROWS = _ROWS.add_columns(_UNANSWERED_SINCE.label("unanswered_since"))
_MINE = (
    _OPEN_ROWS.add_columns(_UNREAD.scalar_subquery().label("unread"))
    .where(cases.c.state == CLAIMED, cases.c.agent == sa.bindparam("viewer"))
    .order_by(cases.c.id)
)
_LISTINGS = {
    state: (_ROWS if state == CLOSED else _OPEN_ROWS).where(cases.c.state == state).order_by(cases.c.position)
    for state in (WAITING, CLAIMED, FOLLOW_UP, CLOSED)
}
_LATEST_ARRIVALS = (
    sa.select(cases.c.id, cases.c.sender, cases.c.state, cases.c.since, cases.c.reason)
    .where(cases.c.state.in_((WAITING, FOLLOW_UP)), ~cases.c.crowded, ~cases.c.away)
    .order_by(cases.c.since.desc())
    .limit(_ARRIVALS)
)
_COUNTS = sa.select(cases.c.state, sa.func.count()).where(cases.c.state.in_(_OPEN)).group_by(cases.c.state)


class Views:
    def __init__(self, database: Database, settings: DeskSettings) -> None:
        self._database, self._settings = database, settings

    def queue(self, viewer: Agent, pages: Mapping[str, int] | None = None) -> dict[str, Any]:
        """The viewer's own chats, and a page of each list. Only a supervisor sees the chats at risk.

        Args:
            pages: The page wanted of each list, from 0. `more` names the lists that have a further one.
        """
        present = agents.c.seen_at > time.time() - self._settings.agent_timeout_seconds
        online = sa.select(agents.c.name).where(present, agents.c.available).order_by(agents.c.name)
        hours = self._settings.hours
        lists: dict[str, list[dict[str, Any]]] = {AT_RISK: []}
        with self._database.read() as connection:
            for name, query in (_LISTINGS | ({AT_RISK: _at_risk()} if viewer.supervisor else {})).items():
                page = query.offset((pages or {}).get(name, 0) * PAGE_SIZE).limit(PAGE_SIZE + 1)
                lists[name] = dicts(connection.execute(page))
            return {
                **{name: rows[:PAGE_SIZE] for name, rows in lists.items()},
                "more": [name for name, rows in lists.items() if len(rows) > PAGE_SIZE],
                "mine": dicts(connection.execute(_MINE, {"viewer": viewer.name})),
                "arrivals": dicts(connection.execute(_LATEST_ARRIVALS)),
                "counts": dict(connection.execute(_COUNTS).all()),
                "online": connection.execute(online).scalars().all(),
                "open_now": not hours or hours.is_open(time.time()),
            }

    def open_cases(self) -> list[Any]:
        """For each open state: its name, its number of cases, and since when the oldest has been in it."""
        with self._database.read() as connection:
            return list(connection.execute(_COUNTS.add_columns(sa.func.min(cases.c.since))))

    def sender_of(self, case_id: int) -> str:
        """Empty if there is no such case."""
        with self._database.read() as connection:
            return connection.scalar(sa.select(cases.c.sender).where(cases.c.id == case_id)) or ""

    def chat(self, sender: str, last: int = SHOWN_MESSAGES, case_id: int = 0) -> dict[str, Any] | None:
        """The `last` messages with their scores, and the chat's cases, latest first.

        With a `case_id`, the transcript reaches back at least to the messages that led to that case.
        """
        with self._database.read() as connection:
            chat = connection.execute(sa.select(chats).where(chats.c.sender == sender)).first()
            if chat is None:
                return None
            history = _CASES.where(cases.c.sender == sender).order_by(cases.c.id.desc())
            found = dicts(connection.execute(history))
            causes = sa.select(escalations).where(escalations.c.sender == sender).order_by(escalations.c.id)
            escalated = dicts(connection.execute(causes))
            route = connection.execute(sa.select(cases.c.route).where(cases.c.id == chat.case_id)).scalar()
            last = min(MOST_MESSAGES, last + _messages_since_case(connection, case_id))
            transcript = _transcript(connection, sender, last + 1)
        route = route or chat.route or vars(channels.NOWHERE)
        return {
            "sender": sender,
            "channel": route["channel"],
            "reachable": route["reachable"] and route["channel"] != channels.CHATWOOT,
            "language": chat.language,
            "rating": chat.rating,
            "cases": found,
            "escalations": escalated,
            "messages": transcript[-last:],
            "has_earlier": len(transcript) > last,
        }

    def feed(self, sender: str, channel: str, after: int) -> dict[str, Any]:
        """A customer's messages after an id, and who has their chat. Never a score or a note.

        A REST client has the bot's answers already, so it gets only what the desk sent.
        """
        theirs = (
            messages.c.role.in_(schema.PUBLIC_ROLES)
            if channel == channels.PAGE
            else messages.c.channel == channel
        )
        query = sa.select(messages).where(messages.c.sender == sender, messages.c.id > after, theirs)
        with self._database.read() as connection:
            rows = connection.execute(query.order_by(messages.c.id).limit(_FEED_MESSAGES)).all()
            status = _status(connection, sender)
        return {"messages": [{"id": row.id, **public_message(row)} for row in rows], "status": status}

    def has_unconfirmed(self, sender: str, channel: str, up_to: int) -> bool:
        query = sa.select(sa.exists().where(unconfirmed(sender, channel, up_to)))
        with self._database.read() as connection:
            return bool(connection.execute(query).scalar())

    def revisions(self, senders: Collection[str]) -> dict[str, int]:
        listed, found = list(senders), {}
        query = sa.select(chats.c.sender, chats.c.revision)
        with self._database.read() as connection:
            for start in range(0, len(listed), _SENDERS_AT_A_TIME):
                some = chats.c.sender.in_(listed[start : start + _SENDERS_AT_A_TIME])
                found.update(connection.execute(query.where(some)).all())
        return found


def public_message(line: Any) -> dict[str, Any]:
    """A stored message, or a `Line`, as its customer sees it."""
    fields = {name: getattr(line, name) for name in ("key", "role", "text", "at", "author")}
    return fields | outgoing_parts(line.data)


def dicts(result: Any) -> list[dict[str, Any]]:
    names = tuple(result.keys())
    return [dict(zip(names, row, strict=True)) for row in result.all()]


def _status(connection: Any, sender: str) -> dict[str, Any]:
    has_gone_on = sa.exists().where(
        messages.c.sender == sender, messages.c.role == schema.CUSTOMER, messages.c.id > chats.c.ended_after
    )
    ended = sa.case((chats.c.ended_after.is_(None), chats.c.rating_due), else_=~has_gone_on)
    query = (
        sa.select(chats.c.rating, chats.c.rating_due, ended, chats.c.answer_due, cases.c.state)
        .add_columns(sa.func.coalesce(agents.c.display_name, cases.c.agent))
        .select_from(chats)
        .outerjoin(cases, cases.c.id == chats.c.case_id)
        .outerjoin(agents, agents.c.name == cases.c.agent)
        .where(chats.c.sender == sender)
    )
    rating, rating_due, has_ended, answered, state, agent = connection.execute(query).first() or [None] * 6
    return {
        "owner": {WAITING: "queue", CLAIMED: "agent"}.get(state or "", "bot"),
        "agent": agent,
        "rating": rating,
        "rating_due": bool(rating_due),
        "ended": bool(has_ended),
        "reply_due": state == FOLLOW_UP and not answered,
    }


def _at_risk() -> Any:
    recently = time.time() - _LIVE_SECONDS
    last_heard = sa.select(sa.func.max(messages.c.at)).where(
        messages.c.sender == chats.c.sender, messages.c.role == schema.CUSTOMER
    )
    since, channel = last_heard.scalar_subquery(), chats.c.route["channel"].as_string()
    return (
        sa.select(
            chats.c.sender, chats.c.preview, chats.c.risk, since.label("since"), channel.label("channel")
        )
        .where(chats.c.updated_at > recently, chats.c.case_id.is_(None), chats.c.risk >= _LEAST_RISK)
        .where(since > recently)
        .order_by(chats.c.risk.desc(), chats.c.sender)
    )


def _messages_since_case(connection: Any, case_id: int) -> int:
    since = sa.and_(messages.c.sender == cases.c.sender, messages.c.at >= cases.c.opened_at)
    query = sa.select(sa.func.count()).join_from(cases, messages, since)
    return int(connection.scalar(query.where(cases.c.id == case_id, cases.c.state == CLOSED)))


def _transcript(connection: Any, sender: str, last: int) -> list[dict[str, Any]]:
    # By time, not id: a calm turn may be stored a moment after a later one.
    query = sa.select(messages).where(messages.c.sender == sender)
    latest = query.order_by(messages.c.at.desc(), messages.c.id.desc()).limit(last)
    shown = [
        {
            **(row.data or {}),
            **public_message(row),
            "id": row.id,
            "label": row.label,
            "delivery": row.delivery,
        }
        for row in reversed(connection.execute(latest).all())
    ]
    scored = [message for message in shown if "score" in message]
    scores = [Score.from_dict(message["score"]) for message in scored]
    for message, score, weight in zip(scored, scores, final_weights(scores), strict=True):
        message |= {"sentiment": score.sentiment.label, "level": score.satisfaction.level, "weight": weight}
    return shown
