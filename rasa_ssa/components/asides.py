"""Lets the policy run actions aside: the bot then handles the message as if they had not run.

Rasa's rules and stories answer a message only if no other action has run since. So after its own actions the
policy steps back, by reverting them in the tracker. Rasa applies a prediction's events only together with an
action, which would be in the way again. Therefore this module wraps the processor's public method
`predict_next_with_tracker_if_should`, to apply those events alone and have the policies predict once more.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from functools import wraps
from typing import Any

from rasa.core.policies.policy import PolicyPrediction
from rasa.core.processor import MessageProcessor
from rasa.shared.core.events import (
    ActionExecuted,
    ActionReverted,
    Event,
    ReminderScheduled,
    SlotSet,
    UserUtteranceReverted,
)
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_ssa.components.session import is_escalation, since_latest_message
from rasa_ssa.dialogues.events import SLOTS

STEP_BACK = {"ssa_step_back": True}
"""The `action_metadata` of a prediction whose events are applied, and whose action is not run."""

_DONE_KEY = "ssa_done"


def stepping_back(aside: Sequence[Event], done: str | None) -> list[Event]:
    """Events that undo the actions in `aside`. If the bot then chooses `done`, it does not run twice."""
    reverts = [ActionReverted(metadata={_DONE_KEY: done}) for event in aside if type(event) is ActionExecuted]
    return [*reverts, *lasting(aside)]


def lasting(events: Sequence[Event]) -> list[Event]:
    """Copies of the slots and reminders among some events, to add again after a revert or a rewind."""
    slots = {event.key: event.value for event in events if type(event) is SlotSet}
    reminders = [copy(event) for event in events if type(event) is ReminderScheduled]
    return [*(SlotSet(name, value) for name, value in slots.items()), *reminders]


def our_slots(events: Sequence[Event]) -> list[Event]:
    return [event for event in events if type(event) is SlotSet and event.key in SLOTS]


def reverted_in(turn: Sequence[Event]) -> Sequence[Event]:
    """The actions that ran aside in a turn, with their events. Empty until the policy has stepped back."""
    for end, event in enumerate(turn):
        if type(event) is ActionReverted and _DONE_KEY in event.metadata:
            start = next(index for index, one in enumerate(turn) if type(one) is ActionExecuted)
            return turn[start:end]
    return ()


def _is_done(action: str, turn: Sequence[Event]) -> bool:
    """Whether an action ran aside in this turn, and the bot has not chosen it since."""
    for event in reversed(turn):
        if type(event) is ActionExecuted and event.action_name == action:
            return False
        if type(event) is ActionReverted:
            return bool(event.metadata.get(_DONE_KEY) == action)
    return False


_rasas_predict = MessageProcessor.predict_next_with_tracker_if_should


@wraps(_rasas_predict)
def _predict(processor: MessageProcessor, tracker: DialogueStateTracker) -> tuple[Any, PolicyPrediction]:
    turn = since_latest_message(tracker)
    if turn and type(turn[-1]) is UserUtteranceReverted and any(map(is_escalation, turn)):
        # The bot's own fallback has rewound the message, and with it all that the escalation had set.
        tracker.update_with_events(lasting([*our_slots(turn), *reverted_in(turn)]), processor.domain)
    action, prediction = _rasas_predict(processor, tracker)
    if prediction.action_metadata == STEP_BACK:
        tracker.update_with_events(prediction.events, processor.domain)
        action, prediction = _rasas_predict(processor, tracker)
    if _is_done(action.name(), since_latest_message(tracker)):
        credit = action.event_for_successful_execution(prediction)
        tracker.update_with_events([*prediction.events, credit], processor.domain)
        action, prediction = _rasas_predict(processor, tracker)
    return action, prediction


MessageProcessor.predict_next_with_tracker_if_should = _predict
