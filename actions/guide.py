"""This assistant's restaurant guide: its voice, its database, and what the booking asks of it."""

import os
import re
from copy import copy
from typing import Any

from rasa_sdk import Tracker
from rasa_sdk.executor import CollectingDispatcher

from actions.booking_words import tidied
from rasa_ssa.actions.guide import GuideAction
from rasa_ssa.guide import Wording
from rasa_ssa.guide.store import Summary

_CHINESE = re.compile(r"[\u4e00-\u9fff]+")
# The guide reads only English. These are the Chinese questions that are put to it, the first that fits.
_IN_ENGLISH = {
    "服务|态度": "how is the service at {}?",
    "贵|便宜|价|人均|多少钱": "how are the prices at {}?",
    "吵|安静": "is {} noisy?",
    "环境|气氛|氛围": "how is the atmosphere at {}?",
    "[分份]量": "how big are the portions at {}?",
    "孩子|小孩|儿童": "is {} good for children?",
    "狗|宠物": "can I bring a dog to {}?",
    "素": "is {} good for vegetarians?",
    "停车": "is there parking at {}?",
    "招牌|什么菜|点什么|推荐菜": "what should I order at {}?",
    "菜|好吃|味道": "how is the food at {}?",
}
_WHICH_RESTAURANT = re.compile("哪[家里儿个些]|(?:推荐|介绍|有什么).*(?:餐厅|餐馆|饭店|一家)|^有?什?么?推荐")
_ORDINALS = ("first|top|第一", "second|第二", "third|第三")
_THE_SAME_PLACE = re.compile(
    r"\b(?:(?<!hi )(?<!hey )(?<!hello )(?<!is )there(?! (?:will|is|are)|')|(?:book|reserve) (?:it|that)"
    r"|(?:that|this|same) (?:one|place|restaurant))\b|[那这][家里儿]"
)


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
            question = self._in_english(text, intent, tracker)
            if question and not _has_said("utter_reviews_are_in_english", tracker):
                dispatcher.utter_message(response="utter_reviews_are_in_english")
            if not question:
                is_vague = intent == self.intent
                dispatcher.utter_message(response="utter_name_a_place" if is_vague else self.fallback_action)
                return []
            tracker = self._asking(question, tracker)
        return await super().run(dispatcher, tracker, domain)

    def restaurants_in(self, text: str) -> dict[str, list[str]]:
        """Chinese puts no space between its own words and a name."""
        return super().restaurants_in(_CHINESE.sub(", ", text))

    def _in_english(self, text: str, intent: str, tracker: Tracker) -> str | None:
        named = list(self.restaurants_in(text))
        if len(named) > 1:
            return f"compare {' and '.join(named)}"
        if not named and _WHICH_RESTAURANT.search(tidied(text)):
            return "which restaurant is the best?"
        asked = (english for words, english in _IN_ENGLISH.items() if re.search(words, tidied(text)))
        question = next(asked, "tell me about {}" if named or intent == self.intent else None)
        places = named or self._places_discussed(tracker)
        return question.format(places[0]) if question and places else None

    async def answer_about(
        self, place: str | None, question: str, dispatcher: CollectingDispatcher, tracker: Tracker
    ) -> list[dict[str, Any]]:
        """Answer a question, or else the latest message, taking "it" and "there" to mean this place."""
        is_a_button = (tracker.latest_message.get("text") or "").startswith("/")
        tracker = self._asking(question, tracker) if question else copy(tracker)
        if place and self._places_discussed(tracker) != [place] and not is_a_button:
            tracker.slots = tracker.slots | {self.context_slot: {"places": [place]}}
        events = await self.run(dispatcher, tracker, {})
        if dispatcher.messages and dispatcher.messages[-1]["text"] == self.wording.which_restaurant:
            dispatcher.messages.pop()  # the form asks that
            dispatcher.utter_message(response="utter_booking_place_first")
        if any(event["event"] == "followup" for event in events):
            dispatcher.utter_message(response=self.fallback_action)
        return [event for event in events if event["event"] == "slot"]

    def places_meant(self, text: str, tracker: Tracker, *, is_asked: bool) -> list[str]:
        """Which of the places just discussed a text points at, with "there" or "the second one".

        With `is_asked`, the bot has just asked which restaurant, so one word of a name will do.
        """
        places, text = self._places_discussed(tracker), tidied(text)
        for index, words in enumerate(_ORDINALS):
            if re.search(rf"(?:{words})(?: one| place| restaurant|[家个])|^(?:the )?(?:{words})$", text):
                listed = places if len(places) > 1 else self._places_listed(tracker) or places
                return listed[index : index + 1]
        if _THE_SAME_PLACE.search(text):
            return places
        typed = set(re.findall(r"\w{4,}", text)) if is_asked else set()
        return [place for place in places if typed & set(re.findall(r"\w+", place.lower()))]

    def _places_listed(self, tracker: Tracker) -> list[str]:
        """The restaurants in the bot's latest list, in its order."""
        replies = [event.get("text") or "" for event in tracker.events if event["event"] == "bot"]
        for reply in reversed(replies[-2:]):
            if len(listed := self.restaurants_in(reply)) > 1:
                return list(dict.fromkeys(labels[0] for labels in listed.values()))
        return []

    def _places_discussed(self, tracker: Tracker) -> list[str]:
        return (tracker.get_slot(self.context_slot) or {}).get("places", [])

    def _asking(self, question: str, tracker: Tracker) -> Tracker:
        """A copy of the tracker in which the customer has just asked this."""
        changed = copy(tracker)
        changed.latest_message = {"text": question, "intent": {"name": self.intent}}
        return changed


def _has_said(response: str, tracker: Tracker) -> bool:
    return any((event.get("metadata") or {}).get("utter_action") == response for event in tracker.events)


def _has_asked(tracker: Tracker) -> bool:
    """Whether the guide's last words were a question, such as "Did you mean Saffron Door?"."""
    said = tracker.get_last_event_for("bot") or {}
    is_response = (said.get("metadata") or {}).get("utter_action")
    return not is_response and (said.get("text") or "").endswith("?")
