"""The policy that sets the slots and escalates."""

# No `from __future__ import annotations`: Rasa checks these signatures at run time.
import logging
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Dict, List, Optional

from rasa.core.policies.policy import Policy, PolicyPrediction
from rasa.engine.graph import ExecutionContext
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.constants import ACTION_LISTEN_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import (
    ActionExecuted,
    ActionExecutionRejected,
    ActiveLoop,
    BotUttered,
    ConversationPaused,
    Event,
    SlotSet,
    UserUtteranceReverted,
)
from rasa.shared.core.generator import TrackerWithCachedStates
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import InvalidConfigException

from rasa_ssa.components.config_errors import as_config_error
from rasa_ssa.components.desk.turn import current_turn
from rasa_ssa.components.session import (
    is_escalation,
    latest_score,
    recent_history,
    session_events,
    since_latest_message,
)
from rasa_ssa.dialogues.events import ESCALATION_SLOT, SATISFACTION_SLOT, SENTIMENT_SLOT, SLOTS
from rasa_ssa.dialogues.scores import PARSE_DATA_KEY, Score
from rasa_ssa.escalation import Decision
from rasa_ssa.escalation.rules import Requested
from rasa_ssa.project.settings import FLAGGED_RESPONSE, HANDOFF_RESPONSE, PolicySettings

