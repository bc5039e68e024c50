"""The table booking form. It shows a custom action that reads the scores of the turn it is answering.

Every message of a booking comes here, whichever question it answers, so that any part can be given early or
corrected late. No slot is filled from raw text, and only this action says that a booking is noted.
"""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from actions.booking_details import read_details
from actions.booking_message import MOST_CHARACTERS, Message, is_agreement, without
from actions.bookings import Booking, noted_bookings, save_bookings
from actions.guide import RestaurantGuide, latest_intent
from rasa_ssa.actions.scores import latest_score

MOST_GUESTS = 20
MOST_DAYS_AHEAD = 180
FIRST_TABLE, LAST_TABLE = time(7), time(23)
_USUAL_TIMES = {"breakfast": ("8:00", "9:00"), "lunch": ("12:00", "13:00"), "dinner": ("19:00", "20:00")}
_MEAL_HOURS = {"breakfast": range(13), "lunch": range(11, 16), "dinner": range(16, 24)}
# NLU has seen few answers to the form, and guesses at them. A guess must not confirm or drop a booking.
_MIN_CONFIDENCE = 0.7
_ASIDES = {
    "greet": "utter_hello",
    "how_are_you": "utter_fine",
    "goodbye": "utter_not_noted_yet",
    "thanks": "utter_welcome",
    "help": "utter_booking_help",
    "bot_challenge": "utter_iamabot",
    "complain": "utter_sorry",
    "report_illness": "utter_unwell",
    "request_human": "utter_meanwhile",
}
# What a turn can leave the form to do, besides asking for a part: "place", "guests", "day" or "time".
_NEXT, _FINISH = "next", "finish"
_ASK_WHAT_TO_CHANGE, _ASK_PARTY_OR_HOUR = "change", "unclear"
_ASK_TO_CONFIRM, _ASK_TO_AMEND, _ASK_TO_CANCEL = "confirmed", "amended", "cancelled"


class ValidateBookingForm(Action):
    guide = RestaurantGuide()

    def name(self) -> str:
        return "validate_booking_form"

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[dict[str, Any]]:
        return await BookingTurn(self.guide, dispatcher, tracker).take()


