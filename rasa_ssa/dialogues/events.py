"""Turns and escalations from Rasa's tracker events, in their JSON form."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from rasa_ssa.dialogues.scores import PARSE_DATA_KEY
from rasa_ssa.dialogues.turns import CUSTOMER, SERVER, Turn

SENTIMENT_SLOT = "ssa_sentiment"
SATISFACTION_SLOT = "ssa_satisfaction"
ESCALATION_SLOT = "ssa_escalation"
SLOTS = (SENTIMENT_SLOT, SATISFACTION_SLOT, ESCALATION_SLOT)


def turn_from_event(event: Mapping[str, Any]) -> Turn | None:
    """The turn that an event is, if it is one. An intent that a program triggered is not."""
    kind, text, metadata = event.get("event"), event.get("text") or "", event.get("metadata") or {}
    if kind == "user" and not metadata.get("is_external"):
        intent = ((event.get("parse_data") or {}).get("intent") or {}).get("name")
        return Turn(CUSTOMER, text, intent=intent, timestamp=event.get("timestamp"))
    if kind in ("bot", "agent"):
        return Turn(SERVER, text, response=metadata.get("utter_action"), timestamp=event.get("timestamp"))
    return None


def escalation_from_event(event: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """The record of an escalation, if the event is one: `reason`, `explanation`, `shadow`, `message_id`.

    A new session replays old slot events before its first customer turn. Those are not new escalations.
    """
    if event.get("event") != "slot" or event.get("name") != ESCALATION_SLOT:
        return None
    record: Mapping[str, Any] | None = (event.get("metadata") or {}).get(PARSE_DATA_KEY)
    return record
