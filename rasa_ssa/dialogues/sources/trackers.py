"""A dialogue for each Rasa session, from tracker dumps and streams of events."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.events import escalation_from_event, turn_from_event
from rasa_ssa.dialogues.sources.labels import keyword, read_verdict
from rasa_ssa.dialogues.sources.scratch import Groups, scratch_database
from rasa_ssa.dialogues.turns import (
    AGENT,
    CUSTOMER,
    ESCALATED,
    SHADOW,
    Dialogue,
    Turn,
    check_length,
    payload_intent,
)
from rasa_ssa.tables import Row, numbered_lines
from rasa_ssa.tables.cells import read_moment

logger = logging.getLogger(__name__)

# Not "stars" or "score": many bots have such a slot for what they sell.
RATING_SLOTS = frozenset(
    ("rating", "csat", "satisfaction", "csat_score", "csat_rating", "satisfaction_rating")
) | {f"{whose}_rating" for whose in ("chat", "conversation", "customer", "feedback", "user")}
_MILLISECONDS_FROM = 1e11


class SentEvent(NamedTuple):
    sender: str
    event: Any
    place: str


class _Step(NamedTuple):
    """The little of an event that a dialogue needs."""

    kind: str
    timestamp: float | None
    value: Any = None
    message_id: str | None = None


def events_in(rows: Iterable[Row]) -> Iterator[SentEvent]:
    """The events of rows that are each a tracker, or one event as a broker publishes it."""
    for row in rows:
        values, place = row.values, row.place
        sender = values.get("sender_id", values.get("conversation_id"))
        if "event" in values:
            yield SentEvent(row.path.name if sender is None else str(sender), values, place)
        elif isinstance(values.get("events"), list):
            name = f"{row.path.name}:{row.line}" if sender is None else str(sender)
            for number, event in enumerate(values["events"], 1):
                yield SentEvent(name, event, f"{place}, event {number}")
        else:
            raise SsaError(f'{place}: this tracker has no "events". Fetch it with include_events=ALL.')


def logged_events(path: Path) -> Iterator[SentEvent]:
    """The events that Rasa's file broker wrote, a line each."""
    try:
        with path.open(encoding="utf-8-sig") as text:
            for number, line in numbered_lines(path, text):
                if line.strip():
                    yield parsed_event(line, f"{path}, line {number}")
    except UnicodeDecodeError as error:
        raise SsaError(f"{path}: not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise SsaError(f"{path}: {error.strerror}.") from error


def parsed_event(data: str | bytes, place: str, sender: str | None = None) -> SentEvent:
    try:
        event = json.loads(data)
        return SentEvent(str(event["sender_id"] if sender is None else sender), event, place)
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise SsaError(f"{place}: this is not a Rasa event in JSON. Remove it, in a copy.") from error


def read_sessions(events: Iterable[SentEvent]) -> Iterator[Dialogue]:
    """Yield each session in which the customer spoke, as `sender#1`, `sender#2` and so on."""
    with scratch_database() as database:
        for sender, steps in Groups(database, _steps(events)):
            sessions = (session for session in _sessions(_once_each(steps), sender) if session.has_customer)
            for number, session in enumerate(sessions, 1):
                yield Dialogue(f"{sender}#{number}", tuple(session.turns), session.satisfaction)


def _steps(events: Iterable[SentEvent]) -> Iterator[tuple[str, _Step]]:
    bad_ratings, example = 0, None
    last_sender, last_time, forwards = None, 0.0, 0
    for sender, event, place in events:
        try:
            if step := _step(event, place):
                if step.timestamp:
                    if sender == last_sender:  # the chats themselves may be in any order
                        forwards += (step.timestamp > last_time) - (step.timestamp < last_time)
                    last_sender, last_time = sender, step.timestamp
                yield sender, step
        except SsaError as error:  # a customer typed it, and nobody can correct a tracker
            bad_ratings, example = bad_ratings + 1, example or error
        except (AttributeError, KeyError, TypeError, RecursionError) as error:
            raise SsaError(f"{place}: this is not an event as Rasa writes them. Export it again.") from error
    if forwards < 0:
        raise SsaError(f"{place}: the events up to here run from newest to oldest. Export them oldest first.")
    if bad_ratings:
        logger.warning("Ratings left out: %d. The first is at %s", bad_ratings, example)


def _step(event: Mapping[str, Any], place: str) -> _Step | None:
    kind, at = keyword(event["event"]), event.get("timestamp")
    if at is not None and not (isinstance(at, int | float) and 0 <= at < _MILLISECONDS_FROM):
        at = read_moment(at, None)
    event = {**event, "event": kind}
    if turn := turn_from_event(event):
        intent, response = (None if name is None else str(name) for name in (turn.intent, turn.response))
        tags = (AGENT,) if kind == "agent" else ()
        turn = Turn(turn.role, str(turn.text), tags=tags, intent=intent, response=response, timestamp=at)
        return _Step("turn", at, turn, str(event.get("message_id") or ""))
    if kind in ("session_started", "restart"):
        return _Step("start", at)
    if kind == "action":
        return _Step(
            "action", at, None if event.get("name") in (None, "action_listen") else str(event["name"])
        )
    if record := escalation_from_event(event):
        return _Step("escalation", at, (str(record["reason"]), SHADOW if record.get("shadow") else ESCALATED))
    if kind == "slot" and event["name"].lower() in RATING_SLOTS:
        verdict = read_verdict(event.get("value"), place)
        return _Step("rating", at, verdict) if verdict else None
    return None


def _once_each(steps: Iterable[_Step]) -> Iterator[_Step]:
    """Brokers deliver some events twice, and a file may hold a tracker as it was at several times."""
    seen: set[int] = set()
    for step in steps:
        # Only a time with a fraction, as Rasa writes it, tells a copy from a repeated message.
        if step.timestamp and step.timestamp % 1:
            if hash(step) in seen:
                continue
            seen.add(hash(step))
        yield step


class _Session:
    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self.satisfaction: str | None = None
        self._action: str | None = None
        self._latest_message: int | None = None
        self._messages: set[tuple[str | None, str]] = set()

    @property
    def has_customer(self) -> bool:
        # Chat widgets open with /session_start, which Rasa logs in the session that it ends.
        return any(one.role == CUSTOMER and payload_intent(one.text) != "session_start" for one in self.turns)

    def add(self, step: _Step) -> None:
        if step.kind == "turn":
            self._add_turn(step.value, step.message_id)
        elif step.kind == "action":
            self._action = step.value
        elif self._latest_message is None:
            return  # slots before the first message are carried over from the last session
        elif step.kind == "rating":
            self.satisfaction = step.value
        else:
            reason, tag = step.value
            message = self.turns[self._latest_message]
            self.turns[self._latest_message] = replace(message, tags=(tag,), escalation=reason)

    def _add_turn(self, turn: Turn, message_id: str | None) -> None:
        if turn.role == CUSTOMER:
            # Two-stage fallback logs a message a second time, once its intent is confirmed.
            if message_id and (message_id, turn.text) in self._messages:
                return
            self._messages.add((message_id, turn.text))
            self._latest_message, self._action = len(self.turns), None
        elif not turn.response and AGENT not in turn.tags:
            turn = replace(turn, response=self._action)
        self.turns.append(turn)


def _sessions(steps: Iterable[_Step], sender: str) -> Iterator[_Session]:
    session = _Session()
    for step in steps:
        if step.kind == "start":
            yield session
            session = _Session()
        else:
            session.add(step)
            check_length(len(session.turns), f"Sender {sender[:80]!r}")
    yield session
