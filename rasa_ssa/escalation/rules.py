"""What a rule is, and the rules that read the scores.

The thresholds here apply when neither the model's folder nor the user's config gives one.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar

from rasa_ssa.common.settings import Probability
from rasa_ssa.dialogues.turns import payload_intent
from rasa_ssa.escalation.history import WINDOW, Exchange

Turns = Annotated[int, f"a whole number from 1 to {WINDOW}", lambda value: 1 <= value <= WINDOW]

CLEARLY_NEGATIVE = 0.5
_MILDLY_NEGATIVE = 0.4


class Rule(ABC):
    """A reason to escalate. Make a subclass a dataclass, and its fields become settings in config.yml."""

    reason: ClassVar[str]
    """A short name, for slots, reports and alerts."""

    @abstractmethod
    def check(self, exchanges: Sequence[Exchange]) -> str | None:
        """A sentence for the agent if the chat should escalate now, else None. The last exchange is now."""


class ThresholdRule(Rule):
    """A rule that fires when one number reaches `threshold`, which `rasa-ssa tune` can therefore set."""

    threshold: float

    def check(self, exchanges: Sequence[Exchange]) -> str | None:
        strength = self.strength(exchanges)
        return self.explain() if strength > 0 and strength >= self.threshold else None

    @abstractmethod
    def strength(self, exchanges: Sequence[Exchange]) -> float:
        """The evidence at the last exchange, from 0 (none) to 1."""

    @abstractmethod
    def explain(self) -> str:
        """A sentence for the agent. It gives no percentage, because a strength is not a probability."""


@dataclass(frozen=True)
class Requested(Rule):
    """The customer asks for a person, in words or with an intent."""

    reason = "requested"
    threshold: Probability = 0.55
    """The `request` score at which a message counts as asking for a person."""
    intents: tuple[str, ...] = ("request_human",)
    """Intents that ask for a person, whatever the score."""

    def check(self, exchanges: Sequence[Exchange]) -> str | None:
        now = exchanges[-1]
        named = (now.turn.intent or payload_intent(now.turn.text)) in self.intents
        if named or (now.score and now.score.read and now.score.request >= self.threshold):
            return "The customer asked for a person."
        return None


@dataclass(frozen=True)
class StrongNegative(ThresholdRule):
    """One message is angry: insults, threats or swearing."""

    reason = "strong_negative"
    threshold: Probability = 0.5
    """What both the message's `anger` and its negative score must reach."""

    def strength(self, exchanges: Sequence[Exchange]) -> float:
        now = exchanges[-1]
        if not now.score or now.score.for_escalation.sentiment.label == "positive":  # people swear for joy
            return 0.0
        return min(now.score.anger, now.negative)

    def explain(self) -> str:
        return "The customer's last message is angry."


@dataclass(frozen=True)
class SustainedNegative(ThresholdRule):
    """This message and earlier ones are negative."""

    reason = "sustained_negative"
    threshold: Probability = 0.85
    """What the mean negative score of those messages must reach."""
    turns: Turns = 2
    """How many messages count: this one, and the worst of the others. Each must score 0.4 or more."""
    within: Turns = WINDOW
    """The number of latest messages from which those are chosen."""

    def strength(self, exchanges: Sequence[Exchange]) -> float:
        *before, now = (exchange.negative for exchange in exchanges[-max(self.within, self.turns) :])
        worst = [now, *sorted(before, reverse=True)][: self.turns]
        if len(worst) < self.turns or min(worst) < _MILDLY_NEGATIVE:
            return 0.0
        return sum(worst) / self.turns

    def explain(self) -> str:
        if self.turns == 1:
            return "The customer's last message is unhappy."
        return f"The customer was unhappy in {self.turns} recent messages."


@dataclass(frozen=True)
class LowSatisfaction(ThresholdRule):
    """Satisfaction is low, and this message is negative."""

    reason = "low_satisfaction"
    threshold: Probability = 0.76
    """What the `unsatisfied` score must reach."""
    after_turns: Turns = 3
    """How many messages the customer must have sent."""

    def strength(self, exchanges: Sequence[Exchange]) -> float:
        now = exchanges[-1]
        # Satisfaction stays low long after a problem is solved, so the current message must be negative too.
        if not now.score or len(exchanges) < self.after_turns or now.negative < CLEARLY_NEGATIVE:
            return 0.0
        return now.score.for_escalation.satisfaction.unsatisfied

    def explain(self) -> str:
        return "The chat as a whole has gone badly, and the customer is still unhappy."


@dataclass(frozen=True)
class FallingSatisfaction(ThresholdRule):
    """Satisfaction fell steeply, and this message is negative."""

    reason = "falling_satisfaction"
    threshold: Probability = 0.6
    """How far satisfaction must fall, on a scale from 0 to 1."""
    within: Turns = 4
    """The number of latest messages within which it must fall."""

    def strength(self, exchanges: Sequence[Exchange]) -> float:
        scores = (one.score for one in exchanges[-self.within :] if one.score)
        levels = [score.for_escalation.satisfaction.level for score in scores]
        return max(levels) - levels[-1] if exchanges[-1].negative >= CLEARLY_NEGATIVE else 0.0

    def explain(self) -> str:
        return f"The chat has turned sour within the last {self.within} messages."
