"""The recent part of a chat, as the rules see it."""

from __future__ import annotations

from dataclasses import dataclass, field

from rasa_ssa.dialogues.scores import Score
from rasa_ssa.dialogues.turns import CUSTOMER, Turn

WINDOW = 12


@dataclass
class Exchange:
    """A customer turn and the replies that it got. The latest has none yet."""

    turn: Turn
    score: Score | None
    """None when the turn was not scored: a button's payload in Rasa, or a failure in the scorer."""
    replies: list[Turn] = field(default_factory=list)

    @property
    def negative(self) -> float:
        return self.score.sentiment.negative if self.score else 0.0


class History:
    """The last `WINDOW` exchanges, since the chat began, was escalated or was handed back."""

    def __init__(self) -> None:
        self.exchanges: list[Exchange] = []
        self.turns_since_escalation: int | None = None

    def add(self, turn: Turn, score: Score | None = None) -> None:
        if turn.role == CUSTOMER:
            self.exchanges = [*self.exchanges[1 - WINDOW :], Exchange(turn, score)]
            if self.turns_since_escalation is not None:
                self.turns_since_escalation += 1
        elif self.exchanges:
            self.exchanges[-1].replies.append(turn)

    def escalated(self) -> None:
        """Start the cooldown. What led to this escalation does not count towards another."""
        self.exchanges, self.turns_since_escalation = [], 0

    def handed_back(self) -> None:
        """Start afresh. What was said to the person does not count against the bot."""
        self.exchanges, self.turns_since_escalation = [], None
