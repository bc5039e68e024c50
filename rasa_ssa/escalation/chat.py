"""One live chat in Python: turns in, scores and the decision out."""

from __future__ import annotations

from typing import NamedTuple

from rasa_ssa.dialogues.scores import Score
from rasa_ssa.dialogues.turns import CUSTOMER, SERVER, Turn
from rasa_ssa.escalation.escalator import Decision, Escalator
from rasa_ssa.escalation.history import History
from rasa_ssa.satisfaction import Model, Monitor


class Assessment(NamedTuple):
    score: Score
    escalation: Decision | None


class Chat:
    """Scores one chat a turn at a time, and decides when it escalates.

    Example:
        >>> chat = Chat()
        >>> chat.server("How can I help?")
        >>> chat.customer("I want to talk to a human.").escalation.reason
        'requested'

    Args:
        model: The bundled one by default.
        escalator: The default rules with the model's thresholds by default. Chats can share both.
    """

    def __init__(self, model: Model | None = None, escalator: Escalator | None = None) -> None:
        self.monitor = Monitor(model)
        self._escalator = escalator or Escalator(thresholds=self.monitor.model.config.thresholds)
        self._history = History()

    def add(self, turn: Turn) -> Assessment | None:
        """Take the next turn, of either role. Only a customer turn is assessed."""
        if turn.role == CUSTOMER:
            return self._assess(turn)
        self.monitor.add(turn)
        self._history.add(turn)
        return None

    def server(self, text: str, *, response: str | None = None) -> None:
        """Take what the bot or an agent said. `response` is the bot's name for it, if it has one."""
        self.add(Turn(SERVER, text, response=response))

    def customer(self, text: str, *, intent: str | None = None, slot: str | None = None) -> Assessment:
        """Assess what the customer said. `slot` is the one that the bot was asking for."""
        return self._assess(Turn(CUSTOMER, text, intent=intent, slot=slot))

    def hand_back(self) -> None:
        """Say that a person has dealt with the chat. The cooldown ends, and the rules start afresh."""
        self._history.handed_back()

    def _assess(self, turn: Turn) -> Assessment:
        score = self.monitor.customer(turn.text)
        return Assessment(score, self._escalator.follow(self._history, turn, score))
