"""What a rule is, and the rules that read the scores."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar

from rasa_ssa.common.settings import Probability
from rasa_ssa.dialogues.turns import payload_intent
from rasa_ssa.escalation.history import WINDOW, Exchange

Turns = Annotated[int, f"a whole number from 1 to {WINDOW}", lambda value: 1 <= value <= WINDOW]

# Satisfaction has a long memory. It escalates only on a turn that shows that the trouble is not over.
_STILL_UNHAPPY = 0.5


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
        return self.explain(strength) if strength > 0 and strength >= self.threshold else None

    @abstractmethod
    def strength(self, exchanges: Sequence[Exchange]) -> float:
        """The evidence at the last exchange, from 0 (none) to 1."""

    @abstractmethod
    def explain(self, strength: float) -> str: ...


@dataclass(frozen=True)
class Requested(Rule):
    reason = "requested"
    threshold: Probability = 0.55
    intents: tuple[str, ...] = ("request_human",)

    def check(self, exchanges: Sequence[Exchange]) -> str | None:
        now = exchanges[-1]
        named = (now.turn.intent or payload_intent(now.turn.text)) in self.intents
        if named or (now.score and now.score.read and now.score.request >= self.threshold):
            return "The customer asked for a person."
        return None


@dataclass(frozen=True)
class StrongNegative(ThresholdRule):
    reason = "strong_negative"
    threshold: Probability = 0.5

    def strength(self, exchanges: Sequence[Exchange]) -> float:
        score = exchanges[-1].score
        return min(score.anger, score.sentiment.negative) if score else 0.0

    def explain(self, strength: float) -> str:
        return f"The customer's last message is angry ({strength:.0%} likely)."


@dataclass(frozen=True)
class SustainedNegative(ThresholdRule):
    reason = "sustained_negative"
    threshold: Probability = 0.85
    turns: Turns = 2
    within: Turns = 3

    def strength(self, exchanges: Sequence[Exchange]) -> float:
        *before, now = (exchange.negative for exchange in exchanges[-max(self.within, self.turns) :])
        worst = [now, *sorted(before, reverse=True)][: self.turns]
        return min(worst) if len(worst) == self.turns else 0.0

    def explain(self, strength: float) -> str:
        return (
            f"The customer was unhappy in {self.turns} recent messages (each at least {strength:.0%} likely)."
        )


@dataclass(frozen=True)
class LowSatisfaction(ThresholdRule):
    reason = "low_satisfaction"
    threshold: Probability = 0.76
    after_turns: Turns = 3

    def strength(self, exchanges: Sequence[Exchange]) -> float:
        now = exchanges[-1]
        if not now.score or len(exchanges) < self.after_turns or now.negative < _STILL_UNHAPPY:
            return 0.0
        return now.score.satisfaction.unsatisfied

    def explain(self, strength: float) -> str:
        return f"As the chat stands, the customer is {strength:.0%} likely to rate it 1 or 2 stars."


@dataclass(frozen=True)
class FallingSatisfaction(ThresholdRule):
    reason = "falling_satisfaction"
    threshold: Probability = 0.6
    within: Turns = 4

    def strength(self, exchanges: Sequence[Exchange]) -> float:
        levels = [one.score.satisfaction.level for one in exchanges[-self.within :] if one.score]
        return max(levels) - levels[-1] if exchanges[-1].negative >= _STILL_UNHAPPY else 0.0

    def explain(self, strength: float) -> str:
        return f"Satisfaction fell by {strength * 100:.0f} points of 100 within {self.within} messages."
