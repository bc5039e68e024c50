"""What webhooks and Slack are told about a case."""

from __future__ import annotations

import base64
import hmac
import html
import json
import time
import uuid
from collections.abc import Mapping
from datetime import datetime, timezone
from typing import Any

from rasa_ssa.desk.delivery.outbox import Parcel
from rasa_ssa.desk.settings import DeskSettings

SLACK = "slack"
ESCALATED = "case.escalated"


def parcels(settings: DeskSettings, kind: str, case: Mapping[str, Any], preview: str | None) -> list[Parcel]:
    """Webhooks hear of every change to a case; Slack only of an escalation."""
    data = {name: case[name] for name in ("id", "sender", "state", "reason", "explanation", "urgent")}
    data |= {"agent": case["agent"], "outcome": case["outcome"], "channel": case["route"]["channel"]}
    data["last_message"] = preview
    data["url"] = settings.public_url and f"{settings.public_url.rstrip('/')}/desk/#case/{case['id']}"
    event = {"type": kind, "timestamp": datetime.now(timezone.utc).isoformat(), "data": data}
    found = [Parcel(_new_id(), hook.destination, case["sender"], event) for hook in settings.receivers]
    if settings.slack_webhook_url and kind == ESCALATED:
        # One lane: Slack takes about a message a second.
        found.append(Parcel(_new_id(), SLACK, case["sender"], _slack_message(data), lane=SLACK))
    return found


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


def _slack_message(data: Mapping[str, Any]) -> dict[str, Any]:
    status = {"waiting": "is waiting for an agent", "follow_up": "needs a follow-up"}
    title = "Urgent case" if data["urgent"] else "Case"
    headline = f"{title} {data['id']} {status.get(data['state'], 'was handed over')}"
    # A rule's explanation may quote the customer too, so both go where Slack interprets nothing.
    quotes = [data["explanation"], data["last_message"] and f"“{data['last_message']}”"]
    blocks: list[dict[str, Any]] = [{"type": "header", "text": {"type": "plain_text", "text": headline}}]
    blocks += [
        {
            "type": "section",
            "text": {"type": "plain_text", "text": html.escape(text, quote=False), "emoji": False},
        }
        for text in quotes
        if text
    ]
    if data["url"]:
        link = f"<{html.escape(data['url'], quote=False)}|Open it on the desk>"
        blocks.append({"type": "section", "text": {"type": "mrkdwn", "text": link}})
    return {"text": headline, "blocks": blocks, "unfurl_links": False, "unfurl_media": False}
