"""A restaurant guide mined from reviews: importing > mining > scoring > store > asking."""

from rasa_ssa.guide.api import Guide
from rasa_ssa.guide.asking.answer import Answer
from rasa_ssa.guide.asking.wording import Wording

__all__ = ["Answer", "Guide", "Wording"]
