"""Turns, escalations and sessions from Rasa's tracker events, in their JSON form.

These are the raw events. Rasa's `applied_events()` hides form answers and fallback turns, which matter most.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from rasa_ssa.dialogues.scores import PARSE_DATA_KEY, Score
from rasa_ssa.dialogues.turns import AGENT, CUSTOMER, ESCALATED, SERVER, SHADOW, Turn

SENTIMENT_SLOT = "ssa_sentiment"
SATISFACTION_SLOT = "ssa_satisfaction"
ESCALATION_SLOT = "ssa_escalation"
SLOTS = (SENTIMENT_SLOT, SATISFACTION_SLOT, ESCALATION_SLOT)

# Set on a resume after which the cooldown starts again, because no person dealt with the chat.
COOLDOWN_KEY = "ssa_cooldown"

# The kinds of step, and what each holds as its value.
START = "start"
TURN = "turn"  # the turn
ACTION = "action"  # its name, or None for listening
ASKING = "asking"  # the slot that a form now asks for, or None
ESCALATION = "escalation"  # the reason, and whether the rule was in shadow mode
RESUME = "resume"  # whether the cooldown starts again


class Step(NamedTuple):
    """The parts of an event that a session needs."""

    kind: str
    timestamp: float | None
    value: Any = None
    message_id: str | None = None
    parse_data: Mapping[str, Any] | None = None
    """Only in a `recent_session`, where a message's score is read from it."""

    @property
    def score(self) -> Score | None:
        return Score.from_parse_data(self.parse_data)


def turn_from_event(event: Mapping[str, Any]) -> Turn | None:
    """The turn that an event is, if it is one. An intent that a program triggered is not."""
    kind, metadata, at = event.get("event"), event.get("metadata") or {}, event.get("timestamp")
    text = str(event.get("text") or "")
    if kind == "user" and not metadata.get("is_external"):
        intent = ((event.get("parse_data") or {}).get("intent") or {}).get("name")
        return Turn(CUSTOMER, text, intent=_name(intent), timestamp=at)
    if kind in ("bot", "agent"):
        custom = (event.get("data") or {}).get("custom") if kind == "bot" else None
        if not text and isinstance(custom, Mapping) and isinstance(custom.get("text"), str):
            text = custom["text"]
        tags = (AGENT,) if kind == "agent" else ()
        return Turn(SERVER, text, tags=tags, response=_name(metadata.get("utter_action")), timestamp=at)
    return None


def _name(value: Any) -> str | None:
    return None if value is None else str(value)


def escalation_from_event(event: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """The record of an escalation, if the event is one: `reason`, `explanation`, `shadow`, `message_id`."""
    if event.get("event") != "slot" or event.get("name") != ESCALATION_SLOT:
        return None
    record: Mapping[str, Any] | None = (event.get("metadata") or {}).get(PARSE_DATA_KEY)
    return record


def step_from_event(event: Mapping[str, Any]) -> Step | None:
    """None for an event that does not bear on the session."""
    kind, at = event["event"], event.get("timestamp")
    if kind in ("session_started", "restart"):
        return Step(START, at)
    if kind == "action":
        return Step(ACTION, at, None if event.get("name") == "action_listen" else _name(event.get("name")))
    if kind == "resume":
        return Step(RESUME, at, bool((event.get("metadata") or {}).get(COOLDOWN_KEY)))
    if turn := turn_from_event(event):
        return Step(TURN, at, turn, _name(event.get("message_id")))
    if record := escalation_from_event(event):
        return Step(ESCALATION, at, (str(record["reason"]), bool(record.get("shadow"))))
    if kind == "slot" and event.get("name") == "requested_slot":
        return Step(ASKING, at, _name(event.get("value")))
    return None


class SeenMessages:
    """Two-stage fallback logs a message a second time, once its intent is confirmed. That is no new turn."""

    def __init__(self) -> None:
        self._seen: set[tuple[str | None, str]] = set()

    def is_new(self, message_id: str | None, text: str) -> bool:
        is_repeat = message_id and (message_id, text) in self._seen
        self._seen.add((message_id, text))
        return not is_repeat


class Session:
    """One session of a conversation, built from the steps that follow its start."""

    def __init__(self, *, is_whole: bool = True) -> None:
        self.is_whole = is_whole
        """False if its earlier steps were left out."""
        self.turns: list[Turn] = []
        self.steps: list[Step] = []
        """Its turns, escalations and resumes, in order."""
        self.latest_message: int | None = None
        """The index in `turns` of the customer's latest."""
        self._action: str | None = None
        self._slot: str | None = None
        self._messages = SeenMessages()

    def add(self, step: Step) -> None:
        if step.kind == TURN:
            self._add_turn(step)
        elif step.kind == ACTION:
            self._action = step.value
        elif step.kind == RESUME:
            self.steps.append(step)
        elif self.latest_message is None:
            return  # slots before the first message are carried over from the last session
        elif step.kind == ASKING:
            self._slot = step.value
        elif step.kind == ESCALATION:
            reason, shadow = step.value
            message, tag = self.turns[self.latest_message], SHADOW if shadow else ESCALATED
            self.turns[self.latest_message] = replace(message, tags=(tag,), escalation=reason)
            self.steps.append(step)

    def _add_turn(self, step: Step) -> None:
        turn = step.value
        if turn.role == CUSTOMER:
            if not self._messages.is_new(step.message_id, turn.text):
                return
            self.latest_message, self._action = len(self.turns), None
            if self._slot:
                turn = replace(turn, slot=self._slot)
        elif not turn.response and self._action and AGENT not in turn.tags:
            turn = replace(turn, response=self._action)
        self.turns.append(turn)
        self.steps.append(step if turn is step.value else step._replace(value=turn))

    @property
    def turn_steps(self) -> list[Step]:
        """The step of each of `turns`."""
        return [step for step in self.steps if step.kind == TURN]


def recent_session(newest_first: Iterable[Mapping[str, Any]], messages: int | None = None) -> Session:
    """The session in progress, or only its last `messages` customer turns. No older event is read."""
    steps: list[Step] = []
    is_whole, found = True, 0
    for event in newest_first:
        if (step := step_from_event(event)) is None:
            continue
        if step.kind == START:
            break
        if found == messages:
            is_whole = False
            break
        if step.kind == TURN and step.value.role == CUSTOMER:
            step, found = step._replace(parse_data=event.get("parse_data")), found + 1
        steps.append(step)
    session = Session(is_whole=is_whole)
    for step in reversed(steps):
        session.add(step)
    return session
