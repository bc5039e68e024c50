"""The NLU component that scores each customer message."""

# No `from __future__ import annotations`: Rasa checks these signatures at run time.
import hashlib
import json
import logging
import shutil
import uuid
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Dict, List, NamedTuple, Optional

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.constants import ENTITIES, TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_ssa.common.logs import log_failure
from rasa_ssa.components.config_errors import as_config_error
from rasa_ssa.components.late_score import LateScore
from rasa_ssa.components.metrics import SCORING_ERRORS, SCORING_SECONDS
from rasa_ssa.components.session import recent_session, turn_events
from rasa_ssa.components.shield import shield
from rasa_ssa.dialogues.events import SATISFACTION_SLOT, SENTIMENT_SLOT
from rasa_ssa.dialogues.scores import PARSE_DATA_KEY, Score
from rasa_ssa.dialogues.turns import Turn, payload_parts
from rasa_ssa.project.settings import ScorerSettings
from rasa_ssa.satisfaction import Model, Monitor
from rasa_ssa.satisfaction import folder as files

logger = logging.getLogger(__name__)

# A long chat that is not in memory is rebuilt from its end alone, so that no turn takes long.
REPLAYED_TURNS = 48


class _Followed(NamedTuple):
    monitor: Monitor
    skipped: int
    """How many of the session's first turns the monitor has not seen."""
    message: tuple[str | None, int] | None = None
    """The id, and a hash of the text, of the last message that it scored."""


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class SentimentScorer(GraphComponent):
    """Adds sentiment and running satisfaction to each message's parse data, under `ssa`."""

    def __init__(
        self, settings: ScorerSettings, storage: ModelStorage, resource: Resource, model: Model | None = None
    ) -> None:
        self._settings, self._storage, self._resource, self._model = settings, storage, resource, model
        # A cache by sender. A missing entry is rebuilt from the tracker.
        self._followed: OrderedDict[str, _Followed] = OrderedDict()

    @classmethod
    def create(
        cls,
        config: Dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "SentimentScorer":
        with as_config_error():
            return cls(ScorerSettings.parse(config), model_storage, resource)

    @classmethod
    def load(
        cls,
        config: Dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "SentimentScorer":
        with as_config_error(), model_storage.read_from(resource) as folder:
            model = Model(folder)
            Monitor(model).customer("Hello")  # warms the model up, so that a broken one fails at start-up
            return cls(ScorerSettings.parse(config), model_storage, resource, model)

    @classmethod
    def fingerprint_addon(cls, config: Dict[str, Any]) -> Optional[str]:
        """Make Rasa retrain when the weights, or the chats to train them from, change."""
        if isinstance(config.get("output"), Resource):  # Rasa's stand-in for a node that it has cached
            return None
        with as_config_error():
            settings = ScorerSettings.parse(config)
            if not settings.training_sources:
                return repr(files.checked_config(Path(settings.model or files.BUNDLED)))
        paths = [files.BUNDLED / files.CONFIG, *map(Path, settings.training_sources)]
        if not all(path.is_file() for path in paths):
            return uuid.uuid4().hex  # a database may have changed at any time
        # SQLite keeps a running server's latest rows in a log beside the file.
        logs = [log for path in paths if (log := Path(f"{path.resolve()}-wal")).is_file()]
        return " ".join(hashlib.sha256(path.read_bytes()).hexdigest() for path in [*logs, *paths])

    def train(self, training_data: TrainingData) -> Resource:
        """Put the model folder into the archive."""
        with as_config_error(), self._storage.write_to(self._resource) as folder:
            if self._settings.training_sources:
                from rasa_ssa.training.train import train_model

                trained = train_model(self._settings.training_sources, folder, encoder=self._settings.encoder)
                logger.info("%s", trained.summary)
            else:
                source = Path(self._settings.model or files.BUNDLED)
                model = Model(source)
                Monitor(model)  # refuses a model that cannot run live
                for name in (files.CONFIG, *model.config.files):
                    shutil.copyfile(source / name, folder / name)
        return self._resource

    def process(
        self, messages: List[Message], tracker: Optional[DialogueStateTracker] = None
    ) -> List[Message]:
        tracker = DialogueStateTracker("", []) if tracker is None else tracker
        for message in messages:
            late = None
            with _reporting_failure():
                # The tracker is read here, because Rasa goes on changing it.
                followed, unseen = self._catch_up(self._followed.pop(tracker.sender_id, None), tracker)
                text = message.get(TEXT) or ""
                followed = followed._replace(message=(message.get("message_id"), hash(text)))
                late = LateScore(partial(self._score, tracker.sender_id, followed, unseen, text))
                message.set(PARSE_DATA_KEY, late, add_to_output=True)
            shield(message, self._settings.max_characters)
            if self._settings.entities:
                _add_entities(message, None if late is None else late.future.result())
        return messages

    def _score(self, sender: str, followed: _Followed, unseen: list[Turn], text: str) -> Score | None:
        with _reporting_failure(), SCORING_SECONDS.time():
            for turn in unseen:
                followed.monitor.add(turn)
            score = followed.monitor.customer(text)
            self._followed[sender] = followed
            if len(self._followed) > self._settings.cached_chats:
                self._followed.popitem(last=False)
            return score if score.clue is None else replace(score, clue=score.clue + followed.skipped)
        return None

    def _catch_up(
        self, known: _Followed | None, tracker: DialogueStateTracker
    ) -> tuple[_Followed, list[Turn]]:
        """A monitor for the chat, and the turns that it has yet to take: never more than `REPLAYED_TURNS`."""
        # Usually this process scored the previous message. If not, another replica has had some turns.
        for messages in (1, REPLAYED_TURNS):
            session = recent_session(tracker, messages)
            steps = session.turn_steps[-REPLAYED_TURNS:]
            for index, step in enumerate(steps):
                if known and step.message_id and known.message == (step.message_id, hash(step.value.text)):
                    return known, [later.value for later in steps[index + 1 :]]
        turns = len(session.turns) if session.is_whole else len(turn_events(tracker))
        return _Followed(Monitor(self._model), turns - len(steps)), [step.value for step in steps]


def archived_thresholds(storage: ModelStorage, context: ExecutionContext) -> dict[str, float]:
    """The escalation thresholds of the model in a loaded archive. Empty while Rasa trains."""
    for node in context.graph_schema.nodes.values():
        if issubclass(node.uses, SentimentScorer) and node.resource and context.model_id:
            with storage.read_from(node.resource) as folder:
                return files.checked_config(folder).thresholds
    return {}


@contextmanager
def _reporting_failure() -> Iterator[None]:
    try:
        yield
    except Exception:  # anything raised here would lose the customer's turn
        SCORING_ERRORS.inc()
        log_failure(logger, "A message could not be scored. The bot answers it without scores.")


def _add_entities(message: Message, score: Score | None) -> None:
    labels = {SENTIMENT_SLOT: score.sentiment.label if score else "neutral"}
    labels[SATISFACTION_SLOT] = score.satisfaction.label if score else "met"
    entities = [
        {"entity": name, "value": label, "start": 0, "end": 0, "extractor": SentimentScorer.__name__}
        for name, label in labels.items()
    ]
    message.set(ENTITIES, [*message.get(ENTITIES, []), *entities], add_to_output=True)
    # Rasa replaces a payload's entities with those written in it, so ours go there, over any forged ones.
    if payload := payload_parts((message.get(TEXT) or "").strip()):
        intent, written = payload
        message.set(TEXT, intent + json.dumps({**written, **labels}), add_to_output=True)
