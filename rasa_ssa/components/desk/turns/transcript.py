"""Translates a tracker's events into the desk's lines, and into its journal."""

from __future__ import annotations

import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import dropwhile, islice
from typing import Any

from rasa.shared.core.events import AgentUttered, BotUttered, Event, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_ssa.components.desk.turns.events import KEY, is_session_the_desks
from rasa_ssa.components.desk.turns.secrets import Secrets
from rasa_ssa.components.session import is_escalation, session_backwards, turn_events
from rasa_ssa.desk.cases.edits import Cause
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.delivery.channels import Route
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.chats.transcripts import LONGEST_TEXT, MEDIA, Line, storable
from rasa_ssa.dialogues.masking import mask_secrets
from rasa_ssa.dialogues.scores import PARSE_DATA_KEY, Score
from rasa_ssa.escalation.escalator import BUILT_IN_RULES
from rasa_ssa.escalation.rules import StrongNegative

_ROLES = {UserUttered: schema.CUSTOMER, BotUttered: schema.BOT, AgentUttered: schema.AGENT}
_ANGRY = 0.5
_TURNS_BEFORE = 8  # a secret from this far back is recognised when the bot repeats it


def message_key(message_id: str) -> str:
    return storable(message_id, 200)


def latest_key(tracker: DialogueStateTracker) -> str:
    """The key of the tracker's last line, or nothing."""
    return next((_key(event) for event in reversed(tracker.events) if _is_line(event)), "")


def cause_in(events: Sequence[Event]) -> Cause | None:
    """The cause of the last escalation among these events, ignoring those in shadow mode."""
    messages = {event.message_id: event for event in events if type(event) is UserUttered}
    for event in filter(is_escalation, reversed(events)):
        record = event.metadata[PARSE_DATA_KEY]
        # A new session repeats old slot events, but not their messages.
        if (message := messages.get(record["message_id"])) and not record["shadow"]:
            score, reason = Score.from_parse_data(message.parse_data), record["reason"]
            # A team's own rule is urgent, since teams write rules for what matters most to them.
            is_grave = reason == StrongNegative.reason or reason not in BUILT_IN_RULES
            urgent = is_grave or bool(score and score.anger >= _ANGRY)
            return Cause(reason, mask_secrets(record["explanation"]), _key(message), urgent)
    return None


class Excerpt:
    """The last `events` of a tracker, without card numbers and passwords."""

    def __init__(self, tracker: DialogueStateTracker, events: Sequence[Event]) -> None:
        self._tracker, self._events = tracker, events
        self._spoken = [event for event in events if _is_line(event)]
        latest = islice(filter(_is_line, reversed(tracker.events)), len(self._spoken) + _TURNS_BEFORE)
        self._secrets = Secrets(list(latest)[::-1], events)

    def lines(self, route: Route | None, *, to_agent: bool = False) -> list[Line]:
        """In Chatwoot's chats the desk has to deliver the bot's part."""
        via = route if route and route.channel == channels.CHATWOOT else None
        return [self._line(event, via, to_agent) for event in self._spoken]

    def as_json(self) -> str:
        """The events, for the journal."""
        written = []
        for event in self._events:
            one = self._secrets.hidden(event.as_dict())
            if type(event) is BotUttered and one["text"] != event.text:  # its key comes from its text
                one["metadata"] = {**one["metadata"], KEY: _key(event)}
            written.append(one)
        return json.dumps(written, default=str)

    def _line(self, event: Event, via: Route | None, to_agent: bool) -> Line:
        role, data = _ROLES[type(event)], {}
        if role == schema.CUSTOMER:
            data = {**self._about_message(event), "to_agent": to_agent}
        elif role == schema.BOT:
            buttons = event.data.get("buttons") or event.data.get("quick_replies") or ()
            parts = {name: _bounded(event.data.get(name)) for name in MEDIA}
            parts["buttons"] = [_button(button) for button in buttons if isinstance(button, dict)]
            data = {"response": event.metadata.get("utter_action"), **self._secrets.hidden(parts)}
        kept = {name: value for name, value in data.items() if value}
        text = storable(self._secrets.hidden(str(event.text or "")))
        return Line(
            role, text, _key(event), event.timestamp, data=kept, via=via if role == schema.BOT else None
        )

    def _about_message(self, event: UserUttered) -> dict[str, Any]:
        score = Score.from_parse_data(event.parse_data)
        clue = score.clue if score else None
        return {
            "intent": event.intent_name and storable(event.intent_name, 200),
            "score": score and score.to_dict(),
            "clue": _key(self._turns[clue]) if clue is not None and clue < len(self._turns) else None,
            "opens_session": self._is_first(event) and not is_session_the_desks(self._tracker),
        }

    @cached_property
    def _turns(self) -> list[Event]:
        """Only the few messages with a clue need the whole session."""
        return turn_events(self._tracker)

    def _is_first(self, message: UserUttered) -> bool:
        """Whether it is the customer's first message in the current session."""
        from_here = dropwhile(lambda event: event is not message, session_backwards(self._tracker))
        messages = (event for event in from_here if type(event) is UserUttered and _is_line(event))
        return len(list(islice(messages, 2))) == 1


def _is_line(event: Event) -> bool:
    if type(event) not in _ROLES or event.metadata.get("is_external"):
        return False
    return type(event) is not BotUttered or bool(event.text or any(map(event.data.get, MEDIA)))


def _key(event: Event) -> str:
    if type(event) is UserUttered and event.message_id:
        return message_key(event.message_id)
    checksum = zlib.crc32(str(event.text).encode(errors="replace"))
    return str(event.metadata.get(KEY) or f"{event.type_name}:{event.timestamp:.6f}:{checksum:x}")


def _bounded(value: Any) -> Any:
    """The value, if it is JSON of a size that a transcript can hold."""
    with suppress(TypeError, ValueError, RecursionError):
        if value and len(json.dumps(value, allow_nan=False)) <= LONGEST_TEXT:
            return value
    return None


def _button(button: dict[str, Any]) -> dict[str, str]:
    title = str(button.get("title", ""))
    return {"title": title, "payload": str(button.get("payload") or title)}
