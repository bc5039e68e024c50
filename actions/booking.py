"""The table booking form. It shows a custom action that reads the scores of the turn it is answering."""

import re
from typing import Any

from rasa_sdk import Action, FormValidationAction, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from rasa_ssa.actions.scores import latest_score

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_MOST_GUESTS = 20


class ValidateBookingForm(FormValidationAction):
    def name(self) -> str:
        return "validate_booking_form"

    def validate_booking_guests(
        self, value: Any, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]
    ) -> dict[str, Any]:
        for word in re.findall(r"[a-z]+|[0-9]{1,9}", str(value).lower()):
            guests = int(word) if word.isdigit() else _NUMBERS.index(word) + 1 if word in _NUMBERS else 0
            if 1 <= guests <= _MOST_GUESTS:
                return {"booking_guests": guests}
        score = latest_score(tracker)
        apology = "Sorry to be a nuisance. " if score and score.sentiment.label == "negative" else ""
        dispatcher.utter_message(text=f"{apology}I need a number from 1 to {_MOST_GUESTS}.")
        return {"booking_guests": None}


class ClearBooking(Action):
    def name(self) -> str:
        return "action_clear_booking"

    def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]
    ) -> list[dict[str, Any]]:
        return [SlotSet(slot, None) for slot in domain["forms"]["booking_form"]["required_slots"]]
