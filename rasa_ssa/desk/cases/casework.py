"""What agents do to a chat."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from rasa_ssa.desk.cases.edits import Cause, Edit, Refused, editing
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.settings import DeskSettings
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.accounts import Agent
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.schema import CLAIMED, CLOSED, FOLLOW_UP, WAITING, cases, messages
from rasa_ssa.desk.store.transcripts import Line


class Casework:
    """Each method is one transaction, and raises `Refused` if the chat's state does not allow it."""

    def __init__(self, database: Database, settings: DeskSettings) -> None:
        self._database, self._settings = database, settings

    def claim(self, sender: str, agent: Agent) -> None:
        with self._edit(sender) as edit:
            if edit.state == CLAIMED:
                if edit.case["agent"] == agent.name:
                    return
                raise Refused(f"{edit.case['agent']} has already claimed this chat.")
            if edit.state not in (WAITING, FOLLOW_UP):
                raise Refused("This chat is no longer in the queue.")
            _require_reachable(edit)
            edit.move(CLAIMED, agent=agent.name)
            edit.tell("joined", agent=agent.name)

    def take_over(self, sender: str, agent: Agent) -> None:
        """A supervisor takes the chat from the bot, or from another agent."""
        if not agent.supervisor:
            raise Refused("Only a supervisor can take a chat over.")
        with self._edit(sender) as edit:
            _require_reachable(edit)
            if edit.case.get("agent") == agent.name:
                return
            if edit.case:
                edit.move(CLAIMED, agent=agent.name)
            else:
                cause = Cause("taken_over", f"{agent.name} took the chat over from the bot.")
                edit.open(cause, CLAIMED, agent=agent.name, alert="case.claimed")
            edit.tell("joined", agent=agent.name)

    def reply(self, sender: str, agent: Agent, key: str, text: str) -> None:
        with self._edit(sender) as edit:
            if not edit.has(key):  # a retry succeeds even if the claim has ended since
                _require_claim(edit, agent)
                edit.add(Line(schema.AGENT, text, key, author=agent.name, via=edit.route, unmirrored=True))

    def note(self, sender: str, agent: Agent, key: str, text: str) -> None:
        with self._edit(sender) as edit:
            edit.add(Line(schema.NOTE, text, key, author=agent.name))

    def release(self, sender: str, agent: Agent) -> None:
        with self._claimed(sender, agent) as edit:
            edit.move(WAITING)
            edit.tell("requeued", agent=agent.name)

    def hand_back(self, sender: str, agent: Agent) -> None:
        with self._claimed(sender, agent) as edit:
            edit.log(f"{agent.name} handed the chat back to the bot.")
            edit.move(CLOSED, agent=agent.name, ending=schema.HANDED_BACK)
            edit.tell("back_with_bot")

    def resolve(self, sender: str, agent: Agent) -> None:
        """Close a claimed chat, or a follow-up, whose customer is then not disturbed."""
        with self._edit(sender) as edit:
            if edit.state == FOLLOW_UP:
                edit.log(f"{agent.name} closed the follow-up.")
            else:
                _require_claim(edit, agent)
                edit.tell("resolved", agent=agent.name)
                edit.set_chat(rating_due=True)
            edit.move(CLOSED, agent=agent.name, ending=schema.RESOLVED)

    def correct(self, sender: str, key: str, label: str | None) -> None:
        """Set the true sentiment of a customer's message, or with None withdraw the correction."""
        message = (messages.c.sender == sender, messages.c.key == key, messages.c.role == schema.CUSTOMER)
        with self._edit(sender) as edit:
            if not edit.connection.execute(messages.update().where(*message).values(label=label)).rowcount:
                raise Refused("This chat has no such message from the customer.")

    def mark_false_alarm(self, sender: str, case_id: int, false_alarm: bool) -> None:
        case = cases.update().where(cases.c.id == case_id, cases.c.sender == sender)
        with self._edit(sender) as edit:
            if not edit.connection.execute(case.values(false_alarm=false_alarm)).rowcount:
                raise Refused("This chat has no such case.")

    def _edit(self, sender: str) -> AbstractContextManager[Edit]:
        return editing(self._database, self._settings, sender)

    @contextmanager
    def _claimed(self, sender: str, agent: Agent) -> Iterator[Edit]:
        with self._edit(sender) as edit:
            _require_claim(edit, agent)
            yield edit


def _require_claim(edit: Edit, agent: Agent) -> None:
    if edit.state != CLAIMED or edit.case["agent"] != agent.name:
        raise Refused("You don't have this chat. Claim it first.")


def _require_reachable(edit: Edit) -> None:
    if edit.route.channel == channels.CHATWOOT:
        raise Refused("This chat lives in Chatwoot. Open it there.")
    if not edit.route.reachable:
        raise Refused(f"Replies cannot reach this customer alone on {edit.route.channel}.")