logger = logging.getLogger(__name__)


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.POLICY_WITHOUT_END_TO_END_SUPPORT, is_trainable=True)
class EscalationPolicy(Policy):
    """Sets the `ssa_` slots on every turn, and takes the turn over only when a rule fires.

    An escalation runs the configured action, if any; tells the customer, unless the action did; and rewinds
    the message, so that it fills no slot and derails no story. Then it pauses, or lets a form ask again.
    With the agent desk, that last step is the desk's: it pauses only once the case is stored.
    """

    def __init__(
        self,
        config: Dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        featurizer: Any = None,
    ) -> None:
        super().__init__(config, model_storage, resource, execution_context, featurizer)
        with as_config_error():
            self._settings = PolicySettings.parse(config)
            self._escalator = self._settings.escalator()

    @staticmethod
    def get_default_config() -> Dict[str, Any]:
        return {"priority": PolicySettings.priority}

    def train(
        self, training_trackers: List[TrackerWithCachedStates], domain: Domain, **kwargs: Any
    ) -> Resource:
        """Nothing is learned. This is where a domain that lacks something fails."""
        problems = self._settings.domain_problems(
            [slot.name for slot in domain.slots], domain.action_names_or_texts
        )
        if problems:
            raise InvalidConfigException(" ".join(problems))
        return self._resource

    def predict_action_probabilities(
        self,
        tracker: DialogueStateTracker,
        domain: Domain,
        rule_only_data: Optional[Dict[str, Any]] = None,
        **kwargs: Any,
    ) -> PolicyPrediction:
        try:
            turn = since_latest_message(tracker)
            # By the actions that ran, not by a slot: `rasa test` does not apply a policy's events.
            ours = [index for index, event in enumerate(turn) if self._predicted(event)]
            if ours and isinstance(turn[ours[0]], ActionExecuted):
                return self._go_on(tracker, domain, turn, ours[0])
            if turn and not ours and not any(isinstance(event, ActionExecuted) for event in turn):
                return self._decide(tracker, domain, turn[0])
        except Exception:  # anything raised here would lose the customer's turn
            logger.exception("Escalation could not be decided. The bot carries on.")
        return self._abstain(domain)

    def _predicted(self, event: Event) -> bool:
        is_action = isinstance(event, ActionExecuted | ActionExecutionRejected)
        return is_action and event.policy == type(self).__name__

    def _decide(self, tracker: DialogueStateTracker, domain: Domain, message: Event) -> PolicyPrediction:
        events = session_events(tracker)
        if not any(event is message for event in reversed(events)):  # not something the customer just said
            return self._abstain(domain)
        history = recent_history(events, self._settings.cooldown)
        decision, desk = self._escalator.decide(history), current_turn(tracker.sender_id)
        asked_again = self._escalator.is_asked_again(history)
        # The cooldown must not keep a customer from an agent who has come online since.
        if asked_again and desk and desk.would_hear_request and not self._settings.shadow:
            decision = Decision(Requested.reason, "The customer asked for a person again.")
        score, last_score = Score.from_parse_data(message.parse_data), latest_score(events)
        values = {
            SENTIMENT_SLOT: score.sentiment.label if score else "neutral",
            SATISFACTION_SLOT: last_score.satisfaction.label if last_score else "met",
        }
        # Only changes: every event makes each later turn slower, and a new session replays them all.
        slots = [SlotSet(name, value) for name, value in values.items() if tracker.get_slot(name) != value]
        if decision:
            record = {**asdict(decision), "shadow": self._settings.shadow, "message_id": message.message_id}
            # In shadow mode the slot stays empty, or responses that test it would change.
            value = None if self._settings.shadow else decision.reason
            slots.append(SlotSet(ESCALATION_SLOT, value, metadata={PARSE_DATA_KEY: record}))
            verb = "would escalate" if self._settings.shadow else "escalates"
            logger.info("Conversation %r %s: %s", tracker.sender_id, verb, decision.explanation)
        elif tracker.get_slot(ESCALATION_SLOT):
            slots.append(SlotSet(ESCALATION_SLOT, None))

        if self._settings.shadow:
            return self._abstain(domain, slots)
        if decision:
            hand_over = desk.can_hand_over if desk else self._settings.pause
            notice = HANDOFF_RESPONSE if hand_over else FLAGGED_RESPONSE
            return self._run(self._settings.action or notice, domain, slots)
        if asked_again:
            return self._run(FLAGGED_RESPONSE, domain, slots)
        return self._abstain(domain, slots)

    def _go_on(
        self, tracker: DialogueStateTracker, domain: Domain, turn: Sequence[Event], start: int
    ) -> PolicyPrediction:
        """The steps after the escalation's first action, which is `turn[start]`."""
        since = turn[start:]
        # Once rewound, or if the action started a form of its own, only listening is left.
        if any(isinstance(event, UserUtteranceReverted | ActiveLoop) for event in since):
            return self._run(ACTION_LISTEN_NAME, domain)
        actions = {event.action_name for event in since if isinstance(event, ActionExecuted)}
        # Rasa hides an action's failure: it just leaves no events. Then nobody was told, so do not pause.
        delivered = any(not isinstance(event, ActionExecuted) for event in since)
        desk = current_turn(tracker.sender_id)
        hand_over = desk.can_hand_over if desk else self._settings.pause and delivered
        pause = hand_over and FLAGGED_RESPONSE not in actions
        told = actions & {HANDOFF_RESPONSE, FLAGGED_RESPONSE} or any(
            isinstance(event, BotUttered) for event in since
        )
        if not told:
            return self._run(HANDOFF_RESPONSE if pause else FLAGGED_RESPONSE, domain)

        kept = {
            event.key: event.value
            for index, event in enumerate(turn)
            if isinstance(event, SlotSet) and (index > start or event.key in SLOTS)
        }
        events = [UserUtteranceReverted(), *(SlotSet(name, value) for name, value in kept.items())]
        if desk and any(map(is_escalation, turn)):
            return self._run(ACTION_LISTEN_NAME, domain, events)
        if pause:
            # With `action_listen`, or the first message after the hand-back would go unanswered.
            return self._run(ACTION_LISTEN_NAME, domain, [*events, ConversationPaused()])
        return self._run(tracker.active_loop_name or ACTION_LISTEN_NAME, domain, events)

    def _run(self, action: str, domain: Domain, events: Sequence[Event] = ()) -> PolicyPrediction:
        probabilities = self._default_predictions(domain)
        probabilities[domain.index_for_action(action)] = 1.0
        # Any other prediction loses to an active form, whatever its priority.
        return self._prediction(probabilities, optional_events=list(events), is_no_user_prediction=True)

    def _abstain(self, domain: Domain, events: Sequence[Event] = ()) -> PolicyPrediction:
        # The lowest priority, so that it loses even to another policy that has no opinion.
        return PolicyPrediction(self._default_predictions(domain), type(self).__name__, 0, list(events))
