"""The restaurant guide as a custom action. See "In a Rasa assistant" in docs/guide.md."""

from __future__ import annotations

import json
import logging
import re
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import FollowupAction, SlotSet
from rasa_sdk.executor import CollectingDispatcher

from rasa_ssa.common.errors import SsaError
from rasa_ssa.guide import Answer, Guide, Wording

logger = logging.getLogger(__name__)

_CHOICE = re.compile(r'^/\w+\{"guide_choice": ?"([\d-]+)"\}$')


class GuideAction(Action, ABC):
    """Answers the latest message from a guide database. A subclass gives `name` and `database`.

    Attributes:
        intent: The intent whose rule runs this action. Buttons send it.
        context_slot: A slot of type `any`, which holds what follow-up questions need.
        fallback_action: Follows when the intent is `nlu_fallback` and the guide has no use for the text.
        wording: The guide's sentences.
        unavailable: What to say when the database cannot be read.
    """

    intent = "ask_guide"
    context_slot = "guide_context"
    fallback_action = "utter_default"
    wording = Wording()
    unavailable = "Sorry, I can't get at the restaurant reviews right now."

    _guide: Guide | None = None

    @abstractmethod
    def name(self) -> str:
        """The action's name in the domain."""

    @abstractmethod
    def database(self) -> Path | str:
        """The file that `rasa-ssa guide build` wrote. It is opened at the first question."""

    def _opened(self) -> Guide:
        self._guide = self._guide or Guide(self.database(), wording=self.wording)
        return self._guide

    def ask(self, question: str, tracker: Tracker, choice: str | None = None) -> Answer:
        """The guide's answer, as a follow-up to the conversation so far."""
        try:
            return self._opened().ask(question, tracker.slots.get(self.context_slot), choice=choice)
        except SsaError as error:
            logger.error("The restaurant guide is unavailable. %s", error)
            return Answer(self.unavailable, understood=False)

    def restaurants_in(self, text: str) -> dict[str, list[str]]:
        """As `Guide.restaurants_in`, and empty when the database cannot be read."""
        try:
            return self._opened().restaurants_in(text)
        except SsaError as error:
            logger.error("The restaurant guide is unavailable. %s", error)
            return {}

    def utter(self, dispatcher: CollectingDispatcher, answer: Answer) -> None:
        """Send an answer. A payload carries numbers, so that no restaurant's name can alter it."""
        buttons = [
            {"title": choice.label, "payload": f"/{self.intent}{json.dumps({'guide_choice': choice.key})}"}
            for choice in answer.choices or answer.suggestions
        ]
        dispatcher.utter_message(text=answer.text, buttons=buttons)

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[dict[str, Any]]:
        text = tracker.latest_message.get("text") or ""
        is_fallback = (tracker.latest_message.get("intent") or {}).get("name") == "nlu_fallback"
        chosen = _CHOICE.match(text)
        answer = self.ask("" if text.startswith("/") else text, tracker, chosen[1] if chosen else None)
        if is_fallback and not answer.understood:
            return [FollowupAction(self.fallback_action)]
        self.utter(dispatcher, answer)
        return [SlotSet(self.context_slot, answer.context)] if answer.context else []
