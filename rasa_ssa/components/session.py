"""Reads the current session from a tracker's raw events.

`applied_events()` and `latest_message` hide form answers and fallback turns, which matter most here.
"""

from __future__ import annotations

from collections.abc import Sequence

from rasa.shared.core.events import (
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

from rasa_ssa.dialogues.events import ESCALATION_SLOT, escalation_from_event, turn_from_event
from rasa_ssa.dialogues.scores import Score
from rasa_ssa.escalation import History
from rasa_ssa.escalation.history import WINDOW

# Set on a resume after which the cooldown starts again, because no person dealt with the chat.
COOLDOWN_KEY = "ssa_cooldown"

# Looked up by exact type: `isinstance` on Rasa's abstract event classes is several times slower.
_TURNS = frozenset((UserUttered, BotUttered, AgentUttered))
_STARTS = frozenset((SessionStarted, Restarted))


def session_events(tracker: DialogueStateTracker) -> list[Event]:
    """The session's turns, escalations and hand-backs, in order."""
    events: list[Event] = []
    seen: set[tuple[str, str]] = set()
    for event in tracker.events:
        kind = type(event)
        if kind in _STARTS:
            events, seen = [], set()
        elif kind is UserUttered:
            # Two-stage fallback logs a message a second time, once its intent is confirmed.
            repeated = event.message_id and (event.message_id, event.text) in seen
            if not repeated and not event.metadata.get("is_external"):
                seen.add((event.message_id, event.text))
                events.append(event)
        # Slot events before the first message are carried over from the last session.
        elif kind in _TURNS or kind is ConversationResumed or (seen and is_escalation(event)):
            events.append(event)
    return events


def is_escalation(event: Event) -> bool:
    is_slot = type(event) is SlotSet and event.key == ESCALATION_SLOT
    return is_slot and escalation_from_event(event.as_dict()) is not None


def turn_events(tracker: DialogueStateTracker) -> list[Event]:
    return [event for event in session_events(tracker) if type(event) in _TURNS]


def recent_history(events: Sequence[Event], cooldown: int) -> History:
    """What the rules see, rebuilt from only as many of `session_events` as can matter."""
    messages = [index for index, event in enumerate(events) if type(event) is UserUttered]
    start = messages[-max(WINDOW, cooldown + 1) :][0] if messages else 0
    history = History()
    for event in events[start:]:
        if type(event) is ConversationResumed and not event.metadata.get(COOLDOWN_KEY):
            history.handed_back()
        elif type(event) in (SlotSet, ConversationResumed):
            history.escalated()
        elif turn := turn_from_event(event.as_dict()):
            history.add(turn, Score.from_parse_data(getattr(event, "parse_data", None)))
    return history


def latest_score(events: Sequence[Event]) -> Score | None:
    """The score of the latest message that has one."""
    scores = (
        Score.from_parse_data(event.parse_data) for event in reversed(events) if type(event) is UserUttered
    )
    return next(filter(None, scores), None)


def since_latest_message(tracker: DialogueStateTracker) -> list[Event]:
    """The latest user event and all after it. Empty if the session has none."""
    events: list[Event] = []
    for event in reversed(tracker.events):
        if type(event) in _STARTS:
            break
        events.append(event)
        if type(event) is UserUttered:
            return events[::-1]
    return []
