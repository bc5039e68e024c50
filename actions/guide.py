"""This assistant's restaurant guide: its voice, its database, and what the booking asks of it."""

import os
import re
from copy import copy
from typing import Any

from rasa_sdk import Tracker
from rasa_sdk.executor import CollectingDispatcher

from actions.booking_message import is_agreement
from actions.booking_words import tidied
from rasa_ssa.actions.guide import GuideAction
from rasa_ssa.actions.scores import latest_score
from rasa_ssa.guide import Wording
from rasa_ssa.guide.store import Summary

_CHINESE = re.compile(r"[\u4e00-\u9fff]+")
# The guide reads only English. These are the Chinese questions that are put to it, the first that fits.
_ABOUT_A_PLACE = {
    "[开关]门|营业": "what are the opening hours of {}?",
    "地址|在哪|电话": "what is the address of {}?",
    "服务|态度": "how is the service at {}?",
    "贵|便宜|价|人均|多少钱": "how are the prices at {}?",
    "吵|安静": "is {} noisy?",
    "环境|气氛|氛围": "how is the atmosphere at {}?",
    "[分份]量": "how big are the portions at {}?",
    "孩子|小孩|儿童": "is {} good for children?",
    "狗|宠物": "can I bring a dog to {}?",
    "素": "is {} good for vegetarians?",
    "辣": "is the food at {} spicy?",
    "包[间厢]": "does {} have a private room?",
    "停车": "is there parking at {}?",
    "招牌|什么菜|点什么|推荐菜": "what should I order at {}?",
    "菜|好吃|味道": "how is the food at {}?",
}
_SEARCHES = {
    "中餐|中国菜": "which is the best Chinese restaurant?",
    "服务|态度": "which restaurant has the best service?",
    "便宜|不贵|实惠|性价比": "which restaurant is the best value for money?",
    "安静|不吵": "which restaurant is the quietest?",
    "环境|气氛|氛围": "which restaurant has the best atmosphere?",
    "孩子|小孩|儿童": "which restaurant is good for children?",
    "素": "which restaurant is good for vegetarians?",
    "好吃|味道": "which restaurant has the best food?",
}
_WHICH_RESTAURANT = re.compile(
    "(?<!在)哪[家里儿个些]|(?:推荐|介绍|有).*(?:餐厅|餐馆|饭店|一家)|^有?什?么?推荐"
)
# A message of only these asks for nothing in particular. Any other would be answered with something else.
_IN_GENERAL = re.compile(
    "请问|可以|怎么样|如何|评价|口碑|介绍|推荐|了解|知道|什么|比较|餐[厅馆]|饭店|附近|不错|觉得"
    "|[请帮给我你您想能有没哪那这一下家里儿个些最好不的吗呢啊呀吧和跟还是]"
)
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
        if intent == "nlu_fallback" and (score := latest_score(tracker)) and score.request > 0.5:
            dispatcher.utter_message(response="utter_meanwhile")  # NLU knows fewer ways to ask for a person
            return []
        if tracker.get_slot("language") == "zh" and _CHINESE.search(text):
            question = self._in_english(text, intent, tracker)
            if question and not _has_said("utter_reviews_are_in_english", tracker):
                dispatcher.utter_message(response="utter_reviews_are_in_english")
            if not question:
                dispatcher.utter_message(response=self._why_unanswered(text, intent, tracker))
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
        is_general = not _CHINESE.search(_IN_GENERAL.sub("", tidied(text)))
        is_choosing = tracker.get_slot("requested_slot") == "booking_place" and not self._places_discussed(
            tracker
        )
        if not named and (is_choosing or _WHICH_RESTAURANT.search(tidied(text))):
            return _first_that_fits(_SEARCHES, text) or (
                "which restaurant is the best?" if is_general else None
            )
        is_for_an_overview = is_general and (named or intent == self.intent)
        question = _first_that_fits(_ABOUT_A_PLACE, text) or (is_for_an_overview and "tell me about {}")
        places = named or self._places_discussed(tracker)
        return question.format(places[0]) if question and places else None

    def _why_unanswered(self, text: str, intent: str, tracker: Tracker) -> str:
        if self.restaurants_in(text) or _WHICH_RESTAURANT.search(tidied(text)):
            return "utter_ask_in_english"
        if intent != self.intent:
            return self.fallback_action
        return "utter_ask_in_english" if self._places_discussed(tracker) else "utter_name_a_place"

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
        if _THE_SAME_PLACE.search(text) or (is_asked and len(places) == 1 and is_agreement(text)):
            return places
        typed = set(re.findall(r"\w{4,}", text)) if is_asked else set()
        if (fitting := _sharing_a_word(typed, places)) or not 0 < len(typed) < 3:
            return fitting
        # In a question, the guide takes even an everyday word, such as "saffron", for part of a name.
        answer = self.ask(f"how is the food at {text.title()}?", tracker)
        return _sharing_a_word(typed, answer.restaurants or [choice.label for choice in answer.choices])

    def is_a_search(self, text: str, tracker: Tracker) -> bool:
        """Whether an answer to "Which restaurant?" describes one, as "somewhere quiet" does."""
        if _CHINESE.search(text):
            return bool(_first_that_fits(_SEARCHES, text))
        is_a_name = " " in text and text.istitle()  # "Pizza Hut"
        return not is_a_name and bool(self.ask(text, tracker).restaurants)

    def has_just_listed(self, tracker: Tracker) -> bool:
        return len(self._places_discussed(tracker)) > 1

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


def _sharing_a_word(words: set[str], places: list[str]) -> list[str]:
    return [place for place in places if words & set(re.findall(r"\w+", place.lower()))]


def _first_that_fits(questions: dict[str, str], text: str) -> str | None:
    return next((english for words, english in questions.items() if re.search(words, tidied(text))), None)


def _has_said(response: str, tracker: Tracker) -> bool:
    return any((event.get("metadata") or {}).get("utter_action") == response for event in tracker.events)


def _has_asked(tracker: Tracker) -> bool:
    """Whether the guide's last words were a question, such as "Did you mean Saffron Door?"."""
    said = tracker.get_last_event_for("bot") or {}
    is_response = (said.get("metadata") or {}).get("utter_action")
    return not is_response and (said.get("text") or "").endswith("?")
