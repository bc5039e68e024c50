"""The table booking form. It shows a custom action that reads the scores of the turn it is answering."""

import re
from collections.abc import Callable
from typing import Any

from rasa_sdk import Action, FormValidationAction, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from actions.guide import RestaurantGuide
from rasa_ssa.actions.scores import latest_score

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_MOST_GUESTS = 20
_NUMBER = rf"\b([0-9]{{1,2}}|{'|'.join(_NUMBERS)})\b"
_TIME = re.compile(rf"[0-9]|{_NUMBER}|day\b|night|tomorrow|noon|lunch|evening|\bnow\b|[点天晚]")
_PLACE = re.compile(r"\bat ([^\d].*?)(?= for | on | at | to(?:day|night|morrow)|$)|\b(there)\b")


class ValidateBookingForm(FormValidationAction):
    """Each slot is first tried on the message that opens the form, and then asked for."""

    guide = RestaurantGuide()

    def name(self) -> str:
        return "validate_booking_form"

    def validate_booking_place(
        self, value: Any, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> dict[str, Any]:
        def place(text: str, was_asked: bool) -> str | None:
            named = _PLACE.search(text)
            if not (named or was_asked):
                return None
            found = self.guide.ask(
                f"tell me about {named[1] or named[2] if named else text}", tracker
            ).restaurants
            return found[0] if len(found) == 1 else None

        return self._check(
            "booking_place", place, "I need the full name of a place in my guide.", value, dispatcher, tracker
        )

    def validate_booking_guests(
        self, value: Any, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> dict[str, Any]:
        def guests(text: str, was_asked: bool) -> int | None:
            found = re.search(_NUMBER if was_asked else rf"\bfor {_NUMBER}(?! ?[ap]m|:| o'clock)", text)
            count = 0 if not found else int(found[1]) if found[1].isdigit() else _NUMBERS.index(found[1]) + 1
            return count if 1 <= count <= _MOST_GUESTS else None

        return self._check(
            "booking_guests", guests, f"I need a number from 1 to {_MOST_GUESTS}.", value, dispatcher, tracker
        )

    def validate_booking_time(
        self, value: Any, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> dict[str, Any]:
        def time(text: str, was_asked: bool) -> str | None:
            return str(value)[:60] if _TIME.search(text) else None

        return self._check(
            "booking_time", time, 'I need a time, such as "Friday at 7".', value, dispatcher, tracker
        )

    def _check(
        self,
        slot: str,
        read: Callable[[str, bool], Any],
        hint: str,
        value: Any,
        dispatcher: CollectingDispatcher,
        tracker: Tracker,
    ) -> dict[str, Any]:
        text, was_asked = str(value).lower()[:200], tracker.get_slot("requested_slot") == slot
        answer = read(text, was_asked)
        is_question = text.endswith("?") and len(text.split()) > 2 and not re.search("[0-9]", text)
        if was_asked and is_question and (aside := self.guide.ask(text, tracker)).understood:
            dispatcher.utter_message(text=aside.text)
            return {slot: None}
        if was_asked and answer is None:
            score = latest_score(tracker)
            is_unhappy = score and score.sentiment.label == "negative"
            dispatcher.utter_message(text=f"Sorry to be a nuisance. {hint}" if is_unhappy else hint)
        return {slot: answer}


class ClearBooking(Action):
    def name(self) -> str:
        return "action_clear_booking"

    def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]
    ) -> list[dict[str, Any]]:
        return [SlotSet(slot, None) for slot in domain["forms"]["booking_form"]["required_slots"]]
