"""The table booking form. It shows a custom action that reads the scores of the turn it is answering.

Every message of a booking comes here, whichever question it answers, so that any part can be given early or
corrected late. No slot is filled from raw text, and only this action says that a booking is noted.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from actions.booking_details import Details, read_details
from actions.guide import RestaurantGuide, latest_intent
from rasa_ssa.actions.scores import latest_score

MOST_GUESTS = 20
MOST_DAYS_AHEAD = 180
_MOST_CHARACTERS = 300
# NLU has seen few answers to the form, and guesses at them. A guess must not confirm or drop a booking.
_MIN_CONFIDENCE = 0.7
_QUESTION = re.compile(r"^(?:is|are|does|do they|how|what|which|why|where|when|tell me)\b|怎么样|如何|吗")
# A question such as "how about Friday?" or "is 8pm ok?" is an answer.
_PROPOSAL = re.compile(
    r"^(?:how|what) about\b|\binstead\b|\b(?:ok|okay|possible|available|work|free)\W*$|[订改]|可以|行吗"
    r"|^(?:can|could|may) (?:\w+ ){1,2}(?:do|come|go|have|make|move|change|switch|book|reserve)\b"
)
_CORRECTION = re.compile(r"\b(?:actually|instead|change|switch|rather|make it|meant|book|table)\b|[改换]")
_YES = re.compile(
    r"^(?:yes|yeah|yep|ok|okay|sure|correct|confirm|perfect|great|sounds good|go ahead)\b"
    r"|^(?:好|对|是的|确认)"
)
_DOUBT = re.compile(
    r"\b(?:no|not|but|wait|change|wrong|actually|instead|make it|earlier|later|except)\b"
    r"|n['’]t\b|[不但改换?？]"
)
_CANCEL = re.compile(
    r"^(?:please |no,? |actually,? )*(?:cancel|never ?mind|forget it)\b|^(?:取消|算了|不订了)"
)
_ASIDES = {
    "greet": "utter_hello",
    "thanks": "utter_welcome",
    "help": "utter_booking_help",
    "bot_challenge": "utter_iamabot",
    "complain": "utter_sorry",
    "request_human": "utter_meanwhile",
}


@dataclass
class Booking:
    """The form's slots, without their prefix. The day and the time are in ISO format."""

    place: str | None = None
    guests: int | None = None
    day: str | None = None
    time: str | None = None

    def when(self, language: str) -> str | None:
        if not (self.day and self.time):
            return None
        day = date.fromisoformat(self.day)
        if language == "zh":
            return f"{day.month}月{day.day}日（周{'一二三四五六日'[day.weekday()]}）{self.time}"
        return f"{day:%A} {day.day} {day:%B} at {self.time}"

    def corrects(self, before: Booking) -> bool:
        pairs = zip(vars(before).values(), vars(self).values(), strict=True)
        return any(old and new and old != new for old, new in pairs)

    def slots(self, tracker: Tracker) -> list[dict[str, Any]]:
        values = vars(self) | {"when": self.when(tracker.get_slot("language"))}
        return [SlotSet(f"booking_{name}", value) for name, value in values.items()]


def _latest_text(tracker: Tracker) -> str:
    text = (tracker.latest_message.get("text") or "").strip().lower()[:_MOST_CHARACTERS]
    if tracker.get_slot("requested_slot") == "booking_unclear" and not re.search(r"\d", text):
        for unit, words in {"o'clock": "time|clock|pm|点|时间", "people": "people|guests|party|人"}.items():
            if re.search(words, text):
                return f"{tracker.get_slot('booking_unclear')} {unit}"
    return "" if text.startswith("/") else text


def _is_a_question(text: str, details: Details) -> bool:
    """The Friday in "can I bring my dog on Friday?" is not the day to book."""
    if _PROPOSAL.search(text) or (_CORRECTION.search(text) and not details.is_empty):
        return False
    return bool(_QUESTION.search(text) or (text.endswith("?") and len(details.rest.split()) > 4))


