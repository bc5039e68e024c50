"""What Rasa loads: thin adapters over the scoring, escalation and desk packages."""

from rasa_ssa.components.desk.channel import DeskChannel
from rasa_ssa.components.policy import EscalationPolicy
from rasa_ssa.components.scorer import SentimentScorer

__all__ = ["DeskChannel", "EscalationPolicy", "SentimentScorer"]
