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
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.chats import transcripts
from rasa_ssa.desk.store.chats.transcripts import Entry, Line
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

_CROWDED = "crowded"
_HOUR = 3600
_THIS_CHAT = chats.c.sender == sa.bindparam("sender")
_PRESENT = agents.c.seen_at > sa.bindparam("cutoff")
_STAFFED = sa.exists().where(agents.c.available, _PRESENT)
_UNCLAIMED_FROM_ITS_ADDRESS = (
    sa.select(sa.func.count())
    .join_from(chats, cases, cases.c.origin == chats.c.origin)
    .where(_THIS_CHAT, cases.c.sender != chats.c.sender, cases.c.opened_at > sa.bindparam("hour_ago"))
    .where(sa.or_(cases.c.state == WAITING, cases.c.state == FOLLOW_UP), ~cases.c.crowded)
)
# Built once: it runs on every turn.
_STATUS = sa.select(
    sa.select(cases.c.state).join(chats, chats.c.case_id == cases.c.id).where(_THIS_CHAT).scalar_subquery(),
    sa.select(chats.c.unmirrored).where(_THIS_CHAT).scalar_subquery(),
    sa.exists().where(messages.c.sender == sa.bindparam("sender"), messages.c.key == sa.bindparam("key")),
    _STAFFED,
    sa.select(chats.c.answer_due).where(_THIS_CHAT).scalar_subquery(),
    _UNCLAIMED_FROM_ITS_ADDRESS.scalar_subquery(),
)


@dataclass(frozen=True)
class ChatStatus:
    """How a chat stands as a customer's message arrives."""

    state: str | None = None
    """The state of the chat's open case."""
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
        now = time.time()
        values = {"sender": sender, "key": key, "cutoff": self._cutoff(), "hour_ago": now - _HOUR}
        state, unmirrored, is_repeat, staffed, answer_due, crowd = self._database.row(_STATUS, values)
        if state not in OWNED and now < (answer_due or 0):
            state = WAITING  # the message answers an agent's follow-up, so `overhear` must get it
        obstacle = _CROWDED if crowd >= self._settings.most_cases else self._obstacle(route, staffed)
        return ChatStatus(state, bool(unmirrored), bool(is_repeat), obstacle)

    def is_known(self, sender: str) -> bool:
        with self._database.read() as connection:
            return connection.scalar(sa.select(chats.c.sender).where(chats.c.sender == sender)) is not None

    def admit(self, sender: str, address: str) -> None:
        """Note where a new chat comes from, so that the cases of one address can be counted."""
        row = {"sender": sender, "revision": 1, "updated_at": time.time()}
        row["origin"] = self._database.sign("origin", address)[:16]
        with self._database.write() as connection:
            connection.execute(self._database.insert(chats).values(row).on_conflict_do_nothing())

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
            state = FOLLOW_UP if obstacle else WAITING
            edit.open(cause, state, alert=alerts.ESCALATED, crowded=obstacle == _CROWDED)
            notice = edit.tell(obstacle or "queued", in_turn=True, key=f"notice:{cause.trigger}")
            return not obstacle, [notice]

    def overhear(self, entry: Entry) -> list[Line]:
        """Record a message for the person who owns the chat. Returns what to say to its sender."""
        with self._edit(entry) as edit:
            if edit.state not in OWNED:
                return self._call_back(edit)
            if edit.case["away"] or edit.chat["answer_due"]:
                edit.set_case(away=False, customer_left=False)
                edit.set_chat(answer_due=None)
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
                _end_chat(edit)
            elif edit.state == WAITING:
                _leave_queue(edit, in_turn=False)

    def rate(self, sender: str, rating: int) -> None:
        with self._edit(sender) as edit:
            edit.set_chat(rating=rating, rating_due=False)
            data = {"rating": rating, "about": edit.chat["ended_after"]}
            edit.log(f"The customer rated the chat {rating} out of 5.", data=data)
            if (case := edit.latest_case()) and not _has_new_session(edit, case):
                edit.connection.execute(cases.update().where(cases.c.id == case["id"]).values(rating=rating))

    def confirm(self, sender: str, channel: str, up_to: int) -> None:
        """The customer has collected every message up to this id."""
        change = messages.update().where(transcripts.unconfirmed(sender, channel, up_to))
        with self._edit(sender) as edit:
            edit.connection.execute(change.values(delivery=schema.DELIVERED))

    def sweep(self) -> list[str]:
        """End claims whose agent has gone, and waits that nobody will answer. Returns the chats changed."""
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

    def with_agents(self) -> list[str]:
        """The chats that are waiting for one of the desk's agents, or are with one."""
        query = sa.select(cases.c.sender).where(cases.c.state.in_((WAITING, CLAIMED)))
        with self._database.read() as connection:
            return list(connection.scalars(query))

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

    def _call_back(self, edit: Edit) -> list[Line]:
        """Reopen the last case, for an answer to a follow-up or a message that crossed with its end."""
        case = edit.latest_case()
        if not case or edit.route.channel == channels.CHATWOOT:
            return []
        query = sa.select(agents.c.name).where(agents.c.available, _PRESENT)
        free = edit.connection.scalars(query, {"cutoff": self._cutoff()}).all()
        edit.resume(case)
        edit.set_case(away=False, customer_left=False)
        # The tracker was paused for this message, and must learn whether it stays so.
        edit.set_chat(answer_due=None, unmirrored=edit.chat["unmirrored"] + 1, ending=None)
        edit.log_step("wrote_back", "The customer wrote back, so the case is open again.")
        if case["agent"] in free:
            edit.move(CLAIMED, agent=case["agent"])
            return [edit.tell("joined", agent=case["agent"], in_turn=True)]
        obstacle = self._obstacle(edit.route, bool(free))
        edit.move(FOLLOW_UP if obstacle else WAITING, alert=alerts.ESCALATED)
        return [edit.tell("answer_saved" if obstacle else "queued", in_turn=True)]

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


