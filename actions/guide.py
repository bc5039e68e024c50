"""This assistant's restaurant guide: its own voice, and where its database is."""

import os

from rasa_ssa.actions.guide import GuideAction
from rasa_ssa.guide import Wording
from rasa_ssa.guide.store import Summary


class HouseWording(Wording):
    which_restaurant = "Happy to check. Which restaurant do you have in mind?"

    def figure(self, summary: Summary) -> str:
        return f"{summary.score:.1f}/5"


class RestaurantGuide(GuideAction):
    wording = HouseWording()

    def name(self) -> str:
        return "action_restaurant_guide"

    def database(self) -> str:
        return os.environ.get("RASA_SSA_GUIDE_DB", "guide.db")
