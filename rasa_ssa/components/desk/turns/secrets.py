"""Keeps card numbers and passwords out of what the desk stores, also where a bot or a slot repeats them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from rasa.shared.core.events import BotUttered, Event, SessionStarted, SlotSet, UserUttered

from rasa_ssa.desk.store.chats.transcripts import LONGEST_TEXT
from rasa_ssa.dialogues.masking import secrets_in

# These hold a name from the domain or an id. A password that equals one must not change it.
_NAMES = frozenset(("event", "name", "entity", "policy", "message_id", "utter_action", "intent", "reason"))
_LONGEST_READ = 2 * LONGEST_TEXT
# Each turn looks at the last few again, and a bot says the same things all day.
_secrets_in = lru_cache(1024)(secrets_in)


class Secrets:
    """Those that a customer gave in `turns`, a chat's latest, or that the slots among `events` hold.

    A password that the bot or an agent gives out is none of them, because it has to reach the customer.
    """

    def __init__(self, turns: Sequence[Event], events: Sequence[Event]) -> None:
        self._replacements: dict[str, str] = {}
        asked = ""
        for turn in turns:
            if type(turn) is UserUttered:
                self._note(turn.text or "", asked)
            else:
                asked = str(turn.text or "")
                self._note(asked, "", only="card")
        for event in events:
            if type(event) is SlotSet and event.value:
                value, question = str(event.value), f"What is your {event.key.replace('_', ' ')}?"
                speakers = {type(turn) for turn in turns if value in str(turn.text)}
                self._note(value, question, only="card" if speakers == {BotUttered} else None)
            elif type(event) is SessionStarted:  # the desk's own may quote a form's question
                self._note(str(event.metadata), "", only="card")
        found = "|".join(map(re.escape, sorted(self._replacements, key=len, reverse=True)))
        self._pattern = re.compile(rf"(?<![A-Za-z0-9])(?:{found})(?![A-Za-z0-9])") if found else None

    def hidden(self, value: Any) -> Any:
        """A text, or anything made of JSON's types, without them."""
        if self._pattern is None:
            return value
        if isinstance(value, dict):
            return {name: one if name in _NAMES else self.hidden(one) for name, one in value.items()}
        if isinstance(value, list):
            return [self.hidden(one) for one in value]
        if isinstance(value, str):
            return self._pattern.sub(lambda match: self._replacements[match[0]], value)
        is_long_number = type(value) is int and value > 10**12
        return self._replacements.get(str(value), value) if is_long_number else value

    def _note(self, text: str, asked: str, only: str | None = None) -> None:
        for found in _secrets_in(text[:_LONGEST_READ], asked[:_LONGEST_READ]):
            if only in (None, found.kind):
                secret = text[found.start : found.end]
                self._replacements[secret] = found.replacement
                if found.kind == "card":  # a validator may have taken the spaces out
                    self._replacements["".join(filter(str.isdecimal, secret))] = found.replacement
