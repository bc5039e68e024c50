"""What the pages read: the queue, one chat as an agent sees it, and one chat as its customer does."""

from __future__ import annotations

import time
from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.settings import DeskSettings
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.accounts import Agent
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
    messages,
)
from rasa_ssa.desk.store.transcripts import outgoing_parts, unconfirmed
from rasa_ssa.dialogues.scores import Score, final_weights

_LISTED = {WAITING: 200, CLAIMED: 200, FOLLOW_UP: 200, CLOSED: 30}
_OPEN = (WAITING, CLAIMED, FOLLOW_UP, EXTERNAL)
_AT_RISK = 0.5
_AT_RISK_LISTED = 50
_LIVE_SECONDS = 15 * 60
_SHOWN_MESSAGES = 500
_SENDERS_AT_A_TIME = 500
_CASES = sa.select(
    *(column for column in cases.c if column.name not in ("route", "position", "marker")),
    cases.c.route["channel"].as_string().label("channel"),
)
_LISTINGS = {
    state: _CASES.add_columns(chats.c.preview, chats.c.rating)
    .join(chats, chats.c.sender == cases.c.sender)
    .where(cases.c.state == state)
    .order_by(cases.c.position)
    .limit(limit)
    for state, limit in _LISTED.items()
}
_COUNTS = sa.select(cases.c.state, sa.func.count()).where(cases.c.state.in_(_OPEN)).group_by(cases.c.state)


class Views:
    def __init__(self, database: Database, settings: DeskSettings) -> None:
        self._database, self._settings = database, settings

    def queue(self, viewer: Agent) -> dict[str, Any]:
        """The head of each list of cases and, for a supervisor, the live chats at risk."""
        present = agents.c.seen_at > time.time() - self._settings.agent_timeout_seconds
        with self._database.read() as connection:
            lists = {state: _dicts(connection.execute(query)) for state, query in _LISTINGS.items()}
            online = sa.select(agents.c.name).where(present, agents.c.available).order_by(agents.c.name)
            hours = self._settings.hours
            return {
                **lists,
                "at_risk": _at_risk(connection) if viewer.supervisor else [],
                "counts": dict(connection.execute(_COUNTS).all()),
                "online": connection.execute(online).scalars().all(),
                "open_now": not hours or hours.is_open(time.time()),
            }

    def open_cases(self) -> list[Any]:
        """For each open state: its name, its number of cases, and since when the oldest has been in it."""
        with self._database.read() as connection:
            return list(connection.execute(_COUNTS.add_columns(sa.func.min(cases.c.since))))

    def sender_of(self, case_id: int) -> str | None:
        with self._database.read() as connection:
            sender: str | None = connection.execute(
                sa.select(cases.c.sender).where(cases.c.id == case_id)
            ).scalar()
        return sender

    def chat(self, sender: str) -> dict[str, Any] | None:
        """The transcript with its scores, and the chat's cases, latest first."""
        with self._database.read() as connection:
            chat = connection.execute(sa.select(chats).where(chats.c.sender == sender)).first()
            if chat is None:
                return None
            history = _CASES.where(cases.c.sender == sender).order_by(cases.c.id.desc())
            found = _dicts(connection.execute(history.limit(_LISTED[CLOSED])))
            route = connection.execute(sa.select(cases.c.route).where(cases.c.id == chat.case_id)).scalar()
            transcript = _transcript(connection, sender)
        route = route or chat.route or vars(channels.NOWHERE)
        return {
            "sender": sender,
            "channel": route["channel"],
            "reachable": route["reachable"] and route["channel"] != channels.CHATWOOT,
            "language": chat.language,
            "rating": chat.rating,
            "cases": found,
            "messages": transcript,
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
        status = sa.select(chats.c.rating, chats.c.rating_due, cases.c.state, cases.c.agent)
        status = status.outerjoin(cases, cases.c.id == chats.c.case_id).where(chats.c.sender == sender)
        with self._database.read() as connection:
            rows = connection.execute(query.order_by(messages.c.id).limit(_SHOWN_MESSAGES)).all()
            rating, rating_due, state, agent = connection.execute(status).first() or (None, False, None, None)
        owner = {WAITING: "queue", CLAIMED: "agent"}.get(state or "", "bot")
        return {
            "messages": [{"id": row.id, **public_message(row)} for row in rows],
            "status": {"owner": owner, "agent": agent, "rating": rating, "rating_due": rating_due},
        }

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


def _dicts(result: Any) -> list[dict[str, Any]]:
    names = tuple(result.keys())
    return [dict(zip(names, row, strict=True)) for row in result.all()]


def _at_risk(connection: Any) -> list[dict[str, Any]]:
    live = (
        chats.c.updated_at > time.time() - _LIVE_SECONDS,
        chats.c.case_id.is_(None),
        chats.c.risk >= _AT_RISK,
    )
    rows = connection.execute(
        sa.select(chats).where(*live).order_by(chats.c.risk.desc()).limit(_AT_RISK_LISTED)
    )
    return [
        {
            "sender": row.sender,
            "preview": row.preview,
            "risk": row.risk,
            "since": row.updated_at,
            "channel": (row.route or vars(channels.NOWHERE))["channel"],
        }
        for row in rows
    ]


def _transcript(connection: Any, sender: str) -> list[dict[str, Any]]:
    # By time, not id: a calm turn may be stored a moment after a later one.
    query = sa.select(messages).where(messages.c.sender == sender)
    latest = query.order_by(messages.c.at.desc(), messages.c.id.desc()).limit(_SHOWN_MESSAGES)
    shown = [
        {**(row.data or {}), **public_message(row), "label": row.label, "delivery": row.delivery}
        for row in reversed(connection.execute(latest).all())
    ]
    scored = [message for message in shown if "score" in message]
    scores = [Score.from_dict(message["score"]) for message in scored]
    for message, score, weight in zip(scored, scores, final_weights(scores), strict=True):
        message |= {"sentiment": score.sentiment.label, "level": score.satisfaction.level, "weight": weight}
    return shown
