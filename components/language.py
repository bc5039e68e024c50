"""Notices whether the customer writes English or Chinese. The domain's responses test the `language` slot."""

# Rasa checks these signatures at run time, and knows only typing's List, Dict and Optional.
# ruff: noqa: UP006, UP035, UP045
import re
from typing import Any, Dict, List, Optional

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

_CHINESE = re.compile(r"[\u4e00-\u9fff]")
# Not "the", "and" or "ok": a Chinese customer may write those, or a name such as The Copper Heron.
_ENGLISH = re.compile(
    r"(?<![a-z])(?:i|we|you|they|it|my|is|are|do|can|have|how|what|for|at|book|table|people|today|tomorrow"
    r"|cancel|please|hello|hi|thanks|english)(?![a-z])",
    re.IGNORECASE,
)


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.ENTITY_EXTRACTOR, is_trainable=False)
class LanguageSwitch(GraphComponent):
    """Adds a `language` entity to a message that is in another language than the chat so far."""

    @classmethod
    def create(
        cls,
        config: Dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "LanguageSwitch":
        return cls()

    def process_training_data(self, training_data: TrainingData) -> TrainingData:
        return training_data

    def process(
        self, messages: List[Message], tracker: Optional[DialogueStateTracker] = None
    ) -> List[Message]:
        current = (tracker and tracker.get_slot("language")) or "en"
        for message in messages:
            text = message.get("text") or ""
            # "Hi 我想订位" is Chinese, and "do they have 小笼包?" is English.
            lead = 2 * len(_ENGLISH.findall(text)) - len(_CHINESE.findall(text))
            language = "en" if lead > 0 else "zh" if lead < 0 else current
            if language != current and not text.startswith("/"):
                entity = {"entity": "language", "value": language, "start": 0, "end": len(text)}
                message.set("entities", [*message.get("entities", []), entity], add_to_output=True)
        return messages
