"""A restaurant guide mined from reviews: read > filter > extract > cluster > score > store > answer."""

from rasa_ssa.guide.api import Guide
from rasa_ssa.guide.asking.answer import Answer
from rasa_ssa.guide.asking.wording import Wording

__all__ = ["Answer", "Guide", "Wording"]
