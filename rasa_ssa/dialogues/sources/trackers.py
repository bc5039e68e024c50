"""A dialogue for each Rasa session, from tracker dumps and streams of events."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.events import START, Session, Step, step_from_event
from rasa_ssa.dialogues.sources.labels import keyword, read_verdict
from rasa_ssa.dialogues.sources.options import ReadOptions
from rasa_ssa.dialogues.sources.scratch import Groups, scratch_database
from rasa_ssa.dialogues.sources.words import word_set
from rasa_ssa.dialogues.turns import (
    CUSTOMER,
    Dialogue,
    check_length,
    payload_intent,
)
from rasa_ssa.tables import Row, numbered_lines, open_text
from rasa_ssa.tables.cells import read_moment

logger = logging.getLogger(__name__)

# Not "stars" or "score": many bots have such a slot for what they sell.
_RATING_SLOTS = word_set("rating_slots")
_RATING = "rating"
_MILLISECONDS_FROM = 1e11


class SentEvent(NamedTuple):
    sender: str
    event: Any
    place: str


def holds_events(row: Row, *, is_json: bool = False) -> bool:
    """Whether a file's first row is a tracker, an event, or a row of the table in which Rasa keeps events."""
    values = row.values
    if _is_stored_event(values):
        return True
    events = values.get("events")
    if isinstance(events, list) and events and isinstance(events[0], dict):
        return "event" in events[0] or "sender_id" in values  # help desks have "events" too
    return is_json and not values.keys().isdisjoint(("events", "event", "latest_message"))


def _is_stored_event(values: Mapping[str, Any]) -> bool:
    data = values.get("data")
    has_sender = "sender_id" in values or "conversation_id" in values
    return has_sender and "event" not in values and isinstance(data, str | dict) and "event" in data


def events_in(rows: Iterable[Row]) -> Iterator[SentEvent]:
    """The events of rows that are each a tracker, or one event from a broker or a table."""
    for row in rows:
        values, place = row.values, row.place
        sender = values.get("sender_id", values.get("conversation_id"))
        if "event" not in values and "data" in values:
            data = values["data"]
            yield parsed_event(data if isinstance(data, str) else json.dumps(data), place, sender)
        elif "event" in values:
            yield SentEvent(row.path.name if sender is None else str(sender), values, place)
        elif isinstance(values.get("events"), list):
            name = f"{row.path.name}:{row.line}" if sender is None else str(sender)
            for number, event in enumerate(values["events"], 1):
                yield SentEvent(name, event, f"{place}, event {number}")
        else:
            raise SsaError(f'{place}: this tracker has no "events". Fetch it with include_events=ALL.')


def logged_events(path: Path, encoding: str | None = None) -> Iterator[SentEvent]:
    """The events that Rasa's file broker wrote, a line each."""
    with open_text(path, encoding) as text:
        for number, line in numbered_lines(path, text):
            if line.strip():
                yield parsed_event(line, f"{path}, line {number}")


def parsed_event(data: str | bytes, place: str, sender: str | None = None) -> SentEvent:
    try:
        event = json.loads(data)
        return SentEvent(str(event["sender_id"] if sender is None else sender), event, place)
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise SsaError(f"{place}: this is not a Rasa event in JSON. Remove it, in a copy.") from error


def read_sessions(events: Iterable[SentEvent], options: ReadOptions) -> Iterator[Dialogue]:
    """Yield each session in which the customer spoke, as `sender#1`, `sender#2` and so on."""
    with scratch_database() as database:
        for sender, steps in Groups(database, _steps(events, options)):
            sessions = (session for session in _sessions(_once_each(steps), sender) if session.has_customer)
            for number, session in enumerate(sessions, 1):
                yield Dialogue(f"{sender}#{number}", tuple(session.turns), session.satisfaction)


def _rating_slots(options: ReadOptions) -> frozenset[str]:
    """`--column rating=NAME` names the slot. Beside other sources, it may be meant for one of those."""
    if (name := options.columns.get(_RATING)) is None:
        return _RATING_SLOTS
    return frozenset([name.lower(), *(_RATING_SLOTS if name and options.has_other_files else ())])


def _steps(events: Iterable[SentEvent], options: ReadOptions) -> Iterator[tuple[str, Step]]:
    slots, bad_ratings, example = _rating_slots(options), 0, None
    last_sender, last_time, forwards = None, 0.0, 0
    for sender, event, place in events:
        try:
            if step := _step(event, place, slots, options.scale):
                if step.timestamp:
                    # Compared within one chat, because the chats themselves may be in any order.
                    if sender == last_sender and step.timestamp != last_time:
                        forwards += 1 if step.timestamp > last_time else -1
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


def _step(event: Mapping[str, Any], place: str, slots: frozenset[str], scale: int | None) -> Step | None:
    kind, at = keyword(event["event"]), event.get("timestamp")
    if at is not None and not (isinstance(at, int | float) and 0 <= at < _MILLISECONDS_FROM):
        at = read_moment(at, None)
    if kind == "slot" and event["name"].lower() in slots:
        verdict = read_verdict(event.get("value"), place, scale)
        return Step(_RATING, at, verdict) if verdict else None
    return step_from_event({**event, "event": kind, "timestamp": at})


def _once_each(steps: Iterable[Step]) -> Iterator[Step]:
    """Brokers deliver some events twice, and a file may hold a tracker as it was at several times."""
    seen: set[int] = set()
    for step in steps:
        # Two real messages can share a whole second, so only a time with a fraction marks a duplicate.
        if step.timestamp and step.timestamp % 1:
            if hash(step) in seen:
                continue
            seen.add(hash(step))
        yield step


class _Session(Session):
    satisfaction: str | None = None

    @property
    def has_customer(self) -> bool:
        # Chat widgets open with /session_start, which Rasa logs in the session that it ends.
        return any(one.role == CUSTOMER and payload_intent(one.text) != "session_start" for one in self.turns)

    def add(self, step: Step) -> None:
        super().add(step)
        if step.kind == _RATING and self.latest_message is not None:  # or it is carried over
            self.satisfaction = step.value


def _sessions(steps: Iterable[Step], sender: str) -> Iterator[_Session]:
    session = _Session()
    for step in steps:
        if step.kind == START:
            yield session
            session = _Session()
        else:
            session.add(step)
            check_length(len(session.turns), f"Sender {sender[:80]!r}")
    yield session
