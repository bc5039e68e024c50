"""Reads the current session from a live tracker. `dialogues.events` defines a session."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from rasa.shared.core.constants import REQUESTED_SLOT
from rasa.shared.core.events import (
    ActionExecuted,
    AgentUttered,
    BotUttered,
    ConversationResumed,
    Event,
    Restarted,
    SessionStarted,
    SlotSet,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_ssa.dialogues import events

# Looked up by exact type: `isinstance` on Rasa's abstract event classes is several times slower.
_TURNS = frozenset((UserUttered, BotUttered, AgentUttered))
_STARTS = frozenset((SessionStarted, Restarted))
_STEPS = _TURNS | _STARTS | {ActionExecuted, ConversationResumed}
_STEP_SLOTS = (REQUESTED_SLOT, events.ESCALATION_SLOT)

FAILED_KEY = "ssa_failed"
"""In the metadata of an escalation's action that raised, so that nobody was told."""


def recent_session(tracker: DialogueStateTracker, messages: int) -> events.Session:
    """The session's last `messages` customer turns. Its cost does not grow with the chat."""
    return events.recent_session(_steps_backwards(tracker), messages)


def _steps_backwards(tracker: DialogueStateTracker) -> Iterator[dict[str, Any]]:
    """Without the escalations that reached nobody, so that those start no cooldown."""
    has_failed = False
    for event in reversed(tracker.events):
        if type(event) is ActionExecuted:
            has_failed = FAILED_KEY in event.metadata  # the policy's slots come just before its action
        is_step = type(event) in _STEPS or (type(event) is SlotSet and event.key in _STEP_SLOTS)
        if is_step and not (has_failed and is_escalation(event)):
            yield event.as_dict()


def session_backwards(tracker: DialogueStateTracker) -> Iterator[Event]:
    """The session's events, newest first."""
    return takewhile(lambda event: type(event) not in _STARTS, reversed(tracker.events))


def turn_events(tracker: DialogueStateTracker) -> list[Event]:
    """The event of each turn of the whole session. A score's `clue` is an index into this list."""
    said = [event for event in session_backwards(tracker) if type(event) in _TURNS]
    seen = events.SeenMessages()
    return [
        event
        for event in reversed(said)
        if type(event) is not UserUttered
        or (not event.metadata.get("is_external") and seen.is_new(event.message_id, event.text))
    ]


def is_escalation(event: Event) -> bool:
    is_slot = type(event) is SlotSet and event.key == events.ESCALATION_SLOT
    return is_slot and events.escalation_from_event(event.as_dict()) is not None


def since_latest_message(tracker: DialogueStateTracker) -> list[Event]:
    """The latest user event and all after it. Empty if the session has none."""
    turn: list[Event] = []
    for event in session_backwards(tracker):
        turn.append(event)
        if type(event) is UserUttered:
            return turn[::-1]
    return []
