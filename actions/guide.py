"""This assistant's restaurant guide: its voice, its database, and what the booking asks of it."""

import os
import re
from copy import copy
from typing import Any

from rapidfuzz import fuzz
from rasa_sdk import Tracker
from rasa_sdk.executor import CollectingDispatcher

from rasa_ssa.actions.guide import GuideAction
from rasa_ssa.guide import Wording
from rasa_ssa.guide.store import Summary

_CHINESE = re.compile(r"[\u4e00-\u9fff]+")
_AROUND_A_NAME = re.compile(
    r"\b(?:i|we|us|me|a|an|at|for|on|in|to|of|please|book|booking|reserve|reservation|table|like|want|need|would|can"
    r"|could|you|get|make|it|there|actually|instead|change|switch|rather|meant|no|yes|ok|sorry|let's|how|what|about"
    r"|evening|morning|night|next|this|that|week|i'd|we'd)(?![\w'])|[^\w\s'&]"
)
_THE_SAME_PLACE = re.compile(
    r"\b(?:there|(?:book|reserve) it|th(?:at|is) (?:one|place|restaurant))\b|[那这][家里儿]"
)
_MIN_LIKENESS = 75


def latest_intent(tracker: Tracker, min_confidence: float = 0.0) -> str:
    intent = tracker.latest_message.get("intent") or {}
    return (intent.get("name") or "") if intent.get("confidence", 1.0) >= min_confidence else ""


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

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[dict[str, Any]]:
        text, intent = tracker.latest_message.get("text") or "", latest_intent(tracker)
        if intent in ("affirm", "deny") and not _has_asked(tracker):
            dispatcher.utter_message(response="utter_anything_else")
            return []
        if tracker.get_slot("language") == "zh" and _CHINESE.search(text):
            places = self.places_in(_CHINESE.sub(" ", text), tracker, is_expected=True)
            if not places and intent != self.intent:
                dispatcher.utter_message(response=self.fallback_action)
                return []
            dispatcher.utter_message(response="utter_reviews_are_in_english")
            if len(places) != 1:
                return []
            tracker = copy(tracker)
            tracker.latest_message = {"text": f"tell me about {places[0]}"}
        return await super().run(dispatcher, tracker, domain)

    async def answer_about(
        self, place: str | None, dispatcher: CollectingDispatcher, tracker: Tracker
    ) -> list[dict[str, Any]]:
        """Answer the latest message, taking "it" and "there" to mean this place."""
        if place and self._places_discussed(tracker) != [place]:
            tracker = self._with_context({"places": [place]}, tracker)
        events = await self.run(dispatcher, tracker, {})
        if not dispatcher.messages:
            dispatcher.utter_message(response=self.fallback_action)
        return [event for event in events if event["event"] == "slot"]

    def places_in(self, text: str, tracker: Tracker, *, is_expected: bool) -> list[str]:
        """The restaurants that a text could name. Unless a name is expected, it must be all of the text."""
        words = _AROUND_A_NAME.sub(" ", _CHINESE.sub(" ", text.lower())).split()
        after_at = re.search(r"\bat (.+?)(?= for | on | with | please|[,.!?]|$)", text)
        for name in filter(None, [after_at and after_at[1], " ".join(words)]):
            answer = self.ask(f"tell me about {name}", self._with_context(None, tracker))
            labels = answer.restaurants or [choice.label for choice in answer.choices]
            fits = any if is_expected else all
            named = [
                label for label in labels if fits(_is_in(word, label) for word in words if word != "the")
            ]
            if named and set(words) - {"the"}:
                return named
        said = (tracker.latest_message.get("text") or "").lower()
        return self._places_discussed(tracker) if is_expected and _THE_SAME_PLACE.search(said) else []

    def _places_discussed(self, tracker: Tracker) -> list[str]:
        return (tracker.get_slot(self.context_slot) or {}).get("places", [])

    def _with_context(self, context: dict[str, Any] | None, tracker: Tracker) -> Tracker:
        changed = copy(tracker)
        changed.slots = tracker.slots | {self.context_slot: context}
        return changed


def _is_in(word: str, label: str) -> bool:
    return any(fuzz.ratio(word, part) >= _MIN_LIKENESS for part in label.lower().split())


def _has_asked(tracker: Tracker) -> bool:
    """Whether the guide's last words were a question, such as "Did you mean Saffron Door?"."""
    said = tracker.get_last_event_for("bot") or {}
    is_response = (said.get("metadata") or {}).get("utter_action")
    return not is_response and (said.get("text") or "").endswith("?")
