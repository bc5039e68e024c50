"""A dialogue, its turns and their labels."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from rasa_ssa.common.errors import SsaError

CUSTOMER = "customer"
SERVER = "server"

# Both run from worst to best, and models keep this order.
SENTIMENTS = ("negative", "neutral", "positive")
SATISFACTIONS = ("unsatisfied", "met", "satisfied")

# Tags of turns from trackers and the desk.
AGENT = "agent"  # a person wrote it, not the bot
ESCALATED = "escalated"
FALSE_ALARM = "false_alarm"
SHADOW = "shadow"  # it would have escalated, but for shadow mode

MAX_TURNS = 100_000

_PAYLOAD = re.compile(r"\s*/(?P<intent>[\w./-]+)(@[\d.]+)?(\{.*\})?\s*", re.DOTALL)
# Looser, because Rasa also finds entities in a payload that has other text around them.
_PAYLOAD_PARTS = re.compile(r"(?P<intent>/[^{]+)(?P<entities>\{.+\})?")


@dataclass(frozen=True, slots=True)
class Turn:
    """One message. The server is whoever answers the customer: a bot or a person."""

    role: str
    text: str
    sentiment: str | None = None
    tags: tuple[str, ...] = ()
    intent: str | None = None
    """What the bot understood, on a customer turn."""
    response: str | None = None
    """The name of the response or action that spoke, on a server turn."""
    timestamp: float | None = None
    escalation: str | None = None
    """The reason that was recorded, on a customer turn tagged `ESCALATED` or `SHADOW`."""


@dataclass(frozen=True, slots=True)
class Dialogue:
    """A chat, with the customer's verdict on it if there is one."""

    id: str
    turns: tuple[Turn, ...]
    satisfaction: str | None = None

    @property
    def customer_turns(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.role == CUSTOMER]

    @property
    def started(self) -> float | None:
        """The Unix time of the first turn that has one."""
        return next((turn.timestamp for turn in self.turns if turn.timestamp is not None), None)


def check_length(turns: int, place: str) -> None:
    """Readers call this before they hold a whole chat."""
    if turns > MAX_TURNS:
        raise SsaError(
            f"{place}: over {MAX_TURNS:,} turns in one chat. Split it, or give each chat its own id."
        )


def satisfaction_of(stars: float) -> str:
    """The label for a rating from 1 to 5."""
    return SATISFACTIONS[(stars >= 2.5) + (stars > 3.5)]


def payload_intent(text: str) -> str | None:
    """The intent that a button's payload, such as `/affirm`, names. None for typed text."""
    match = _PAYLOAD.fullmatch(text)
    return match["intent"] if match else None


def payload_parts(text: str) -> tuple[str, dict[str, Any]] | None:
    """What precedes the entities that Rasa would read from a text, and those entities."""
    if not (match := _PAYLOAD_PARTS.match(text)):
        return None
    try:
        return match["intent"], json.loads(match["entities"] or "{}")
    except (ValueError, RecursionError):
        return match["intent"], {}
