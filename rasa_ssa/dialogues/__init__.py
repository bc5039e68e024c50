"""Dialogues and their labels, and how they are read from files and trackers."""

from rasa_ssa.dialogues.turns import CUSTOMER, SATISFACTIONS, SENTIMENTS, SERVER, Dialogue, Turn

__all__ = ["CUSTOMER", "SATISFACTIONS", "SENTIMENTS", "SERVER", "Dialogue", "Turn"]
