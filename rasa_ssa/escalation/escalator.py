"""The escalation decision. Rasa's policy, the service, the action, `Chat` and the commands all use this."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from importlib import import_module
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.common.logs import log_failure
from rasa_ssa.common.settings import parse_settings, unknown_name
from rasa_ssa.dialogues.scores import Score
from rasa_ssa.dialogues.turns import Turn, payload_intent
from rasa_ssa.escalation import rules as built_in
from rasa_ssa.escalation.history import Exchange, History, PastEscalation
from rasa_ssa.escalation.keywords import Keywords
from rasa_ssa.escalation.loops import BotLoop
from rasa_ssa.escalation.rules import Requested, Rule

logger = logging.getLogger(__name__)

DEFAULT_COOLDOWN = 8

# When several fire, the first gives the reason: the most specific come first.
_RULE_CLASSES: tuple[type[Rule], ...] = (
    Requested,
    BotLoop,
    built_in.StrongNegative,
    built_in.SustainedNegative,
    built_in.LowSatisfaction,
    built_in.FallingSatisfaction,
)
BUILT_IN_RULES = {rule.reason: rule for rule in _RULE_CLASSES}


@dataclass(frozen=True)
class Handling:
    """Settings that every rule accepts. A rule that omits one gets the policy's value."""

    shadow: bool = False
    """Only record the escalation, and change nothing else."""
    action: str | None = None
    """A response or custom action to run before the bot answers."""
    interrupt: bool = False
    """Let the action replace the bot's answer."""
    trigger_intent: str | None = None
    """An intent that the bot answers in place of the message, such as that of its own handoff."""
    pause: bool = False
    """Pause the bot after the action, for a handoff of your own. The agent desk does not need it."""
    exempt_intents: tuple[str, ...] = ()
    """A message with one of these intents cannot escalate, nor count towards a later escalation."""
    exempt_slots: tuple[str, ...] = ()
    """What is typed while the bot asks for one of these slots cannot escalate, nor count later."""

    def exempts(self, exchange: Exchange) -> bool:
        button = payload_intent(exchange.turn.text)
        if (exchange.turn.intent or button) in self.exempt_intents:
            return True
        return exchange.slot in self.exempt_slots and not button


@dataclass(frozen=True)
class Decision:
    """Why a chat escalates: the rule's short name, and a sentence for the agent."""

    reason: str
    explanation: str
    shadow: bool = False
    """True if the rule is only being watched, so nothing should be done."""

    def to_dict(self) -> dict[str, Any]:
        record: dict[str, Any] = {"reason": self.reason, "explanation": self.explanation}
        return {**record, "shadow": True} if self.shadow else record


@dataclass(frozen=True)
class ConfiguredRule:
    name: str
    """Its key under `rules`."""
    rule: Rule
    handling: Handling

    @property
    def reason(self) -> str:
        return self.name if isinstance(self.rule, Keywords) else self.rule.reason

    def evidence(self, exchanges: Sequence[Exchange]) -> list[Exchange]:
        """The exchanges that are not exempt. Empty if the latest one is."""
        if not exchanges or self.handling.exempts(exchanges[-1]):
            return []
        return [exchange for exchange in exchanges if not self.handling.exempts(exchange)]

    def decide(self, exchanges: Sequence[Exchange]) -> Decision | None:
        try:
            explanation = self.rule.check(evidence) if (evidence := self.evidence(exchanges)) else None
        except Exception:  # a fault in one user's rule must not switch off the others
            log_failure(logger, f"The escalation rule {self.reason} failed and was skipped.")
            return None
        return Decision(self.reason, explanation, self.handling.shadow) if explanation else None


