"""What agents do to a chat."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

import sqlalchemy as sa

from rasa_ssa.desk.cases.edits import Cause, Edit, Refused, editing
from rasa_ssa.desk.cases.lifecycle import let_go
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.settings import DeskSettings
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.access.accounts import Agent
from rasa_ssa.desk.store.chats.transcripts import Line
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.schema import (
    CLAIMED,
    CLOSED,
    FOLLOW_UP,
    WAITING,
    agents,
    cases,
    chats,
    escalations,
    messages,
)

_DAY = 86_400
_ANSWER_DAYS = 7  # after this long, a message no longer counts as an answer to a follow-up


class Casework:
    """Each method is one transaction, and raises `Refused` if the chat's state does not allow it."""

    def __init__(self, database: Database, settings: DeskSettings) -> None:
        self._database, self._settings = database, settings

    def claim(self, sender: str, agent: Agent) -> None:
        with self._edit(sender) as edit:
            if edit.state == CLAIMED:
                if edit.case["agent"] == agent.name:
                    return
                raise Refused(f"{edit.case['agent']} has already claimed this chat.", "taken")
            if edit.state not in (WAITING, FOLLOW_UP):
                raise Refused("This chat is no longer in the queue.", "not_queued")
            _require_reachable(edit)
            _give_to(edit, agent.name)

    def take_over(self, sender: str, agent: Agent) -> None:
        """A supervisor takes the chat from the bot, or from another agent."""
        require_supervisor(agent, "take a chat over")
        with self._edit(sender) as edit:
            _require_reachable(edit)
            if edit.case.get("agent") == agent.name:
                return
            if edit.case:
                _give_to(edit, agent.name)
            else:
                cause = Cause("taken_over", f"{agent.name} took the chat over from the bot.")
                edit.open(cause, CLAIMED, agent=agent.name, alert="case.claimed")
                edit.tell("joined", agent=agent.name)

    def pass_to(self, sender: str, agent: Agent, colleague: str) -> None:
        present = agents.c.seen_at > time.time() - self._settings.agent_timeout_seconds
        with self._claimed(sender, agent) as edit:
            query = sa.select(agents.c.available).where(agents.c.name == colleague, present)
            if colleague == agent.name or not edit.connection.scalar(query):
                raise Refused(f"{colleague} is not available to take the chat.", "unavailable")
            edit.log_step("passed", "{agent} passed the chat to {to}.", agent=agent.name, to=colleague)
            _give_to(edit, colleague)

    def reply(self, sender: str, agent: Agent, key: str, text: str) -> None:
        with self._edit(sender) as edit:
            if edit.has(key):  # a retry succeeds even if the claim has ended since
                return
            _require_claim(edit, agent)
            line = Line(schema.AGENT, text, key, author=agent.shown_name, via=edit.route, unmirrored=True)
            if _is_overdue(edit):  # the customer has probably gone, as from a follow-up
                edit.set_case(away=True)
            edit.add(line)
            edit.set_case(first_reply_at=edit.case["first_reply_at"] or line.at, replied_at=line.at)
            if edit.case["away"]:
                edit.set_chat(answer_due=line.at + _ANSWER_DAYS * _DAY)

    def note(self, sender: str, agent: Agent, key: str, text: str) -> None:
        with self._edit(sender) as edit:
            edit.add(Line(schema.NOTE, text, key, author=agent.name))

    def mark_read(self, sender: str, agent: Agent, up_to: int) -> None:
        """The agent has seen the messages of their chat up to this id."""
        theirs = (cases.c.sender == sender, cases.c.state == CLAIMED, cases.c.agent == agent.name)
        with self._database.write() as connection:
            change = cases.update().where(*theirs, cases.c.read_up_to < up_to)
            connection.execute(change.values(read_up_to=up_to))

    def release(self, sender: str, agent: Agent) -> None:
        with self._claimed(sender, agent) as edit:
            let_go(edit)

    def hand_back(self, sender: str, agent: Agent, seen: int | None = None) -> None:
        """`seen` is the id of the last message on the agent's screen, as for `resolve`."""
        with self._claimed(sender, agent) as edit:
            _require_all_seen(edit, seen)
            edit.log_step("handed_back", "{agent} handed the chat back to the bot.", agent=agent.name)
            edit.move(CLOSED, agent=agent.name, ending=schema.HANDED_BACK)
            edit.tell("back_with_bot")

    def resolve(self, sender: str, agent: Agent, seen: int | None = None) -> None:
        """Close a claimed chat, or a follow-up, whose customer is then not disturbed.

        Args:
            seen: The id of the last message on the agent's screen. A later one from the customer keeps
                a claimed chat open.
        """
        with self._edit(sender) as edit:
            if edit.state == FOLLOW_UP:
                _close_follow_up(edit, agent.name)
                return
            _require_claim(edit, agent)
            _require_all_seen(edit, seen)
            edit.tell("resolved", agent=agent.name)
            edit.end()
            edit.move(CLOSED, agent=agent.name, ending=schema.RESOLVED)

    def reopen(self, sender: str, agent: Agent) -> None:
        """Undo Resolve. A claimed chat is the agent's again, and a follow-up is back in its list."""
        with self._edit(sender) as edit:
            case = edit.latest_case()
            if case.get("outcome") != schema.RESOLVED or case["route"]["channel"] == channels.CHATWOOT:
                raise Refused("This chat's last case is not a resolved one.", "not_resolved")
            edit.resume(case)
            edit.log_step("reopened", "{agent} reopened the case.", agent=agent.name)
            if case["away"] or not edit.route.reachable:
                edit.move(FOLLOW_UP)
            else:
                _give_to(edit, agent.name)

    def close_follow_ups(self, by: str, idle_days: float | None) -> int:
        """Close the follow-ups of chats that have been idle this long, and return their number.

        With None, it closes those that came from an address with too many cases.
        """
        old = cases.c.crowded if idle_days is None else chats.c.updated_at < time.time() - idle_days * _DAY
        query = sa.select(chats.c.sender).join(cases, cases.c.id == chats.c.case_id)
        query = query.where(cases.c.state == FOLLOW_UP, old)
        with self._database.read() as connection:
            senders = connection.scalars(query).all()
        closed = 0
        for sender in senders:
            with suppress(Refused), self._edit(sender) as edit:  # it may have been erased meanwhile
                if edit.connection.scalar(query.where(chats.c.sender == sender)):
                    _close_follow_up(edit, by)
                    closed += 1
        return closed

    def correct(self, sender: str, key: str, label: str | None) -> None:
        """Set the true sentiment of a customer's message, or with None withdraw the correction."""
        message = (messages.c.sender == sender, messages.c.key == key, messages.c.role == schema.CUSTOMER)
        with self._edit(sender) as edit:
            if not edit.connection.execute(messages.update().where(*message).values(label=label)).rowcount:
                raise Refused("This chat has no such message from the customer.")

    def mark_false_alarm(self, sender: str, case_id: int, value: bool, trigger: str | None = None) -> None:
        """Judge the case's escalation by the message with the key `trigger`, or else its latest."""
        latest = sa.select(cases.c.trigger).where(cases.c.id == case_id).scalar_subquery()
        which = (escalations.c.case_id == case_id, escalations.c.trigger == (trigger or latest))
        change = escalations.update().where(escalations.c.sender == sender, *which)
        with self._edit(sender) as edit:
            if not edit.connection.execute(change.values(false_alarm=value)).rowcount:
                raise Refused("This chat has no such escalation.")

    def _edit(self, sender: str) -> AbstractContextManager[Edit]:
        return editing(self._database, self._settings, sender)

    @contextmanager
    def _claimed(self, sender: str, agent: Agent) -> Iterator[Edit]:
        with self._edit(sender) as edit:
            _require_claim(edit, agent)
            yield edit


