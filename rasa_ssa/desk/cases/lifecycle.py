"""What customers, and the passing of time, do to a case."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from rasa_ssa.desk.cases.edits import Cause, Edit, editing
from rasa_ssa.desk.chatwoot import protocol as chatwoot
from rasa_ssa.desk.delivery import alerts, channels
from rasa_ssa.desk.delivery.channels import Route
from rasa_ssa.desk.settings import DeskSettings
from rasa_ssa.desk.store import schema, transcripts
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.schema import (
    CLAIMED,
    CLOSED,
    EXTERNAL,
    FOLLOW_UP,
    OWNED,
    WAITING,
    agents,
    cases,
    chats,
    messages,
)
from rasa_ssa.desk.store.transcripts import Entry, Line

_THIS_CHAT = chats.c.sender == sa.bindparam("sender")
_PRESENT = agents.c.seen_at > sa.bindparam("cutoff")
_STAFFED = sa.exists().where(agents.c.available, _PRESENT)
# Built once: it runs on every turn.
_STATUS = sa.select(
    sa.select(cases.c.state).join(chats, chats.c.case_id == cases.c.id).where(_THIS_CHAT).scalar_subquery(),
    sa.select(chats.c.unmirrored).where(_THIS_CHAT).scalar_subquery(),
    sa.exists().where(messages.c.sender == sa.bindparam("sender"), messages.c.key == sa.bindparam("key")),
    _STAFFED,
)


@dataclass(frozen=True)
class ChatStatus:
    """How a chat stands as a customer's message arrives."""

    state: str | None = None
    """Of its open case."""
    unmirrored: bool = False
    is_repeat: bool = False
    obstacle: str | None = "unavailable"
    """The name of the notice that says why nobody could take the chat now. None if someone could."""


@dataclass(frozen=True)
class TrackerUpdate:
    """What the tracker must be brought in line with."""

    count: int
    owned: bool
    ending: str | None
    route: Route
    replies: list[Any]


