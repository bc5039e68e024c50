"""What the two components take in config.yml. Free of Rasa, so that `doctor` checks the very same."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from rasa_ssa.common.errors import SsaError
from rasa_ssa.common.settings import Count, parse_settings
from rasa_ssa.dialogues.events import SLOTS
from rasa_ssa.escalation.escalator import DEFAULT_COOLDOWN, Escalator

SCORER = "rasa_ssa.components.SentimentScorer"
POLICY = "rasa_ssa.components.EscalationPolicy"

HANDOFF_RESPONSE = "utter_ssa_handoff"
FLAGGED_RESPONSE = "utter_ssa_flagged"


@dataclass(frozen=True)
class ScorerSettings:
    model: str | None = None
    train_from: tuple[str, ...] | str | None = None
    encoder: Literal["pretrained", "words", "lstm"] = "pretrained"
    entities: bool = False
    cached_chats: Count = 2000
    max_characters: Annotated[int, "a whole number, 100 or more", lambda value: value >= 100] = 5000

    @classmethod
    def parse(cls, options: Mapping[str, Any]) -> ScorerSettings:
        settings = parse_settings(cls, options, "SentimentScorer")
        if settings.model and settings.train_from:
            raise SsaError("SentimentScorer: `model` and `train_from` each name the model. Keep one.")
        return settings

    @property
    def training_sources(self) -> list[str]:
        return [self.train_from] if isinstance(self.train_from, str) else list(self.train_from or ())


@dataclass(frozen=True)
class PolicySettings:
    rules: dict[str, Any] | None = None
    cooldown: Count = DEFAULT_COOLDOWN
    shadow: bool = False
    action: str | None = None
    pause: bool = False
    priority: int = 7  # above RulePolicy's 6

    @classmethod
    def parse(cls, options: Mapping[str, Any]) -> PolicySettings:
        return parse_settings(cls, options, "EscalationPolicy")

    def escalator(self) -> Escalator:
        return Escalator(self.rules, cooldown=self.cooldown)

    def domain_problems(self, slots: Collection[str], actions: Collection[str]) -> list[str]:
        """What the policy needs and the domain lacks, each with its fix. `actions` includes responses."""
        responses = () if self.shadow else (HANDOFF_RESPONSE, FLAGGED_RESPONSE)
        missing = [f"slot {name}" for name in SLOTS if name not in slots]
        missing += [f"response {name}" for name in responses if name not in actions]
        problems = [f"The domain has no {what}. Run `rasa-ssa init` to add it." for what in missing]
        if self.action and self.action not in actions:
            problems.append(
                f"EscalationPolicy's action `{self.action}` is not in the domain. "
                "List it under `actions` or `responses`."
            )
        return problems
