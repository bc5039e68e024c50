"""What the components take in config.yml and credentials.yml. `doctor` checks them without Rasa."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from rasa_ssa.common.errors import SsaError
from rasa_ssa.common.settings import Count, parse_settings
from rasa_ssa.dialogues.events import SLOTS
from rasa_ssa.escalation.escalator import DEFAULT_COOLDOWN, Escalator, Handling

SCORER = "rasa_ssa.components.SentimentScorer"
POLICY = "rasa_ssa.components.EscalationPolicy"
HEALTH = "rasa_ssa.components.HealthChannel"

HANDOFF_RESPONSE = "utter_ssa_handoff"
FLAGGED_RESPONSE = "utter_ssa_flagged"


@dataclass(frozen=True)
class ScorerSettings:
    """The settings of SentimentScorer."""

    model: str | None = None
    """A model folder, in place of the bundled one. It is copied into Rasa's archive."""
    train_from: tuple[str, ...] | str | None = None
    """One or more sources of rated chats, from which `rasa train` trains the model."""
    encoder: Literal["pretrained", "words", "lstm"] = "pretrained"
    """The kind of model that `train_from` trains: `pretrained`, `words` or `lstm`."""
    entities: bool = False
    """Also emit the sentiment and satisfaction as entities, so that Rasa's rules can use them."""
    cached_chats: Count = 2000
    """How many chats' states stay in memory. Any other is rebuilt from its tracker."""
    max_characters: Annotated[int, "a whole number, 100 or more", lambda value: value >= 100] = 5000
    """Later components see only this many characters of a message, so a huge one cannot stall them."""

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
class PolicySettings(Handling):
    """The settings of EscalationPolicy. A rule can override those that it inherits from `Handling`."""

    rules: dict[str, Any] | None = None
    """Changes to the built-in rules, and rules of your own, by name. `false` switches a rule off."""
    cooldown: Count = DEFAULT_COOLDOWN
    """How many customer turns after an escalation cannot escalate in the same way."""
    priority: int = 7
    """Rasa's priority for the policy. It must be above RulePolicy's 6."""

    @classmethod
    def parse(cls, options: Mapping[str, Any]) -> PolicySettings:
        return parse_settings(cls, options, "EscalationPolicy")

    def escalator(self, thresholds: Mapping[str, float] | None = None) -> Escalator:
        """These rules, with a model's `thresholds` wherever they give none."""
        return Escalator(self.rules, cooldown=self.cooldown, thresholds=thresholds, handling=self)

    def domain_problems(
        self, slots: Collection[str], actions: Collection[str], intents: Collection[str]
    ) -> list[str]:
        """What the policy needs and the domain lacks, each with its fix. `actions` includes responses."""
        handlings = [rule.handling for rule in self.escalator().rules]
        is_live = any(not handling.shadow for handling in handlings)
        responses = (HANDOFF_RESPONSE, FLAGGED_RESPONSE) if is_live else ()
        missing = [f"slot {name}" for name in SLOTS if name not in slots]
        missing += [f"response {name}" for name in responses if name not in actions]
        problems = [f"The domain has no {what}. Run `rasa-ssa init` to add it." for what in missing]
        problems += [
            f"EscalationPolicy's `trigger_intent` is `{intent}`, which is not among the domain's intents."
            for intent in dict.fromkeys(handling.trigger_intent for handling in handlings)
            if intent and intent not in intents
        ]
        return problems + [
            f"EscalationPolicy's action `{action}` is not in the domain. "
            "List it under `actions` or `responses`."
            for action in dict.fromkeys(handling.action for handling in handlings)
            if action and action not in actions
        ]


@dataclass(frozen=True)
class HealthSettings:
    """The settings of HealthChannel, in credentials.yml."""

    metrics_token: str | None = None
    """What Prometheus sends as a bearer token. Without one, /ssa/metrics refuses every request."""

    @classmethod
    def parse(cls, options: Mapping[str, Any] | None) -> HealthSettings:
        return parse_settings(cls, options, "HealthChannel")
