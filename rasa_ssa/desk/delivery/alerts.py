"""What webhooks and Slack are told about a case."""

from __future__ import annotations

import base64
import hmac
import html
import json
import logging
import time
import uuid
from collections.abc import Mapping, Sequence
from datetime import datetime, timezone
from itertools import zip_longest
from typing import Any

import sqlalchemy as sa

from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.delivery.outbox import Parcel
from rasa_ssa.desk.settings import DeskSettings
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.schema import chats, messages, outbox
from rasa_ssa.dialogues import ids
from rasa_ssa.dialogues.masking import mask
from rasa_ssa.dialogues.turns import payload_intent

logger = logging.getLogger(__name__)

SLACK = "slack"
ESCALATED = "case.escalated"
FOLDED = "slack-folded"
"""The lane of the Slack alerts that go out together, as one message."""

_URGENT = "slack-urgent"  # a lane of their own, so that a flood of ordinary cases cannot hide them
_ALERTS_A_MINUTE = 10
_FOLD_SECONDS = 20
_CASES_NAMED = 20
_QUOTED_CHARACTERS = 200
_LINES_SEARCHED = 20
_NUMBERED_BY_THE_SERVICE = ("telegram", "facebook")  # their ids can look like phone numbers, but never are


def parcels(
    database: Database, connection: Any, settings: DeskSettings, kind: str, case: Mapping[str, Any]
) -> list[Parcel]:
    """Webhooks hear of every change to a case; Slack only of an escalation."""
    found, now = [], datetime.now(timezone.utc).isoformat()
    for hook in settings.receivers:
        masked = settings.mask_alerts and hook.mask
        data = _described(connection, settings, case, masked=masked)
        data["sender"] = _masked_sender(database, connection, case) if masked else case["sender"]
        event = {"type": kind, "timestamp": now, "data": data}
        found.append(Parcel(_new_id(), hook.destination, case["sender"], event))
    if settings.slack_webhook_url and kind == ESCALATED:
        data = _described(connection, settings, case, masked=settings.mask_alerts)
        found.append(_for_slack(connection, case["sender"], data))
    return found


def quotes(connection: Any, case: Mapping[str, Any], *, masked: bool) -> tuple[str, str | None]:
    """All of a case's text that may leave the desk: its explanation, and the message that escalated.

    If that message was a button, the customer's last words to the bot stand in for it. What they said to
    an agent never leaves.
    """
    theirs = messages.c.sender == case["sender"]
    trigger = sa.select(messages.c.id).where(theirs, messages.c.key == case["trigger"]).scalar_subquery()
    query = sa.select(messages).where(theirs, messages.c.id <= trigger).order_by(messages.c.id.desc())
    rows = connection.execute(query.limit(_LINES_SEARCHED)).all()
    said = None
    for row, before in zip_longest(rows, rows[1:]):
        is_for_bot = row.role == schema.CUSTOMER and not (row.data or {}).get("to_agent")
        if is_for_bot and not payload_intent(row.text):
            # Masked whole and then cut, because half an address or number would not be recognised.
            said = mask(row.text, before.text if before else "") if masked else row.text
            said = said if len(said) <= _QUOTED_CHARACTERS else f"{said[: _QUOTED_CHARACTERS - 1]}…"
            break
    return mask(case["explanation"]) if masked else case["explanation"], said


