"""Applies the configured rules, with a cooldown."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.common.settings import parse_settings, unknown_name
from rasa_ssa.escalation import rules as built_in
from rasa_ssa.escalation.history import History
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
class Decision:
    """Why a chat escalates: the rule's short name, and a sentence for the agent."""

    reason: str
    explanation: str


class Escalator:
    """Decides when a chat escalates. It holds no chat's state.

    Args:
        rules: Changes to the default rules, as in config.yml. A key is a built-in rule's name or the import
            path of a `Rule` class; its value is that rule's settings, or False to switch it off.
        cooldown: How many customer turns after an escalation cannot escalate.
    """

    def __init__(self, rules: Mapping[str, Any] | None = None, *, cooldown: int = DEFAULT_COOLDOWN) -> None:
        changes = dict(rules or {})
        # A user's own rules are the most specific of all.
        names = [*(name for name in changes if name not in BUILT_IN_RULES), *BUILT_IN_RULES]
        self.cooldown = cooldown
        self.rules: list[Rule] = []
        for name in names:
            rule_class, options = _rule_class(name), changes.get(name)
            if options is not False:
                self.rules.append(
                    parse_settings(rule_class, None if options is True else options, f"Rule {name}")
                )

    def decide(self, history: History) -> Decision | None:
        """Whether the chat escalates at its latest customer turn. If so, tell `history.escalated()`."""
        if not history.exchanges or self._is_cooling_down(history):
            return None
        for rule in self.rules:
            try:
                explanation = rule.check(history.exchanges)
            except Exception:  # a fault in one user's rule must not switch off the others
                logger.exception("The escalation rule %s failed and was skipped.", rule.reason)
                continue
            if explanation:
                return Decision(rule.reason, explanation)
        return None

    def is_asked_again(self, history: History) -> bool:
        """Whether the customer asks for a person during the cooldown, which deserves an answer."""
        requests = [rule for rule in self.rules if isinstance(rule, Requested)]
        cooling = bool(history.exchanges) and self._is_cooling_down(history)
        return cooling and any(rule.check(history.exchanges) for rule in requests)

    def _is_cooling_down(self, history: History) -> bool:
        return history.turns_since_escalation is not None and history.turns_since_escalation <= self.cooldown


def _rule_class(name: str) -> type[Rule]:
    if name in BUILT_IN_RULES:
        return BUILT_IN_RULES[name]
    module, _, attribute = str(name).rpartition(".")
    if not module:
        raise unknown_name("rule", name, [*BUILT_IN_RULES, "or your.module.RuleClass"], "rules")
    try:
        found = getattr(import_module(module), attribute)
    except (ImportError, AttributeError) as error:
        raise SsaError(
            f"Rule {name}: cannot import it ({error}). Check the path from the project's folder."
        ) from error
    if not (isinstance(found, type) and issubclass(found, Rule) and hasattr(found, "reason")):
        raise SsaError(f"Rule {name}: it must be a subclass of rasa_ssa.escalation.Rule with a `reason`.")
    return found