class ValidateBookingForm(Action):
    guide = RestaurantGuide()

    def name(self) -> str:
        return "validate_booking_form"

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[dict[str, Any]]:
        before = Booking(*(tracker.get_slot(f"booking_{name}") for name in vars(Booking())))
        asked = (tracker.get_slot("requested_slot") or "").removeprefix("booking_")
        intent, text = latest_intent(tracker, _MIN_CONFIDENCE), _latest_text(tracker)
        details = read_details(text, datetime.now(), asked=asked, guests=before.guests)
        if _CANCEL.search(text) or (intent in ("cancel", "goodbye") and details.is_empty):
            dispatcher.utter_message(response="utter_cancelled")
            return self._finish(tracker)
        if asked and _is_a_question(text, details):
            return before.slots(tracker) + await self._aside(before, intent, dispatcher, tracker)

        booking = replace(before)
        self._take_place(booking, details.rest, text, dispatcher, tracker)
        self._take_details(booking, details, dispatcher, tracker)
        if details.unclear_number:
            unclear = SlotSet("booking_unclear", details.unclear_number)
            return [*booking.slots(tracker), unclear, SlotSet("requested_slot", "booking_unclear")]
        if booking != before or dispatcher.messages or not asked:
            if booking.corrects(before):
                dispatcher.utter_message(response="utter_booking_changed")
            return booking.slots(tracker)

        agrees = intent in ("affirm", "thanks", "book_table") or _YES.search(text)
        if asked == "confirmed" and agrees and not _DOUBT.search(text):
            dispatcher.utter_message(response="utter_booked")
            return self._finish(tracker)
        # An unknown restaurant's name looks like a question to NLU, but is meant as an answer.
        is_bare_name = asked == "place" and "?" not in text and len(text.split()) < 5 and text
        if intent in _ASIDES or (latest_intent(tracker) == "ask_guide" and not is_bare_name):
            return booking.slots(tracker) + await self._aside(booking, intent, dispatcher, tracker)
        if details.is_empty and not agrees and intent != "acknowledge":
            self._hint(asked, dispatcher, tracker)
        return booking.slots(tracker)

    async def _aside(
        self, booking: Booking, intent: str, dispatcher: CollectingDispatcher, tracker: Tracker
    ) -> list[dict[str, Any]]:
        """Answer a message that is about something else. The form then repeats its question."""
        if intent in _ASIDES:
            dispatcher.utter_message(response=_ASIDES[intent])
            return []
        return await self.guide.answer_about(booking.place, dispatcher, tracker)

    def _finish(self, tracker: Tracker) -> list[dict[str, Any]]:
        return [*Booking().slots(tracker), SlotSet("requested_slot", None)]

    def _take_place(
        self, booking: Booking, words: str, text: str, dispatcher: CollectingDispatcher, tracker: Tracker
    ) -> None:
        is_expected = not booking.place or bool(_CORRECTION.search(text))
        places = self.guide.places_in(words, tracker, is_expected=is_expected)
        if len(places) == 1:
            booking.place = places[0]
        elif places:
            booking.place = None
            buttons = [{"title": place, "payload": place} for place in places]
            dispatcher.utter_message(response="utter_booking_several_places", buttons=buttons)

    def _take_details(
        self, booking: Booking, details: Details, dispatcher: CollectingDispatcher, tracker: Tracker
    ) -> None:
        """A part that cannot be booked is emptied, so that the form asks for it again."""
        now = datetime.now()
        if details.guests is not None:
            booking.guests = details.guests if 1 <= details.guests <= MOST_GUESTS else None
            if not booking.guests:
                self._hint("guests", dispatcher, tracker)
        if details.day or details.has_unreadable_day:
            is_open = details.day and timedelta() <= details.day - now.date() <= timedelta(MOST_DAYS_AHEAD)
            booking.day = str(details.day) if is_open else None
            if not is_open:
                self._hint("day", dispatcher, tracker)
        if details.time:
            booking.time = f"{details.time:%H:%M}"
        if (
            booking.day == now.date().isoformat()
            and booking.time
            and time.fromisoformat(booking.time) < now.time()
        ):
            booking.time = None
            dispatcher.utter_message(response="utter_booking_time_passed")

    def _hint(self, part: str, dispatcher: CollectingDispatcher, tracker: Tracker) -> None:
        score = latest_score(tracker)
        if score and score.sentiment.label == "negative":
            dispatcher.utter_message(response="utter_sorry_to_ask")
        dispatcher.utter_message(response=f"utter_hint_{part}", guests=MOST_GUESTS, days=MOST_DAYS_AHEAD)
