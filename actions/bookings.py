"""A booking, and those that have been noted in this chat."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import FollowupAction, SlotSet
from rasa_sdk.executor import CollectingDispatcher

from actions.guide import latest_intent

NOTED = "noted_bookings"


@dataclass
class Booking:
    """The form's slots, without their prefix. The day and the time are in ISO format."""

    place: str | None = None
    guests: int | None = None
    day: str | None = None
    time: str | None = None
    note: str | None = None

    @classmethod
    def under_way(cls, tracker: Tracker) -> Booking:
        return cls(*(tracker.get_slot(f"booking_{name}") for name in vars(cls())))

    @property
    def is_whole(self) -> bool:
        return all((self.place, self.guests, self.day, self.time))

    @property
    def sitting(self) -> tuple[str | None, ...]:
        """Booking the same sitting again replaces the first booking."""
        return self.place, self.day, self.time

    def corrects(self, before: Booking) -> bool:
        names = ("place", "guests", "day", "time")
        pairs = ((getattr(before, name), getattr(self, name)) for name in names)
        return any(old and new and old != new for old, new in pairs)

    def _when(self, tracker: Tracker) -> str | None:
        if not self.day:
            return self.time
        day = date.fromisoformat(self.day)
        if tracker.get_slot("language") == "zh":
            return f"{day.month}月{day.day}日（周{'一二三四五六日'[day.weekday()]}）{self.time or ''}"
        return f"{day:%A} {day.day} {day:%B}" + (f" at {self.time}" if self.time else "")

    def so_far(self, tracker: Tracker) -> str:
        party = f"{self.guests} 位" if tracker.get_slot("language") == "zh" else f"a table for {self.guests}"
        return ", ".join(filter(None, [self.place, self._when(tracker), party if self.guests else None]))

    def variables(self, tracker: Tracker) -> dict[str, Any]:
        """What the responses fill in."""
        values = vars(self) | {"when": self._when(tracker)}
        return {f"booking_{name}": value for name, value in values.items()}

    def read_out(self, response: str, dispatcher: CollectingDispatcher, tracker: Tracker) -> None:
        dispatcher.utter_message(response=response, **self.variables(tracker))
        if self.note:
            dispatcher.utter_message(response="utter_booking_note", booking_note=self.note)


def noted_bookings(tracker: Tracker) -> list[Booking]:
    return [Booking(**values) for values in tracker.get_slot(NOTED) or []]


def save_bookings(bookings: list[Booking]) -> dict[str, Any]:
    """Every booking that is made, changed or cancelled comes through here. Call your own system instead."""
    return SlotSet(NOTED, [vars(booking) for booking in bookings])


class ActionNotedBookings(Action):
    """Reads the bookings back, or opens the form to change or cancel one."""

    def name(self) -> str:
        return "action_noted_bookings"

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[dict[str, Any]]:
        bookings = noted_bookings(tracker)
        if not bookings:
            dispatcher.utter_message(response="utter_no_booking")
        elif latest_intent(tracker) != "check_booking":
            return [FollowupAction("booking_form")]
        for booking in bookings:
            booking.read_out("utter_your_booking", dispatcher, tracker)
        return []
