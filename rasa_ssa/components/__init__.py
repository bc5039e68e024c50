"""What Rasa loads: thin adapters over the scoring, escalation and desk packages."""

import logging

from rasa_ssa.components.desk.channel import DeskChannel
from rasa_ssa.components.policy import EscalationPolicy
from rasa_ssa.components.scorer import SentimentScorer

# As `--debug` and `--quiet` set it. The root's level will not do: a library that Rasa loads raises it.
logging.getLogger("rasa_ssa").setLevel(logging.getLogger("rasa").level)

__all__ = ["DeskChannel", "EscalationPolicy", "SentimentScorer"]
