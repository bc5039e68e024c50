"""The events that the desk adds to a tracker, and those that it looks for there."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import Any

from rasa.core.channels.channel import UserMessage
from rasa.shared.core.constants import ACTION_LISTEN_NAME, ACTION_SESSION_START_NAME, REQUESTED_SLOT
from rasa.shared.core.events import (
    ActionExecuted,
    ActiveLoop,
    BotUttered,
    ConversationPaused,
    Event,
    SessionStarted,
    SlotSet,
    UserUtteranceReverted,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_ssa.components.session import session_backwards

KEY = "ssa_key"
"""In an event's metadata: the key of its line on the desk, or a sign that the desk made the event."""

RUNNING_KEY = "ssa_running"
"""In an event's metadata: the action that was called next, while only the tracker store could note it."""

_FORM_KEY = "ssa_dropped_form"
_STEP_SECONDS = 1e-5  # above what any store rounds a timestamp to


def since(tracker: DialogueStateTracker, start: int) -> list[Event]:
    """The events from an index on, in a time that does not grow with the chat."""
    return list(islice(reversed(tracker.events), len(tracker.events) - start))[::-1]


def put_in_order(tracker: DialogueStateTracker, start: int) -> None:
    """Make timestamps rise from an index on, even if the clock has stepped back or a replica's is behind.

    Rasa's SQL store would take events that are older than their session's start for an earlier session's.
    """
    latest = tracker.events[start - 1].timestamp if start else 0.0
    for event in since(tracker, start):
        latest = event.timestamp = max(event.timestamp, latest + _STEP_SECONDS)


def has_event_at(tracker: DialogueStateTracker, timestamp: float) -> bool:
    """Whether the tracker has the event with this timestamp, or has moved on to a later session."""
    if tracker.events and timestamp < tracker.events[0].timestamp:
        return True
    return any(abs(event.timestamp - timestamp) < _STEP_SECONDS / 2 for event in reversed(tracker.events))


def missing_from(tracker: DialogueStateTracker, timestamps: Iterable[float]) -> set[float]:
    """The timestamps for which `has_event_at` is false, found in one pass over the chat."""
    present = {event.timestamp for event in tracker.events}
    return {one for one in timestamps if one not in present and not has_event_at(tracker, one)}


def has_message(tracker: DialogueStateTracker, message_id: str) -> bool:
    return any(type(one) is UserUttered and one.message_id == message_id for one in reversed(tracker.events))


def note_running(tracker: DialogueStateTracker, key: str, action: str) -> None:
    last = tracker.events[-1]
    last.metadata = {**last.metadata, RUNNING_KEY: {"key": key, "action": action}}


def running(tracker: DialogueStateTracker) -> dict[str, str] | None:
    """What `note_running` noted, if nothing has followed it."""
    return tracker.events[-1].metadata.get(RUNNING_KEY) if tracker.events else None


def add_turn(tracker: DialogueStateTracker, turn: Iterable[Event]) -> None:
    """Add a turn from the journal, without the part that was saved before an action."""
    saved_until = tracker.events[-1].timestamp + _STEP_SECONDS / 2 if running(tracker) else 0.0
    for event in turn:
        if event.timestamp > saved_until:
            tracker.update(event)


def pause(tracker: DialogueStateTracker) -> None:
    """Pause the bot. An empty tracker gets `action_listen` first.

    Without that, rewinding a later message could undo the resume but keep the pause.
    """
    if not tracker.events:
        tracker.update(ActionExecuted(ACTION_LISTEN_NAME))
    if not tracker.is_paused():
        tracker.update(ConversationPaused(metadata={KEY: "desk"}))


def is_paused_by_desk(tracker: DialogueStateTracker) -> bool:
    pauses = (event for event in reversed(tracker.events) if type(event) is ConversationPaused)
    return bool(tracker.is_paused() and KEY in next(pauses).metadata)


def unparsed(message: UserMessage) -> UserUttered:
    return UserUttered(message.text, input_channel=message.input_channel, message_id=message.message_id)


def end_failed_turn(tracker: DialogueStateTracker, message: UserMessage) -> None:
    """Make a turn that raised fit to be stored, with any action that it has run."""
    if has_message(tracker, message.message_id):
        tracker.update(ActionExecuted(ACTION_LISTEN_NAME))
    else:
        tracker.update(unparsed(message))
        rewind(tracker)


def rewind(tracker: DialogueStateTracker) -> None:
    """Keep the latest message on record, but let it fill no slot and derail no story."""
    has_begun = any(type(event) is ActionExecuted for event in tracker.events)
    tracker.update(UserUtteranceReverted())
    if has_begun:  # otherwise Rasa has yet to start the session, which it does only for an empty story
        tracker.update(ActionExecuted(ACTION_LISTEN_NAME))


def start_afresh(tracker: DialogueStateTracker) -> None:
    """Drop any form or half-run rule: a new session, with the same slots.

    Only a new session lasts, because rewinding a later message would undo events that merely end the form.
    The session's start notes the form, for `restore_form`.
    """
    slots = [slot for slot in tracker.slots.values() if slot.has_been_set and slot.name != REQUESTED_SLOT]
    carried = [SlotSet(slot.name, slot.value) for slot in slots]
    form = {"name": tracker.active_loop_name, "slot": tracker.get_slot(REQUESTED_SLOT)}
    metadata = {KEY: "desk", _FORM_KEY: {**form, "question": _question(tracker)}}
    start = (ActionExecuted(ACTION_SESSION_START_NAME), SessionStarted(metadata=metadata))
    for event in (*start, *carried, ActionExecuted(ACTION_LISTEN_NAME)):
        tracker.update(event)


def restore_form(tracker: DialogueStateTracker) -> None:
    """Bring back the form that `start_afresh` dropped, unless the bot has acted since."""
    form = _session_metadata(tracker).get(_FORM_KEY)
    actions = (event.action_name for event in session_backwards(tracker) if type(event) is ActionExecuted)
    if form and form["name"] and all(action == ACTION_LISTEN_NAME for action in actions):
        asking = (ActiveLoop(form["name"]), SlotSet(REQUESTED_SLOT, form["slot"]))
        for event in (ActionExecuted(form["name"]), *asking, ActionExecuted(ACTION_LISTEN_NAME)):
            tracker.update(event)


def is_session_the_desks(tracker: DialogueStateTracker) -> bool:
    """Whether the session came from `start_afresh`, so that for the customer the chat goes on."""
    return KEY in _session_metadata(tracker)


def _session_metadata(tracker: DialogueStateTracker) -> dict[str, Any]:
    return next((event.metadata for event in reversed(tracker.events) if type(event) is SessionStarted), {})


def repeat_question(tracker: DialogueStateTracker) -> None:
    """Add the active form's last question again, if there is one.

    Running the form would ask it too, but would first validate what was said to the agent.
    """
    if question := _question(tracker):
        tracker.update(BotUttered(**question))


def _question(tracker: DialogueStateTracker) -> dict[str, Any] | None:
    """The active form's last question. A restored form asked it in the session before this one."""
    form, speaker = tracker.active_loop_name, None
    dropped = _session_metadata(tracker).get(_FORM_KEY)
    question = dropped["question"] if dropped and dropped["name"] == form else None
    for event in tracker.events if form else ():
        if type(event) is ActionExecuted:
            speaker = event.action_name
        elif type(event) is BotUttered and speaker == form:
            metadata = {name: value for name, value in event.metadata.items() if name != KEY}
            question = {"text": event.text, "data": event.data, "metadata": metadata}
    return question
