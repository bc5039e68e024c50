"""Live sentiment, satisfaction and escalation for Rasa assistants, and a restaurant guide."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rasa_ssa.common.errors import SsaError

if TYPE_CHECKING:
    from rasa_ssa.escalation.chat import Chat
    from rasa_ssa.guide import Guide
    from rasa_ssa.project.monitoring import Monitoring
    from rasa_ssa.satisfaction import Model, Monitor

__all__ = ["Chat", "Guide", "Model", "Monitor", "Monitoring", "SsaError"]

# Imported on first use, so that the command line starts without numpy or ONNX Runtime.
_HOMES = {
    "Chat": "escalation.chat",
    "Guide": "guide",
    "Model": "satisfaction",
    "Monitor": "satisfaction",
    "Monitoring": "project.monitoring",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
