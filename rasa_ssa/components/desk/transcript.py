"""Translates between a tracker's events and the desk's transcript."""

from __future__ import annotations

import zlib
from typing import Any

from rasa.shared.core.constants import ACTION_LISTEN_NAME, ACTION_SESSION_START_NAME, REQUESTED_SLOT
from rasa.shared.core.events import (
    ActionExecuted,
    AgentUttered,
    BotUttered,
    ConversationPaused,
    ConversationResumed,
    Event,
    SessionStarted,
    SlotSet,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_ssa.components.session import COOLDOWN_KEY, is_escalation, turn_events
from rasa_ssa.desk.cases.edits import Cause
from rasa_ssa.desk.cases.lifecycle import TrackerUpdate
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.delivery.channels import Route
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.transcripts import Line, storable
from rasa_ssa.dialogues.scores import PARSE_DATA_KEY
from rasa_ssa.escalation.escalator import BUILT_IN_RULES
from rasa_ssa.escalation.rules import StrongNegative

_ROLES = {UserUttered: schema.CUSTOMER, BotUttered: schema.BOT, AgentUttered: schema.AGENT}
_KEY = "ssa_key"
_ANGRY = 0.5


def message_key(message_id: str) -> str:
    return storable(message_id, 200)


def lines_since(tracker: DialogueStateTracker, since: float, route: Route | None) -> list[Line]:
    """What was said from a time on. In Chatwoot's chats the desk has to deliver the bot's part."""
    events = [event for event in tracker.events if event.timestamp >= since and type(event) in _ROLES]
    session = turn_events(tracker) if events else []
    via = route if route and route.channel == channels.CHATWOOT else None
    lines = (_line(event, session, via) for event in events if not event.metadata.get("is_external"))
    return [
        line for line in lines if line.text or line.role == schema.CUSTOMER or "image" in (line.data or {})
    ]


def cause_in(tracker: DialogueStateTracker, message_id: str, since: float) -> Cause | None:
    """Why this message escalated, if it did so in earnest."""
    recent = [event for event in tracker.events if event.timestamp >= since]
    for event in filter(is_escalation, recent):
        record = event.metadata[PARSE_DATA_KEY]
        if record["message_id"] == message_id and not record["shadow"]:
            scores = (one.parse_data.get(PARSE_DATA_KEY) for one in recent if type(one) is UserUttered)
            angry = any(score["anger"] >= _ANGRY for score in scores if score)
            # A team writes a rule of its own for what matters most to it.
            urgent = (
                angry or record["reason"] == StrongNegative.reason or record["reason"] not in BUILT_IN_RULES
            )
            return Cause(record["reason"], record["explanation"], message_key(message_id), urgent)
    return None


def missing_events(tracker: DialogueStateTracker, desk: TrackerUpdate) -> list[Event]:
    """The events that bring a tracker in line with the desk."""
    logged = {event.metadata.get(_KEY) for event in tracker.events if type(event) is AgentUttered}
    events: list[Event] = [pause()] if desk.owned and not tracker.is_paused() else []
    events += [
        AgentUttered(one.text, metadata={_KEY: one.key}) for one in desk.replies if one.key not in logged
    ]
    if tracker.is_paused() and not desk.owned:
        events.append(
            ConversationResumed(metadata={COOLDOWN_KEY: desk.ending in (schema.LEFT, schema.UNANSWERED)})
        )
        if desk.ending == schema.RESOLVED and tracker.active_loop_name:  # or a "thanks" would answer the form
            events += _session_without_form(tracker)
    return events


def _session_without_form(tracker: DialogueStateTracker) -> list[Event]:
    """A new session with the same slots. Merely ending the form would be undone by the next rewind."""
    slots = [slot for slot in tracker.slots.values() if slot.has_been_set and slot.name != REQUESTED_SLOT]
    return [
        ActionExecuted(ACTION_SESSION_START_NAME),
        SessionStarted(),
        *(SlotSet(slot.name, slot.value) for slot in slots),
        ActionExecuted(ACTION_LISTEN_NAME),
    ]


def pause() -> ConversationPaused:
    return ConversationPaused(metadata={_KEY: "desk"})


def is_paused_by_desk(tracker: DialogueStateTracker) -> bool:
    pauses = (event for event in reversed(tracker.events) if type(event) is ConversationPaused)
    return bool(tracker.is_paused() and _KEY in next(pauses).metadata)


def open_question(tracker: DialogueStateTracker) -> BotUttered | None:
    """A copy of the active form's last question.

    Running the form would ask it too, but would first validate what was said to the agent.
    """
    form, question, speaker = tracker.active_loop_name, None, None
    for event in tracker.events if form else ():
        if type(event) is ActionExecuted:
            speaker = event.action_name
        elif type(event) is BotUttered and speaker == form:
            question = event
    return question and BotUttered(question.text, question.data, question.metadata)


def _key(event: Event) -> str:
    if type(event) is UserUttered and event.message_id:
        return message_key(event.message_id)
    checksum = zlib.crc32(str(event.text).encode(errors="replace"))
    return str(event.metadata.get(_KEY) or f"{event.type_name}:{event.timestamp:.6f}:{checksum:x}")


def _line(event: Event, session: list[Event], via: Route | None) -> Line:
    role, data = _ROLES[type(event)], {}
    if role == schema.CUSTOMER:
        score = event.parse_data.get(PARSE_DATA_KEY)
        clue = score and score["clue"]
        data = {
            "intent": event.intent_name and storable(event.intent_name, 200),
            "score": score,
            "clue": _key(session[clue]) if clue is not None and clue < len(session) else None,
            "opens_session": event is next((one for one in session if type(one) is UserUttered), None),
        }
    elif role == schema.BOT:
        buttons = event.data.get("buttons") or event.data.get("quick_replies") or ()
        data = {
            "response": event.metadata.get("utter_action"),
            "buttons": [_button(button) for button in buttons if isinstance(button, dict)],
            "image": str(event.data.get("image") or ""),
        }
    kept = {name: value for name, value in data.items() if value}
    text = storable(str(event.text or ""))
    return Line(role, text, _key(event), event.timestamp, data=kept, via=via if role == schema.BOT else None)


def _button(button: dict[str, Any]) -> dict[str, str]:
    title = str(button.get("title", ""))
    return {"title": title, "payload": str(button.get("payload") or title)}
