"""The policy that sets the slots and escalates."""

# No `from __future__ import annotations`: Rasa checks these signatures at run time.
import logging
from collections.abc import Sequence
from typing import Any, Dict, List, Optional

from rasa.core.policies.policy import Policy, PolicyPrediction
from rasa.engine.graph import ExecutionContext
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.constants import DEFAULT_NLU_FALLBACK_INTENT_NAME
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
    UserUttered,
)
from rasa.shared.core.generator import TrackerWithCachedStates
from rasa.shared.core.slot_mappings import SlotMapping
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import InvalidConfigException

from rasa_ssa.common.logs import log_failure
from rasa_ssa.components import asides
from rasa_ssa.components.config_errors import as_config_error
from rasa_ssa.components.metrics import DECISIONS
from rasa_ssa.components.offers import Offer, current_offer
from rasa_ssa.components.scorer import archived_thresholds
from rasa_ssa.components.session import is_escalation, recent_session, since_latest_message
from rasa_ssa.dialogues.events import ESCALATION_SLOT, SATISFACTION_SLOT, SENTIMENT_SLOT, Session
from rasa_ssa.dialogues.ids import is_personal
from rasa_ssa.dialogues.scores import PARSE_DATA_KEY, Score
from rasa_ssa.dialogues.turns import payload_intent
from rasa_ssa.escalation import Decision, History
from rasa_ssa.escalation.history import WINDOW
from rasa_ssa.project.settings import FLAGGED_RESPONSE, HANDOFF_RESPONSE, PolicySettings

