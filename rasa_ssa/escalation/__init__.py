"""Pure rules: scores in, a decision with its reason out."""

from rasa_ssa.escalation.escalator import Decision, Escalator
from rasa_ssa.escalation.history import Exchange, History
from rasa_ssa.escalation.rules import Rule

__all__ = ["Decision", "Escalator", "Exchange", "History", "Rule"]