def folded_message(settings: DeskSettings, folded: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """One Slack message for the payloads of the `FOLDED` lane."""
    urgent = [str(case["id"]) for case in folded if case["urgent"]]
    text = f"{len(folded)} more cases have escalated." if len(folded) > 1 else "1 more case has escalated."
    if urgent:
        others = f" and {len(urgent) - _CASES_NAMED} more" if len(urgent) > _CASES_NAMED else ""
        text += f" Urgent: {', '.join(urgent[:_CASES_NAMED])}{others}."
    if settings.public_url:
        text += f" <{html.escape(settings.public_url.rstrip('/'), quote=False)}/desk/|Open the desk>"
    return {"text": text, "unfurl_links": False, "unfurl_media": False}


def is_alert(destination: str) -> bool:
    return destination == SLACK or destination.startswith("webhook-")


def signed(key: bytes, message_id: str, event: Mapping[str, Any]) -> tuple[bytes, dict[str, str]]:
    """The body and headers of one attempt, by the Standard Webhooks specification."""
    body, timestamp = json.dumps(event, ensure_ascii=False).encode(), str(int(time.time()))
    signature = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return body, {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }


def _new_id() -> str:
    return f"msg_{uuid.uuid4().hex}"


def _described(
    connection: Any, settings: DeskSettings, case: Mapping[str, Any], *, masked: bool
) -> dict[str, Any]:
    data = {name: case[name] for name in ("id", "state", "reason", "urgent", "agent", "outcome")}
    data["channel"] = case["route"]["channel"]
    data["explanation"], data["last_message"] = quotes(connection, case, masked=masked)
    data["url"] = settings.public_url and f"{settings.public_url.rstrip('/')}/desk/#case/{case['id']}"
    return data


def _masked_sender(database: Database, connection: Any, case: Mapping[str, Any]) -> str:
    """The sender id, or its alias if it is a phone number or an e-mail address.

    The chat keeps its first alias, so replicas with different keys agree on it, and agents can search for it.
    """
    sender: str = case["sender"]
    if case["route"]["channel"] in _NUMBERED_BY_THE_SERVICE or not ids.is_personal(sender):
        return sender
    theirs = chats.c.sender == sender
    if kept := connection.scalar(sa.select(chats.c.alias).where(theirs)):
        return str(kept)
    try:
        alias = ids.alias(sender)
    except SsaError as error:  # as in a read-only container. The case must open all the same.
        logger.warning("%s Until then, webhooks' aliases differ from those in reports.", error)
        alias = f"chat-{database.sign('alias', sender)[:16]}"
    connection.execute(chats.update().where(theirs).values(alias=alias))
    return alias


def _for_slack(connection: Any, sender: str, data: Mapping[str, Any]) -> Parcel:
    """Slack takes about a message a second, and people read far fewer, so a burst is folded."""
    lane = _URGENT if data["urgent"] else SLACK
    recent = sa.select(sa.func.count()).where(
        outbox.c.state.in_((schema.PENDING, schema.DELIVERED)),
        outbox.c.destination == SLACK,
        outbox.c.lane == lane,
        outbox.c.created_at > time.time() - 60,
    )
    if connection.execute(recent).scalar() < _ALERTS_A_MINUTE:
        return Parcel(_new_id(), SLACK, sender, _slack_message(data), lane=lane)
    case = {"id": data["id"], "urgent": data["urgent"]}
    return Parcel(_new_id(), SLACK, sender, case, lane=FOLDED, delay_seconds=_FOLD_SECONDS)


def _slack_message(data: Mapping[str, Any]) -> dict[str, Any]:
    status = {"waiting": "is waiting for an agent", "follow_up": "needs a follow-up"}
    title = "Urgent case" if data["urgent"] else "Case"
    headline = f"{title} {data['id']} {status.get(data['state'], 'was handed over')}"
    # A rule's explanation may quote the customer too, so both go where Slack interprets nothing.
    texts = [data["explanation"], data["last_message"] and f"“{data['last_message']}”"]
    blocks: list[dict[str, Any]] = [{"type": "header", "text": {"type": "plain_text", "text": headline}}]
    blocks += [
        {
            "type": "section",
            "text": {"type": "plain_text", "text": html.escape(text, quote=False), "emoji": False},
        }
        for text in texts
        if text
    ]
    if data["url"]:
        link = f"<{html.escape(data['url'], quote=False)}|Open it on the desk>"
        blocks.append({"type": "section", "text": {"type": "mrkdwn", "text": link}})
    return {"text": headline, "blocks": blocks, "unfurl_links": False, "unfurl_media": False}