def let_go(edit: Edit) -> None:
    """Take a case from its agent. If the customer is still there, it returns to the queue."""
    agent = edit.case["agent"]
    if not edit.case["away"]:
        edit.move(WAITING)
        edit.tell("requeued", agent=agent)
        return
    edit.move(FOLLOW_UP, ending=schema.HANDED_BACK)
    if not edit.chat["answer_due"]:  # otherwise the agent's reply stays the last word
        edit.tell("cut_short")


def _leave_queue(edit: Edit, *, in_turn: bool) -> Line:
    edit.log_step("left_queue", "The customer left the queue.")
    edit.set_case(wait_ending=schema.LEFT)
    edit.move(CLOSED, ending=schema.LEFT)
    return edit.tell("back_with_bot", in_turn=in_turn)


def _end_chat(edit: Edit) -> None:
    if edit.chat["ended_after"] == edit.last_message_id() and not edit.chat["answer_due"]:
        return
    edit.log_step("ended", "The customer ended the chat.")
    if edit.case:
        edit.set_case(customer_left=True)
    if edit.state == WAITING:
        edit.set_case(wait_ending=schema.LEFT)
    if edit.state in (WAITING, CLAIMED):  # a follow-up stays, since the team may still have to act on it
        edit.move(CLOSED, agent=edit.case["agent"], ending=schema.LEFT)
    # As after Resolve, the tracker drops any form.
    edit.set_chat(ending=schema.RESOLVED, unmirrored=edit.chat["unmirrored"] + 1, risk=None, answer_due=None)
    edit.end()


def _has_new_session(edit: Edit, case: dict[str, Any]) -> bool:
    """Whether the chat that ended last began after this case had closed, and so is not about it."""
    if case["state"] != CLOSED:
        return False
    query = sa.select(messages.c.data).where(messages.c.sender == edit.sender, messages.c.at > case["since"])
    if edit.chat["ended_after"]:
        query = query.where(messages.c.id <= edit.chat["ended_after"])
    return any((data or {}).get("opens_session") for data in edit.connection.scalars(query))


def _give_up(edit: Edit) -> None:
    if edit.state == CLAIMED:
        edit.log_step("lapsed", "{agent} went offline, so the claim lapsed.", agent=edit.case["agent"])
        let_go(edit)
        return
    edit.log_step("unanswered", "Nobody took the chat, so the bot has it again.")
    if edit.state == WAITING:
        edit.set_case(wait_ending=schema.UNANSWERED)
    edit.move(FOLLOW_UP, ending=schema.UNANSWERED)
    edit.tell("cut_short" if edit.case["first_reply_at"] else "unanswered")