class Escalator:
    """Decides when a chat escalates. It holds no chat's state.

    Args:
        rules: Changes to the default rules, as in config.yml. A key is a built-in rule's name, the import
            path of a `Rule` class, or any name for a rule with `keywords`. Its value is that rule's settings,
            or False to switch it off.
        cooldown: How many customer turns after an escalation cannot escalate in the same way.
        thresholds: A model's thresholds, by rule. Those in `rules` override them.
        handling: How an escalation is handled, where its rule does not say.
    """

    def __init__(
        self,
        rules: Mapping[str, Any] | None = None,
        *,
        cooldown: int = DEFAULT_COOLDOWN,
        thresholds: Mapping[str, float] | None = None,
        handling: Handling | None = None,
    ) -> None:
        changes, thresholds = dict(rules or {}), thresholds or {}
        # A user's own rules are the most specific of all.
        names = [*(name for name in changes if name not in BUILT_IN_RULES), *BUILT_IN_RULES]
        self.cooldown, self._handling = cooldown, handling or Handling()
        configured = (
            _configured(name, changes.get(name), thresholds.get(name), self._handling)
            for name in names
            if changes.get(name) is not False
        )
        # Live rules go first, so that a rule in shadow mode cannot fire in place of one.
        self.rules = sorted(configured, key=lambda rule: rule.handling.shadow)

    def handling_of(self, reason: str | None) -> Handling:
        return next((rule.handling for rule in self.rules if rule.reason == reason), self._handling)

    def decide(self, history: History) -> Decision | None:
        """Whether the chat escalates at its latest customer turn. It changes nothing."""
        for rule in self.rules:
            turns = self._turns_since_covered(rule, history)
            if turns is not None and turns <= self.cooldown:
                continue
            if decision := rule.decide(history.exchanges[-turns:] if turns else history.exchanges):
                return decision
        return None

    def follow(self, history: History, turn: Turn, score: Score | None) -> Decision | None:
        """Add a turn to the history, decide, and start the cooldown if it escalates."""
        history.add(turn, score)
        if decision := self.decide(history) if score else None:
            history.escalated(decision.reason, decision.shadow)
        return decision

    def repeated_request(self, history: History) -> Decision | None:
        """The escalation that the cooldown holds back, when a customer asks for a person during it."""
        for rule in self.rules:
            if isinstance(rule.rule, Requested) and not rule.handling.shadow:
                turns = self._turns_since_covered(rule, history)
                if turns is not None and turns <= self.cooldown:
                    return rule.decide(history.exchanges)
        return None

    def _turns_since_covered(self, rule: ConfiguredRule, history: History) -> int | None:
        """Customer turns since the last escalation that already did everything this rule would do."""
        return min(
            (turns for past, turns in history.turns_since.items() if self._covers(past, rule)), default=None
        )

    def _covers(self, past: PastEscalation, rule: ConfiguredRule) -> bool:
        if past.shadow or rule.handling.shadow:
            return rule.handling.shadow
        done, wanted = self.handling_of(past.reason), rule.handling
        runs_nothing_new = (
            wanted.action in (None, done.action)
            and wanted.trigger_intent in (None, done.trigger_intent)
            and (done.pause or not wanted.pause)
        )
        return past.reason is None or runs_nothing_new


def _configured(name: str, options: Any, threshold: float | None, default: Handling) -> ConfiguredRule:
    place = f"Rule {name}"
    options = {} if options is None or options is True else options
    if not isinstance(options, Mapping):
        raise SsaError(f"{place}: expected settings as `name: value` lines, found {options!r}.")
    rule_class = Keywords if _has_keywords(name, options) else _rule_class(name)
    inherited = {field.name: getattr(default, field.name) for field in fields(Handling)}
    own = {key: value for key, value in options.items() if key not in inherited}
    if threshold is not None:
        own.setdefault("threshold", threshold)
    shared = {key: options.get(key, value) for key, value in inherited.items()}
    rule = parse_settings(rule_class, own, place, also=inherited)
    return ConfiguredRule(str(name), rule, parse_settings(Handling, shared, place))


def _has_keywords(name: str, options: Mapping[str, Any]) -> bool:
    return "keywords" in options and name not in BUILT_IN_RULES and "." not in str(name)


def _rule_class(name: str) -> type[Rule]:
    if name in BUILT_IN_RULES:
        return BUILT_IN_RULES[name]
    module, _, attribute = str(name).rpartition(".")
    if not module:
        others = ["any name with a list of `keywords`", "or your.module.RuleClass"]
        raise unknown_name("rule", name, [*BUILT_IN_RULES, *others], "rules")
    try:
        found = getattr(import_module(module), attribute)
    except (ImportError, AttributeError) as error:
        raise SsaError(
            f"Rule {name}: cannot import it ({error}). Check the path from the project's folder."
        ) from error
    except Exception as error:  # the user's module can raise anything
        raise SsaError(f"Rule {name}: its module fails to load: {error}. Fix the module.") from error
    if not (isinstance(found, type) and issubclass(found, Rule) and hasattr(found, "reason")):
        raise SsaError(f"Rule {name}: it must be a subclass of rasa_ssa.escalation.Rule with a `reason`.")
    return found
