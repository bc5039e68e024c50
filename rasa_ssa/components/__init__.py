"""Rasa graph components: thin adapters over the scoring and escalation packages."""

from rasa_ssa.components.policy import EscalationPolicy
from rasa_ssa.components.scorer import SentimentScorer

__all__ = ["EscalationPolicy", "SentimentScorer"]