class BookingTurn:
    """One message of a booking."""

    def __init__(self, guide: RestaurantGuide, dispatcher: CollectingDispatcher, tracker: Tracker) -> None:
        self.guide, self.dispatcher, self.tracker = guide, dispatcher, tracker
        self.events: list[dict[str, Any]] = []
        self.asked = (tracker.get_slot("requested_slot") or "").removeprefix("booking_")
        self.intent = latest_intent(tracker, _MIN_CONFIDENCE)
        text = self._text()
        names = guide.restaurants_in(text)
        self.message = Message.split(text, list(names))
        if self.intent == "complain" and not self._is_upset():
            self.intent = ""  # NLU hears a complaint in "this weekend"
        guess = latest_intent(tracker)
        if guess == "report_illness" or (guess == "complain" and self.message.is_about_the_past):
            self.intent, self.message, names = guess, Message("", ""), {}  # it gives no day to book
        self.words = without(list(names), self.message.statement)
        self.named = [
            labels
            for typed, labels in names.items()
            if without([typed], self.message.question) == self.message.question
        ]
        self.booking, self.noted = Booking.under_way(tracker), noted_bookings(tracker)
        # The position of the noted booking that is being changed or cancelled.
        self.replaces: int | None = tracker.get_slot("booking_replaces")
        if not self.asked and self.noted and latest_intent(tracker) in ("change_booking", "cancel"):
            self.replaces = self._booking_meant()
            self.booking = replace(self.noted[self.replaces])
        notes_first = self.asked in (_ASK_TO_CONFIRM, _ASK_TO_AMEND) and self.message.agrees_and_wants_another
        if notes_first:
            self._note()
        is_another = notes_first or (self.replaces is not None and self.message.wants_another_table)
        if self.message.starts_again or is_another:
            self.booking, self.replaces, self.asked = Booking(), None, ""
        hour = int(self.booking.time[:2]) if self.booking.time else None
        meal = "breakfast" if hour and hour < 11 else tracker.get_slot("booking_meal")
        self.details = read_details(
            self.words, datetime.now(), asked=self.asked, guests=self.booking.guests, hour=hour, meal=meal
        )

    def _is_upset(self) -> bool:
        score = latest_score(self.tracker)
        return score is not None and score.sentiment.label == "negative"

    def _text(self) -> str:
        text = (self.tracker.latest_message.get("text") or "").strip()[:MOST_CHARACTERS]
        if self.asked == _ASK_PARTY_OR_HOUR and not re.search(r"\d", text):
            units = {"o'clock": "time|clock|pm|latter|点|时间", "people": "people|guests|party|former|[人位]"}
            for unit, words in units.items():
                if re.search(words, text.lower()):
                    return f"{self.tracker.get_slot('booking_unclear')} {unit}"
        return "" if text.startswith("/") else text

    def _booking_meant(self) -> int:
        """The one whose restaurant or day the message names, or else the latest."""
        days = re.findall(r"[a-z]+day|tomorrow|tonight", self.words.lower())
        day = str(read_details(days[0] if days else self.words, datetime.now()).day)

        def fit(index: int) -> tuple[bool, bool, int]:
            booking = self.noted[index]
            return any(booking.place in labels for labels in self.named), booking.day == day, index

        return max(range(len(self.noted)), key=fit)

    async def take(self) -> list[dict[str, Any]]:
        before = replace(self.booking)
        step = self._call_off() or self._take_parts() or self._take_answer()
        if self.booking.corrects(before) and self.replaces is None:
            self.dispatcher.utter_message(response="utter_booking_changed")
        await self._answer_aside(is_all=step is None)
        step = step or self.asked or _NEXT
        if step == _NEXT and self.replaces is not None and self.booking.is_whole:
            step = _ASK_TO_AMEND
        if step != _NEXT:
            self.events.append(SlotSet("requested_slot", None if step == _FINISH else f"booking_{step}"))
        slots = self.booking.variables(self.tracker)
        slots |= {"booking_replaces": self.replaces, "booking_meal": self.details.meal}
        # The place is always set: Rasa gives up on a form whose action sets nothing.
        return self.events + [
            SlotSet(name, value)
            for name, value in (dict.fromkeys(slots) if step == _FINISH else slots).items()
            if value != self.tracker.get_slot(name) or name == "booking_place"
        ]

    def _call_off(self) -> str | None:
        """Drop a new booking. One that is already noted is cancelled only after a yes."""
        message, is_noted = self.message, self.replaces is not None
        offers_another = not self.details.is_empty and (message.corrects or not is_noted)
        if offers_another or message.asks_about_terms or (message.question and not message.calls_off):
            return None
        seems_to = self.intent == "cancel" and not (message.gives_up or message.declines or self.named)
        calls_off = message.calls_off or seems_to
        if self.replaces is not None and self.asked == _ASK_TO_CANCEL and (calls_off or self._agrees()):
            self.dispatcher.utter_message(response="utter_booking_cancelled")
            self.events.append(save_bookings(self._other_bookings()))
            return _FINISH
        if self.replaces is not None and calls_off:
            self.booking = self.noted[self.replaces]
            return _ASK_TO_CANCEL
        turns_down = message.wants_none and self.asked in (_ASK_TO_CONFIRM, _ASK_TO_AMEND)
        if calls_off or turns_down or (message.gives_up and not self.named):
            return self._leave()
        return None

    def _leave(self) -> str:
        if self.replaces is None:
            self.dispatcher.utter_message(response="utter_dropped")
        else:
            self.noted[self.replaces].read_out("utter_booking_stands", self.dispatcher, self.tracker)
        return _FINISH

    def _other_bookings(self) -> list[Booking]:
        return [booking for index, booking in enumerate(self.noted) if index != self.replaces]

    def _take_parts(self) -> str | None:
        """Take whatever parts of a booking the message gives. None if it gives nothing new."""
        before, said = replace(self.booking), len(self.dispatcher.messages)
        for part in self.message.parts_as_before if self.noted else ():
            setattr(self.booking, part, getattr(self.noted[-1], part))
        self._take_place()
        self._take_party()
        self._take_day_and_time()
        if (request := self.message.request) and request not in (self.booking.note or ""):
            self.booking.note = "; ".join(filter(None, [self.booking.note, request]))[-MOST_CHARACTERS:]
            self.dispatcher.utter_message(response="utter_booking_note", booking_note=self.booking.note)
        if self.details.unclear_number:
            self.events.append(SlotSet("booking_unclear", self.details.unclear_number))
            return _ASK_PARTY_OR_HOUR
        repeats_a_part = self.asked not in ("", _ASK_TO_CONFIRM, _ASK_TO_AMEND) and (
            self.named or not self.details.is_empty
        )
        if self.booking != before or len(self.dispatcher.messages) > said or repeats_a_part:
            return _NEXT
        return None

    def _take_place(self) -> None:
        booking, message = self.booking, self.message
        is_expected = not booking.place or self.asked in ("place", _ASK_WHAT_TO_CHANGE) or message.corrects
        if message.is_about_the_past and not is_expected:
            return  # "we went to Lantern House last time"
        # In "not Saffron Door, Koji Counter", the one that is not yet booked is meant.
        others = [labels for labels in self.named if booking.place not in labels]
        places = others[-1] if others else []
        if not self.named and (is_expected or self.guide.has_just_listed(self.tracker)):
            is_asked = self.asked == "place" and self.details.is_empty
            places = self.guide.places_meant(message.statement, self.tracker, is_asked=is_asked)
            if message.corrects and len(places) > 1:  # "that one instead", after a comparison
                places = [place for place in places if place != booking.place]
        if len(places) == 1:
            booking.place = places[0]
        elif places:
            booking.place = None
            buttons = [{"title": place, "payload": place} for place in places[:8]]
            self.dispatcher.utter_message(response="utter_booking_several_places", buttons=buttons)
            self.events.append(SlotSet(self.guide.context_slot, {"places": places}))
        elif not self.named and (is_expected or message.wants_a_table) and self._names_another_place():
            self._hint("place")

    def _names_another_place(self) -> bool:
        name = re.search(r"\b(?:at|[Bb]ook|to) ([A-Z][a-z]+)", self.words)
        return bool(name and name[1].lower() in self.details.rest)

    def _take_party(self) -> None:
        """A part that cannot be booked is emptied, so that the form asks for it again."""
        if (guests := self.details.guests) is not None:
            self.booking.guests = guests if 1 <= guests <= MOST_GUESTS else None
            if not self.booking.guests:
                self._hint("guests")

    def _take_day_and_time(self) -> None:
        booking, details, now = self.booking, self.details, datetime.now()
        if not (details.day or details.time or details.shift or details.has_unclear_day or details.meal):
            return
        if booking.day and details.day and details.day < now.date() and self.message.is_about_the_past:
            return  # "we had lunch there last week"
        day = details.day or (date.fromisoformat(booking.day) if booking.day else None)
        clock = details.time or (time.fromisoformat(booking.time) if booking.time else None)
        if details.shift:
            moved = datetime.combine(day or now.date(), clock or time(12)) + details.shift
            day, clock = day and moved.date(), clock and moved.time()
        if day and day < now.date():
            day = None
            self.dispatcher.utter_message(response="utter_booking_day_passed")
        elif details.has_unclear_day or (day and day > now.date() + timedelta(MOST_DAYS_AHEAD)):
            day = None
            self._hint("date" if details.has_unclear_day else "day")
        if clock and not details.time and self._names_another_meal(clock):
            clock = None  # "Saturday lunch instead" cannot stay at 19:00
        if clock and not FIRST_TABLE <= clock <= LAST_TABLE:
            clock = None
            self._hint("hours")
        elif clock and day == now.date() and clock < now.time():
            clock = None
            self.dispatcher.utter_message(response="utter_booking_time_passed")
        booking.day = str(day) if day else None
        booking.time = f"{clock:%H:%M}" if clock else None

    def _names_another_meal(self, clock: time) -> bool:
        meal = read_details(self.words, datetime.now()).meal
        is_a_change = self.message.corrects or self.details.day is not None
        return is_a_change and meal is not None and clock.hour not in _MEAL_HOURS[meal]

    def _agrees(self) -> bool:
        if self.message.question.lower().startswith("but"):
            return False  # "yes, but is it halal?" waits for the answer
        if not self.message.statement:
            return self.intent == "affirm" and not self.message.question
        return is_agreement(self.details.rest) or is_agreement(self.message.statement)

    def _note(self) -> None:
        self.booking.read_out("utter_booked", self.dispatcher, self.tracker)
        others = [booking for booking in self._other_bookings() if booking.sitting != self.booking.sitting]
        self.noted = [*others, self.booking]
        self.events.append(save_bookings(self.noted))
        self.events.append(SlotSet(self.guide.context_slot, {"places": [self.booking.place]}))

    def _take_answer(self) -> str | None:
        """Take a yes, a no or a wish to change something. None if the message is none of those."""
        is_confirming = self.asked in (_ASK_TO_CONFIRM, _ASK_TO_AMEND)
        if is_confirming and self._agrees():
            self._note()
            return _FINISH
        if self.asked == _ASK_PARTY_OR_HOUR or (not self.asked and self.replaces is None):
            return _NEXT
        if self.message.asks_about_terms:
            return None
        if self.asked == _ASK_TO_CANCEL and not self.message.corrects:
            return self._leave() if self.intent == "deny" or self.message.declines else None
        if (part := self.message.part_to_change) and getattr(self.booking, part):
            return part
        if self.asked == _ASK_WHAT_TO_CHANGE and (self._agrees() or self.message.declines):
            return _NEXT if self.replaces is None else self._leave()
        objects = self.intent in ("deny", "change_booking") or self.message.declines
        if not self.asked or (objects and is_confirming):
            return _ASK_WHAT_TO_CHANGE
        return None

    async def _answer_aside(self, *, is_all: bool) -> None:
        """Answer what the message says besides the booking. If `is_all`, it said nothing of the booking."""
        message, say = self.message, self.dispatcher.utter_message
        # An unknown restaurant's name looks like a question to NLU, but is meant as an answer.
        is_bare_name = self.asked == "place" and 0 < len(message.statement.split()) < 5
        is_for_the_guide = is_all and latest_intent(self.tracker) == "ask_guide" and not is_bare_name
        if message.asks_about_terms:
            say(response="utter_booking_terms")
        elif self.asked and (message.asks_about_the_booking or self.intent == "check_booking"):
            if self.replaces is not None:
                self.noted[self.replaces].read_out("utter_your_booking", self.dispatcher, self.tracker)
            elif parts := self.booking.so_far(self.tracker):
                say(response="utter_booking_so_far", parts=parts)
        elif message.asks_about_free_tables and not self.details.time:
            self._hint("hours")
        elif is_all and self.asked == "place" and message.is_undecided:
            await self._ask_the_guide("which restaurant is the best?")
        elif is_all and self.asked == "time" and self.details.meal != self.tracker.get_slot("booking_meal"):
            self._hint("time")  # to NLU, "evening" is a greeting
        elif is_all and self.intent in _ASIDES:
            say(response=_ASIDES[self.intent])
        elif is_all and self.asked == "place" and self.guide.is_a_search(message.statement, self.tracker):
            await self._ask_the_guide(message.statement)
        elif message.question or is_for_the_guide:
            await self._ask_the_guide(message.question)
        elif is_all and self.details.is_empty and not self._agrees() and self.intent != "acknowledge":
            self._hint(_ASK_TO_CONFIRM if self.asked == _ASK_TO_AMEND else self.asked)

    async def _ask_the_guide(self, question: str) -> None:
        self.events += await self.guide.answer_about(
            self.booking.place, question, self.dispatcher, self.tracker
        )

    def _hint(self, part: str) -> None:
        if self._is_upset():
            self.dispatcher.utter_message(response="utter_sorry_to_ask")
        times = _USUAL_TIMES[self.details.meal or "dinner"] if part == "time" else ()
        self.dispatcher.utter_message(
            response=f"utter_hint_{part}",
            buttons=[{"title": clock, "payload": clock} for clock in times],
            guests=MOST_GUESTS,
            days=MOST_DAYS_AHEAD,
            first=f"{FIRST_TABLE:%H:%M}",
            last=f"{LAST_TABLE:%H:%M}",
        )