class Lifecycle:
    def __init__(self, database: Database, settings: DeskSettings) -> None:
        self._database, self._settings = database, settings

    def status(self, sender: str, route: Route, key: str) -> ChatStatus:
        values = {"sender": sender, "key": key, "cutoff": self._cutoff()}
        with self._database.read() as connection:
            state, unmirrored, is_repeat, staffed = connection.execute(_STATUS, values).one()
        return ChatStatus(state, bool(unmirrored), bool(is_repeat), self._obstacle(route, staffed))

    def record(self, entries: Sequence[Entry]) -> None:
        with self._database.write() as connection:
            transcripts.record(self._database, connection, entries)

    def escalate(self, entry: Entry, cause: Cause, obstacle: str | None) -> tuple[bool, list[Line]]:
        """Record the turn, and open its case. Returns whether a person owns the chat, and what to say."""
        with self._edit(entry) as edit:
            key = f"escalated:{cause.trigger}"
            if edit.has(key) or edit.state in OWNED:
                return edit.state in OWNED, []
            edit.log(f"Escalated. {cause.explanation}", key=key, data={"escalation": cause.reason})
            if edit.route.channel == channels.CHATWOOT:
                edit.open(cause, EXTERNAL, alert=alerts.ESCALATED)
                chatwoot.hand_over(edit)
                return True, []
            edit.open(cause, FOLLOW_UP if obstacle else WAITING, alert=alerts.ESCALATED)
            return not obstacle, [edit.tell(obstacle or "queued", in_turn=True)]

    def overhear(self, entry: Entry) -> list[Line]:
        """Record a message for the person who owns the chat. Returns what to say to its sender."""
        with self._edit(entry) as edit:
            if edit.state == WAITING:
                if self._settings.wording.is_back_word(entry.lines[-1].text):
                    return [_leave_queue(edit, in_turn=True)]
                notice, key = "still_waiting", f"waiting:{edit.case['id']}:{edit.case['since']}"
            elif edit.state == CLAIMED and edit.route.channel == channels.REST and not edit.case["trigger"]:
                # A REST client learns how to collect replies from a notice, and a take-over gave it none.
                notice, key = "joined", f"joined:{edit.case['id']}"
            else:
                return []
            return (
                [] if edit.has(key) else [edit.tell(notice, agent=edit.case["agent"], in_turn=True, key=key)]
            )

    def leave(self, sender: str, *, for_good: bool = False) -> None:
        """The customer stops waiting, or with `for_good` ends the chat, whoever has it."""
        with self._edit(sender) as edit:
            if for_good:
                if edit.state in (WAITING, CLAIMED):
                    edit.log("The customer ended the chat.")
                    edit.move(CLOSED, agent=edit.case["agent"], ending=schema.LEFT)
                edit.set_chat(rating_due=True, ending=schema.RESOLVED)  # so that no form asks again
            elif edit.state == WAITING:
                _leave_queue(edit, in_turn=False)

    def rate(self, sender: str, rating: int) -> None:
        with self._edit(sender) as edit:
            edit.set_chat(rating=rating, rating_due=False)
            edit.log(f"The customer rated the chat {rating} out of 5.", data={"rating": rating})

    def confirm(self, sender: str, channel: str, up_to: int) -> None:
        """The customer has collected every message up to this id."""
        change = messages.update().where(transcripts.unconfirmed(sender, channel, up_to))
        with self._edit(sender) as edit:
            edit.connection.execute(change.values(delivery=schema.DELIVERED))

    def sweep(self) -> list[str]:
        """End claims whose agent has gone, and waits that cannot end well. Returns the chats changed."""
        with self._database.read() as connection:
            present = connection.execute(sa.select(agents).where(_PRESENT), {"cutoff": self._cutoff()}).all()
            unconfirmed = sa.and_(cases.c.state == EXTERNAL, cases.c.marker.is_(None))
            query = sa.select(cases).where(sa.or_(cases.c.state.in_((WAITING, CLAIMED)), unconfirmed))
            owned = connection.execute(query).all()
        changed = []
        for case in owned:
            if self._is_overdue(case, present):
                with self._edit(case.sender) as edit:
                    if edit.case == dict(case._mapping):  # nobody has acted on it meanwhile
                        _give_up(edit)
                        changed.append(case.sender)
        return changed

    def unmirrored(self) -> dict[str, float]:
        """The chats whose trackers are behind, and when each last changed."""
        query = sa.select(chats.c.sender, chats.c.updated_at).where(chats.c.unmirrored > 0)
        with self._database.read() as connection:
            return dict(connection.execute(query).all())

    def tracker_update(self, sender: str) -> TrackerUpdate:
        query = sa.select(messages).where(messages.c.sender == sender, messages.c.unmirrored)
        with self._database.read() as connection:
            now = Edit(self._database, self._settings, connection, sender)
            replies = connection.execute(query.order_by(messages.c.id)).all()
        return TrackerUpdate(
            now.chat["unmirrored"], now.state in OWNED, now.chat["ending"], now.route, replies
        )

    def mirrored(self, sender: str, update: TrackerUpdate) -> None:
        """The tracker has caught up with `update`. Any change since then is still to do."""
        done = messages.update().where(messages.c.id.in_([reply.id for reply in update.replies]))
        with self._edit(sender) as edit:
            edit.connection.execute(done.values(unmirrored=False))
            edit.set_chat(unmirrored=max(0, edit.chat["unmirrored"] - update.count))

    def _edit(self, chat: str | Entry) -> AbstractContextManager[Edit]:
        return editing(self._database, self._settings, chat)

    def _cutoff(self) -> float:
        return time.time() - self._settings.agent_timeout_seconds

    def _obstacle(self, route: Route, staffed: bool) -> str | None:
        if route.channel == channels.CHATWOOT:  # it has its own agents and opening hours
            return None
        if not route.reachable:
            return "unreachable"
        if self._settings.hours and not self._settings.hours.is_open(time.time()):
            return "closed"
        return None if staffed else "nobody_online"

    def _is_overdue(self, case: Any, present: Sequence[Any]) -> bool:
        if case.state == CLAIMED:
            return not any(agent.name == case.agent for agent in present)
        if case.state == WAITING and not any(agent.available for agent in present):
            return True
        return bool(time.time() - case.since > self._settings.wait_limit_seconds)


def _leave_queue(edit: Edit, *, in_turn: bool) -> Line:
    edit.log("The customer left the queue.")
    edit.move(CLOSED, ending=schema.LEFT)
    return edit.tell("back_with_bot", in_turn=in_turn)


def _give_up(edit: Edit) -> None:
    agent = edit.case["agent"]
    if edit.state == CLAIMED:
        edit.log(f"{agent} went offline, so the claim lapsed.")
        edit.move(WAITING)
        edit.tell("requeued", agent=agent)
    else:
        edit.log("Nobody took the chat, so the bot has it again.")
        edit.move(FOLLOW_UP, ending=schema.UNANSWERED)
        edit.tell("unanswered")