logger = logging.getLogger(__name__)


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.POLICY_WITHOUT_END_TO_END_SUPPORT, is_trainable=True)
class EscalationPolicy(Policy):
    """Sets the `ssa_` slots on every turn, and records an escalation when a rule fires.

    It then runs the rule's action, if there is one, and tells the customer if the team has really been told.
    If a person takes the chat, the message is rewound, so that it fills no slot, and the bot pauses. (With
    the agent desk, the desk pauses it, once the case is stored.) Otherwise the bot handles the message.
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
            self._escalator = self._settings.escalator(archived_thresholds(model_storage, execution_context))

    @staticmethod
    def get_default_config() -> Dict[str, Any]:
        return {"priority": PolicySettings.priority}

    def train(
        self, training_trackers: List[TrackerWithCachedStates], domain: Domain, **kwargs: Any
    ) -> Resource:
        """Nothing is learned. This is where a domain that lacks something fails."""
        problems = self._settings.domain_problems(
            [slot.name for slot in domain.slots], domain.action_names_or_texts, domain.intents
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
            actions = [index for index, event in enumerate(turn) if type(event) is ActionExecuted]
            if turn and not actions:
                return self._decide(tracker, domain, turn)
            # Decided by the actions that ran, not a slot: `rasa test` does not apply a policy's events.
            is_ours = actions and turn[actions[0]].policy == type(self).__name__
            if is_ours and not asides.has_stepped_back(turn):
                return self._go_on(tracker, domain, turn, actions[0])
        except Exception:  # anything raised here would lose the customer's turn
            log_failure(logger, "Escalation could not be decided. The bot carries on.")
        return self._abstain(domain)

    def _decide(
        self, tracker: DialogueStateTracker, domain: Domain, turn: Sequence[Event]
    ) -> PolicyPrediction:
        session = recent_session(tracker, max(WINDOW, self._settings.cooldown + 1))
        message, history = turn[0], History.of(session)
        if not history.exchanges or history.exchanges[-1].turn.timestamp != message.timestamp:
            return self._abstain(domain)  # a program sent it, or two-stage fallback logged it again
        offer, repeated = current_offer(tracker.sender_id), self._escalator.repeated_request(history)
        decision = repeated if repeated and self._is_worth_repeating(repeated, message, offer) else None
        decision = decision or self._escalator.decide(history)

        values = _labels(session, history.exchanges[-1].score)
        # Only changes: every event makes each later turn slower, and a new session replays them all.
        slots = [SlotSet(name, value) for name, value in values.items() if tracker.get_slot(name) != value]
        # Rasa drops a prediction's events when its action is rejected, as a form may do, and asks again.
        rejected = any(type(event) is ActionExecutionRejected for event in turn)
        if decision:
            slots.append(_record(decision, message.message_id))
            if not rejected:
                _announce(decision, tracker.sender_id, message.message_id)
        elif tracker.get_slot(ESCALATION_SLOT):
            slots.append(SlotSet(ESCALATION_SLOT, None))

        first = None
        if decision and not decision.shadow:
            first = self._first_action(decision, offer)
        elif repeated and offer and offer.has_open_case:
            first = FLAGGED_RESPONSE
        if first and not rejected:
            # With the desk, the case tells the team even if the action fails.
            return self._run(first, domain, slots, None if offer else asides.WATCH)
        if decision and not decision.shadow and (intent := self._intent_to_trigger(decision.reason, tracker)):
            events = [*slots, *_triggering(intent, message, domain), *asides.lasting(slots)]
            return self._run(ACTION_LISTEN_NAME, domain, events, asides.STEP_BACK)
        return self._abstain(domain, slots)

    def _intent_to_trigger(self, reason: str | None, tracker: DialogueStateTracker) -> str | None:
        """The rule's `trigger_intent`, unless the customer has sent it and the bot is dealing with that."""
        if not (intent := self._escalator.handling_of(reason).trigger_intent):
            return None
        message = since_latest_message(tracker)[0]
        # A "no" or an outburst halfway through the bot's own handoff must not start it again.
        messages = 1 if _needs_us(message) else self._settings.cooldown + 1
        return None if intent in (turn.intent for turn in recent_session(tracker, messages).turns) else intent

    def _is_worth_repeating(self, request: Decision, message: UserUttered, offer: Offer | None) -> bool:
        """The cooldown must not keep a customer from a person who could take the chat now."""
        handling = self._escalator.handling_of(request.reason)
        if _needs_us(message) and (handling.interrupt or handling.trigger_intent):
            return True
        return (offer.can_hand_over or not offer.has_open_case) if offer else handling.pause

    def _first_action(self, decision: Decision, offer: Offer | None) -> str | None:
        handling = self._escalator.handling_of(decision.reason)
        if handling.action:
            return handling.action
        hands_over = offer.can_hand_over if offer else handling.pause
        if hands_over:
            return HANDOFF_RESPONSE
        return FLAGGED_RESPONSE if offer and offer.can_flag else None

    def _go_on(
        self, tracker: DialogueStateTracker, domain: Domain, turn: Sequence[Event], start: int
    ) -> PolicyPrediction:
        """The steps after the escalation's first action, which is `turn[start]`."""
        ours = turn[start:]
        if any(type(event) is ActiveLoop and event.name for event in ours):
            return self._abstain(domain)  # the action has started a form, which the bot's own rules take on
        if UserUtteranceReverted in map(type, ours):
            return self._run(ACTION_LISTEN_NAME, domain)  # the action has left no message to answer
        record: dict = next((event.metadata[PARSE_DATA_KEY] for event in turn if is_escalation(event)), {})
        handling, offer = self._escalator.handling_of(record.get("reason")), current_offer(tracker.sender_id)
        actions = [event.action_name for event in ours if type(event) is ActionExecuted]
        # Rasa hides an action's failure: it just leaves no events. Then nobody was told.
        worked = len(ours) > 1 and type(ours[1]) is not ActionExecuted
        hands_over = FLAGGED_RESPONSE not in actions and (
            offer.can_hand_over if offer else handling.pause and worked
        )
        interrupts = handling.interrupt and worked and actions[0] == handling.action

        notice = HANDOFF_RESPONSE if hands_over else FLAGGED_RESPONSE
        is_true = hands_over or (worked and not interrupts) or (offer and offer.can_flag)
        if is_true and notice not in actions and not any(type(event) is BotUttered for event in ours):
            return self._run(notice, domain)

        kept = asides.lasting([*asides.our_slots(turn), *ours])
        if not (hands_over or interrupts):
            if record and (intent := self._intent_to_trigger(record["reason"], tracker)):
                events = [*_triggering(intent, turn[0], domain), *kept]
            else:
                events = asides.stepping_back(ours, done=actions[0])
            return self._run(ACTION_LISTEN_NAME, domain, events, asides.STEP_BACK)
        events = [UserUtteranceReverted(), *kept]
        if hands_over and not offer:
            # Together with `action_listen`, or the first message after the hand-back would go unanswered.
            events.append(ConversationPaused())
        return self._run(ACTION_LISTEN_NAME, domain, events)

    def _run(
        self, action: str, domain: Domain, events: Sequence[Event] = (), metadata: dict | None = None
    ) -> PolicyPrediction:
        probabilities = self._default_predictions(domain)
        probabilities[domain.index_for_action(action)] = 1.0
        # Any other prediction loses to an active form, whatever its priority.
        return self._prediction(
            probabilities, optional_events=list(events), is_no_user_prediction=True, action_metadata=metadata
        )

    def _abstain(self, domain: Domain, events: Sequence[Event] = ()) -> PolicyPrediction:
        # The lowest priority, so that it loses even to another policy that has no opinion.
        return PolicyPrediction(self._default_predictions(domain), type(self).__name__, 0, list(events))