def require_supervisor(agent: Agent, deed: str) -> None:
    if not agent.supervisor:
        raise Refused(f"Only a supervisor can {deed}.")


def _give_to(edit: Edit, agent: str) -> None:
    away = edit.state == FOLLOW_UP or edit.case["away"]
    edit.set_case(away=away, crowded=False, read_up_to=0)
    edit.move(CLAIMED, agent=agent)
    edit.tell("joined", agent=agent)


def _is_overdue(edit: Edit) -> bool:
    """Whether the customer's last message has had no answer for longer than the queue would let them wait."""
    theirs = (messages.c.sender == edit.sender, messages.c.role == schema.CUSTOMER)
    heard_at = edit.connection.scalar(sa.select(sa.func.max(messages.c.at)).where(*theirs)) or 0
    return bool((edit.case["replied_at"] or 0) < heard_at < time.time() - edit.settings.wait_limit_seconds)


def _close_follow_up(edit: Edit, agent: str) -> None:
    edit.log_step("closed_follow_up", "{agent} closed the follow-up.", agent=agent)
    edit.set_case(away=True)
    edit.move(CLOSED, agent=agent, ending=schema.RESOLVED)


def _require_all_seen(edit: Edit, seen: int | None) -> None:
    if seen is None:
        return
    unseen = (messages.c.sender == edit.sender, messages.c.role == schema.CUSTOMER, messages.c.id > seen)
    if edit.connection.scalar(sa.select(sa.exists().where(*unseen))):
        raise Refused("The customer has just written. Read it first.", "unseen")


def _require_claim(edit: Edit, agent: Agent) -> None:
    if edit.state != CLAIMED or edit.case["agent"] != agent.name:
        raise Refused("You don't have this chat. Claim it first.", "not_yours")


def _require_reachable(edit: Edit) -> None:
    if edit.route.channel == channels.CHATWOOT:
        raise Refused("This chat lives in Chatwoot. Open it there.")
    if not edit.route.reachable:
        raise Refused(f"Replies cannot reach this customer alone on {edit.route.channel}.")
