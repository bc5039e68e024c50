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

# Makers of labels.
LLM_PREFIX = "llm:"
DESK_AGENTS = "desk"  # corrections and false alarms

NEGATIVE_FROM_GRADE = 5
PLEASED = "P"  # in place of a grade. It is kept as grade 0 with a positive sentiment
GRADES = (*"0123456789", PLEASED)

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
    slot: str | None = None
    """The slot that the bot was asking for, on a customer turn."""
    grade: int | None = None
    """A label: how many of ten reviewers would see unhappiness with the service, from 0 to 9."""
    anger: bool | None = None
    """A label: the turn is hostile to the server or its company."""
    request: bool | None = None
    """A label: the turn asks for a person."""
    labelled_by: str | None = None
    """Who made the labels: a person's name, `LLM_PREFIX` and a model's name, or `DESK_AGENTS`."""
    at_random: bool | None = None
    """True if `rasa-ssa label` drew the turn at random, and False if it chose it for being hard."""

    @property
    def is_labelled(self) -> bool:
        return any(label is not None for label in (self.sentiment, self.grade, self.anger, self.request))

    @property
    def is_labelled_by_a_person(self) -> bool:
        return self.is_labelled and not (self.labelled_by or "").startswith(LLM_PREFIX)

    @property
    def written_grade(self) -> str | None:
        """The grade as files have it: a digit, or `PLEASED`."""
        if self.grade is None:
            return None
        return PLEASED if self.sentiment == "positive" else str(self.grade)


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


def graded(written: str) -> dict[str, Any]:
    """The `grade` and `sentiment` of a turn that has one of `GRADES`."""
    if written == PLEASED:
        return {"grade": 0, "sentiment": "positive"}
    return {
        "grade": int(written),
        "sentiment": "negative" if int(written) >= NEGATIVE_FROM_GRADE else "neutral",
    }


def satisfaction_of(stars: float) -> str:
    """The label for a rating from 1 to 5."""
    if stars < 2.5:
        return "unsatisfied"
    return "satisfied" if stars > 3.5 else "met"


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
