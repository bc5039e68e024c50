"""The scores and the escalation, for custom actions."""

from __future__ import annotations

from rasa_sdk import Tracker

from rasa_ssa.dialogues.events import escalation_from_event, turn_from_event
from rasa_ssa.dialogues.scores import Score
from rasa_ssa.escalation import Decision


def latest_score(tracker: Tracker) -> Score | None:
    """The scores of the latest customer message, or None if it has none, as with a button's payload."""
    # Not `tracker.latest_message`, which is stale after a form or a rewind.
    message: dict = next(filter(_is_message, reversed(tracker.events)), {})
    return Score.from_parse_data(message.get("parse_data"))


def latest_escalation(tracker: Tracker) -> Decision | None:
    """Why the latest customer message escalated, or None if it did not."""
    for event in reversed(tracker.events):
        if _is_message(event):
            break
        if record := escalation_from_event(event):
            return Decision(record["reason"], record["explanation"], record["shadow"])
    return None


def _is_message(event: dict) -> bool:
    """Whether a customer sent it. An intent that a program triggered, such as `trigger_intent`, is not."""
    return event["event"] == "user" and turn_from_event(event) is not None
