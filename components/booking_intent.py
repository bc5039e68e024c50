"""Corrects NLU's intent where a message is about a booking, as "thanks! make it 8pm" is, or an illness."""

# Rasa checks these signatures at run time, and knows only typing's List, Dict and Optional.
# ruff: noqa: UP006, UP035, UP045
from itertools import islice
from typing import Any, Dict, List, Optional

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.events import BotUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message

from actions import booking_message
from components.safety import IllAfterEating

_RECENT_REPLIES = 3


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=False)
class BookingIntent(GraphComponent):
    """Goes last in the pipeline. While a booking is under way, its form reads every message anyway."""

    @classmethod
    def create(
        cls,
        config: Dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "BookingIntent":
        return cls()

    def process(
        self, messages: List[Message], tracker: Optional[DialogueStateTracker] = None
    ) -> List[Message]:
        if tracker is None:
            return messages
        replies = (event for event in reversed(tracker.events) if isinstance(event, BotUttered))
        recent = {reply.metadata.get("utter_action") for reply in islice(replies, _RECENT_REPLIES)}
        for message in messages:
            guess = (message.get("intent") or {}).get("name") or ""
            text = message.get("text") or ""
            intent = "nlu_fallback" if guess == "report_illness" else guess  # the rule decides, not NLU
            if IllAfterEating().reported_in(text):
                intent = "report_illness"
            elif not tracker.active_loop_name:
                intent = booking_message.Message.split(text).intent(
                    intent,
                    has_booking=bool(tracker.get_slot("noted_bookings")),
                    has_just_booked=bool(recent & {"utter_booked", "utter_your_booking"}),
                )
            if intent != guess and not text.startswith("/"):
                message.set("intent", {"name": intent, "confidence": 1.0}, add_to_output=True)
        return messages
