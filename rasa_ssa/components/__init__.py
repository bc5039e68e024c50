"""What Rasa loads: thin adapters over the scoring, escalation and desk packages."""

import logging
from importlib import import_module
from typing import Any

from rasa_ssa.components.policy import EscalationPolicy
from rasa_ssa.components.rasa_internals import remember_event_types
from rasa_ssa.components.scorer import SentimentScorer

# As `--debug` and `--quiet` set it. The root's level will not do: a library that Rasa loads raises it.
logging.getLogger("rasa_ssa").setLevel(logging.getLogger("rasa").level)
remember_event_types()

__all__ = ["DeskChannel", "EscalationPolicy", "HealthChannel", "SentimentScorer"]

# Imported only when credentials.yml names them, so that the scorer and the policy load without the desk.
_CHANNELS = {"DeskChannel": "desk.channel", "HealthChannel": "health"}


def __getattr__(name: str) -> Any:
    if name not in _CHANNELS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_CHANNELS[name]}"), name)
