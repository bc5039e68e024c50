"""Lets the policy run actions aside: the bot then handles the message as if they had not run.

Rasa's rules and stories answer a message only if no other action has run since. So after its own actions the
policy steps back, by reverting them in the tracker. Rasa applies a prediction's events only together with an
action, which would be in the way again. Therefore this module wraps the processor's public method
`predict_next_with_tracker_if_should`, to apply those events alone and have the policies predict once more.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import copy
from functools import wraps
from itertools import takewhile
from typing import Any

from rasa.core.actions.action import Action
from rasa.core.policies.policy import PolicyPrediction
from rasa.core.processor import MessageProcessor
from rasa.shared.core.events import (
    ActionExecuted,
    ActionReverted,
    ActiveLoop,
    AllSlotsReset,
    Event,
    ReminderScheduled,
    SlotSet,
    UserUtteranceReverted,
)
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_ssa.components.session import FAILED_KEY, session_backwards, since_latest_message
from rasa_ssa.dialogues.events import SLOTS

STEP_BACK = {"ssa_step_back": True}
"""The `action_metadata` of a prediction whose events are applied, and whose action is not run."""
WATCH = {"ssa_watch": True}
"""The `action_metadata` of a prediction whose action is marked with `FAILED_KEY` if it raises."""

_DONE_KEY = "ssa_done"
_KEPT_KEY = "ssa_kept"


def stepping_back(aside: Sequence[Event], done: str) -> list[Event]:
    """Events that undo the actions in `aside`. If the bot then chooses `done`, it does not run twice."""
    reverts = [ActionReverted(metadata={_DONE_KEY: done}) for event in aside if type(event) is ActionExecuted]
    return [*reverts, *lasting(aside)]


def lasting(events: Sequence[Event]) -> list[Event]:
    """Copies of what some events have set, to add again after a revert or a rewind."""
    copies = [copy(event) for event in _latest_settings(events)]
    for event in copies:
        event.metadata = {_KEPT_KEY: True}
    return copies


def _latest_settings(events: Iterable[Event]) -> list[Event]:
    """The last event of each slot, of each reminder, and of the active form."""
    latest: dict[tuple[type, str], Event] = {}
    for event in events:
        if type(event) is SlotSet:
            latest[SlotSet, event.key] = event
        elif type(event) is ReminderScheduled:
            latest[ReminderScheduled, event.name] = event
        elif type(event) is ActiveLoop:
            latest[ActiveLoop, ""] = event
    return list(latest.values())


def our_slots(events: Sequence[Event]) -> list[Event]:
    return [event for event in events if type(event) is SlotSet and event.key in SLOTS]


def has_stepped_back(turn: Sequence[Event]) -> bool:
    return any(type(event) is ActionReverted and _DONE_KEY in event.metadata for event in turn)


def _lost_to_a_rewind(tracker: DialogueStateTracker) -> list[Event]:
    """Our slots, and what an escalation's action has set, if the bot's latest action has just rewound them.

    A fallback rewinds the message that it answers. Two-stage fallback rewinds several, some turns later.
    """
    # An `action_listen` without a policy is one of that action's own events.
    since_action = takewhile(
        lambda event: not (type(event) is ActionExecuted and event.policy), session_backwards(tracker)
    )
    if UserUtteranceReverted not in map(type, since_action):
        return []
    since_reset = list(takewhile(lambda event: type(event) is not AllSlotsReset, session_backwards(tracker)))
    standing = set(map(id, tracker.applied_events()))
    lost = [event for event in _latest_settings(reversed(since_reset)) if id(event) not in standing]
    return [*our_slots(lost), *(event for event in lost if _KEPT_KEY in event.metadata)]


def _is_done(action: str, turn: Sequence[Event]) -> bool:
    """Whether an action ran aside in this turn, and the bot has not chosen it since."""
    for event in reversed(turn):
        if type(event) is ActionExecuted and event.action_name == action:
            return False
        if type(event) is ActionReverted:
            return bool(event.metadata.get(_DONE_KEY) == action)
    return False


def _watch(action: Action, prediction: PolicyPrediction) -> None:
    """Rasa logs an action that raised just as it logs one that returned nothing."""
    run = action.run

    async def watched(*args: Any) -> Any:
        prediction.action_metadata = {FAILED_KEY: True}
        events = await run(*args)
        prediction.action_metadata = None
        return events

    action.run = watched


_rasas_predict = MessageProcessor.predict_next_with_tracker_if_should


@wraps(_rasas_predict)
def _predict(processor: MessageProcessor, tracker: DialogueStateTracker) -> tuple[Any, PolicyPrediction]:
    tracker.update_with_events(lasting(_lost_to_a_rewind(tracker)), processor.domain)
    action, prediction = _rasas_predict(processor, tracker)
    if prediction.action_metadata == STEP_BACK:
        tracker.update_with_events(prediction.events, processor.domain)
        action, prediction = _rasas_predict(processor, tracker)
    if _is_done(action.name(), since_latest_message(tracker)):
        credit = action.event_for_successful_execution(prediction)
        tracker.update_with_events([*prediction.events, credit], processor.domain)
        action, prediction = _rasas_predict(processor, tracker)
    if prediction.action_metadata == WATCH:
        _watch(action, prediction)
    return action, prediction


MessageProcessor.predict_next_with_tracker_if_should = _predict