def _needs_us(message: UserUttered) -> bool:
    """Whether a message may start the bot's own handoff again. A typed "yes" within that handoff must not."""
    return message.intent_name == DEFAULT_NLU_FALLBACK_INTENT_NAME or bool(payload_intent(message.text))


def _triggering(intent: str, message: UserUttered, domain: Domain) -> list[Event]:
    """Events that put an intent in a message's place, and fill the slots that are mapped from that intent.

    Rasa's own slot extraction would also give the intent's name to a form that takes any text.
    """
    triggered = UserUttered.create_external(intent, input_channel=message.input_channel)
    triggered.metadata = {**message.metadata, **triggered.metadata}
    slots = [
        SlotSet(slot.name, mapping["value"])
        for slot in domain.slots
        for mapping in slot.mappings
        if mapping["type"] == "from_intent"
        and intent in SlotMapping.to_list(mapping.get("intent"))
        and not mapping.get("conditions")
    ]
    return [UserUtteranceReverted(), ActionExecuted(ACTION_LISTEN_NAME), triggered, *slots]


def _labels(session: Session, score: Score | None) -> dict[str, str]:
    """A button's payload has no score: it is neutral, and leaves the satisfaction as it was."""
    values = {SENTIMENT_SLOT: score.sentiment.label if score else "neutral"}
    if latest := next(filter(None, (step.score for step in reversed(session.steps))), None):
        return {**values, SATISFACTION_SLOT: latest.satisfaction.label}
    return {**values, SATISFACTION_SLOT: "met"} if session.is_whole else values


def _record(decision: Decision, message_id: str) -> SlotSet:
    record = {**decision.to_dict(), "shadow": decision.shadow, "message_id": message_id}
    # In shadow mode the slot stays empty, or responses that test it would change.
    value = None if decision.shadow else decision.reason
    return SlotSet(ESCALATION_SLOT, value, metadata={PARSE_DATA_KEY: record})


def _announce(decision: Decision, sender: str, message_id: str) -> None:
    DECISIONS.labels(decision.reason, str(decision.shadow).lower()).inc()
    # The explanation is not logged, because a user's own rule may quote the customer in it.
    verb = "would escalate" if decision.shadow else "escalates"
    shown = "[masked]" if is_personal(sender) else sender
    logger.info("Conversation %r %s: %s (message %s)", shown, verb, decision.reason, message_id)
