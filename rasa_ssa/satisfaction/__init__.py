"""Live scoring on ONNX Runtime: the model folder and the incremental monitor."""

from rasa_ssa.satisfaction.model import Model
from rasa_ssa.satisfaction.monitor import Monitor, score_turns

__all__ = ["Model", "Monitor", "score_turns"]
