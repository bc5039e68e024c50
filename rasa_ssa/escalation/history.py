"""The recent part of a chat, as the rules see it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from rasa_ssa.dialogues import events
from rasa_ssa.dialogues.scores import Score
from rasa_ssa.dialogues.turns import CUSTOMER, Turn

WINDOW = 12

# Rasa's names for the response or action that asks for a slot, with or without the form's name.
_ASKS_FOR = re.compile(r"(?:utter|action)_ask_(?:.*_form_)?(.+)")


@dataclass
class Exchange:
    """A customer turn and the replies that it got. The latest has none yet."""

    turn: Turn
    score: Score | None
    """None when the turn was not scored: a button's payload in Rasa, or a failure in the scorer."""
    replies: list[Turn] = field(default_factory=list)
    slot: str | None = None
    """The slot that the bot was asking for."""

    @property
    def negative(self) -> float:
        return self.score.for_escalation.sentiment.negative if self.score else 0.0


class PastEscalation(NamedTuple):
    reason: str | None
    """None if no rule started the cooldown, as when a customer gave up waiting for an agent."""
    shadow: bool


class History:
    """The last `WINDOW` exchanges since the chat began or was handed back, and when it escalated."""

    def __init__(self) -> None:
        self.exchanges: list[Exchange] = []
        self.turns_since: dict[PastEscalation, int] = {}
        """How many customer turns have followed the latest escalation of each kind."""
        self._asked: str | None = None

    @classmethod
    def of(cls, session: events.Session) -> History:
        """The history that a tracker has recorded."""
        history = cls()
        for step in session.steps:
            if step.kind == events.TURN:
                history.add(step.value, step.score)
            elif step.kind == events.ESCALATION:
                history.escalated(*step.value)
            elif step.value:
                history.escalated()
            else:
                history.handed_back()
        return history

    def add(self, turn: Turn, score: Score | None = None) -> None:
        if turn.role == CUSTOMER:
            exchange = Exchange(turn, score, slot=turn.slot or self._asked)
            self.exchanges, self._asked = [*self.exchanges[1 - WINDOW :], exchange], None
            self.turns_since = {past: turns + 1 for past, turns in self.turns_since.items()}
            return
        if asks := _ASKS_FOR.fullmatch(turn.response or ""):
            self._asked = asks[1]
        if self.exchanges:
            self.exchanges[-1].replies.append(turn)

    def escalated(self, reason: str | None = None, shadow: bool = False) -> None:
        """Start the cooldown. What led to this escalation does not count towards another."""
        self.turns_since[PastEscalation(reason, shadow)] = 0

    def handed_back(self) -> None:
        """Start afresh. What was said to the person does not count against the bot."""
        self.exchanges, self.turns_since = [], {}
