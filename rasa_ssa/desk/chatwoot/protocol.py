"""Chatwoot's agent-bot protocol: its events, who owns a chat by them, and the calls that answer."""

from __future__ import annotations

import hmac
import re
import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rasa_ssa.desk.cases.edits import Cause, Edit
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.delivery.outbox import Parcel
from rasa_ssa.desk.settings import ChatwootSettings
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.transcripts import Line, storable

INBOX = "chatwoot-inbox"

_TOLERANCE_SECONDS = 300
_STATUS_EVENTS = ("conversation_opened", "conversation_resolved", "conversation_status_changed")
# Chatwoot renders outgoing text as a Liquid template, and a mention link notifies staff.
_INTERPRETED = re.compile(r"\{(?=[{%])|mention(?=://)", re.IGNORECASE)
_ATTACHMENT = "[attachment]"


@dataclass(frozen=True)
class Event:
    """What matters in one of Chatwoot's events."""

    sender: str
    key: str
    status: str
    message_id: int
    """The event's message, or the conversation's latest."""
    speaker: str | None = None
    """CUSTOMER or AGENT, if one of them said `text`."""
    text: str = ""
    author: str | None = None


def is_authentic(settings: ChatwootSettings, body: bytes, headers: Mapping[str, str], url_token: str) -> bool:
    if settings.secret is None:
        return hmac.compare_digest(url_token.encode(errors="replace"), settings.url_token.encode())
    timestamp = headers.get("x-chatwoot-timestamp", "")
    if not re.fullmatch(r"[0-9]{1,12}", timestamp) or abs(time.time() - int(timestamp)) > _TOLERANCE_SECONDS:
        return False
    expected = hmac.new(settings.secret.encode(), f"{timestamp}.".encode() + body, "sha256").hexdigest()
    given = headers.get("x-chatwoot-signature", "").encode(errors="replace")
    return hmac.compare_digest(given, f"sha256={expected}".encode())


def parse_event(settings: ChatwootSettings, body: Mapping[str, Any], delivery: str | None) -> Event | None:
    """None for an event that the bot has no use for. A malformed one raises LookupError or the like."""
    kind = body.get("event")
    if (body.get("account") or {}).get("id", settings.account_id) != settings.account_id:
        return None
    if kind in _STATUS_EVENTS:
        latest = max((int(message["id"]) for message in body.get("messages") or ()), default=0)
        key = f"chatwoot:{storable(delivery or uuid.uuid4().hex, 100)}"
        return Event(_sender(settings, body), key, str(body["status"]), latest)
    if kind not in ("message_created", "message_updated") or body.get("private"):
        return None
    conversation, number = body["conversation"], int(body["id"])
    about = (
        _sender(settings, conversation),
        f"chatwoot:{kind}:{number}",
        str(conversation["status"]),
        number,
    )
    if kind == "message_updated":
        chosen = (body.get("content_attributes") or {}).get("submitted_values") or []
        is_click = chosen and body.get("content_type") == "input_select"
        return Event(*about, schema.CUSTOMER, storable(str(chosen[0]["value"]))) if is_click else None
    text, author = storable(str(body.get("content") or _ATTACHMENT)), body.get("sender") or {}
    if body["message_type"] == "incoming":
        return Event(*about, schema.CUSTOMER, text)
    if body["message_type"] == "outgoing" and author.get("type") == "user":
        return Event(*about, schema.AGENT, text, storable(str(author.get("name") or "Agent"), 64))
    return None


def reconcile(edit: Edit, event: Event) -> None:
    """Bring the chat's ownership in line with an event. Older Chatwoots announce no hand-back."""
    if event.status == "resolved":
        if edit.case:
            edit.move(schema.CLOSED, ending=schema.RESOLVED)
    elif event.status != "pending" or event.speaker == schema.AGENT:
        is_new = edit.state != schema.EXTERNAL
        if is_new:
            cause = Cause("taken_over", "An agent took the chat in Chatwoot.")
            edit.open(cause, schema.EXTERNAL, alert=f"case.{schema.EXTERNAL}")
        if event.status != "pending":
            confirm(edit, event.message_id)
        elif is_new or _is_after_hand_over(edit, event):
            # A reply can leave the chat pending, where the customer's answer would look like a hand-back.
            edit.set_case(marker=None, since=time.time())
            _open(edit, "An agent replied, so the assistant has stepped back.")
    elif edit.state == schema.EXTERNAL and _is_after_hand_over(edit, event):
        edit.log("The chat was handed back in Chatwoot.")
        edit.move(schema.CLOSED, ending=schema.HANDED_BACK)
    if event.speaker == schema.AGENT and not edit.has(event.key):
        edit.add(Line(schema.AGENT, event.text, event.key, author=event.author, unmirrored=True))


def _is_after_hand_over(edit: Edit, event: Event) -> bool:
    """A message sent just before the hand-over also says "pending", and may arrive after it."""
    marker = edit.case["marker"]
    return marker is not None and (event.speaker is None or event.message_id > marker)


def confirm(edit: Edit, message_id: int) -> None:
    """Chatwoot's people had the chat as of this message."""
    if edit.state == schema.EXTERNAL:
        edit.set_case(marker=max(edit.case["marker"] or 0, message_id))


def hand_over(edit: Edit) -> None:
    bot, case = edit.settings.chatwoot_bot, edit.case
    note = f"**Escalated by the assistant:** {_quoted(case['explanation'])}"
    if edit.chat["preview"]:
        note += f"\n\nLast message: {_quoted(edit.chat['preview'])}"
    if bot and bot.team_id:  # first, because opening starts auto-assignment
        _call(edit, "assignments", {"team_id": bot.team_id}, optional=True)
    if case["urgent"]:
        _call(edit, "toggle_priority", {"priority": "urgent"}, optional=True)
    _open(edit, note)


def _open(edit: Edit, note: str) -> None:
    """The note comes last, so its id is above that of every message sent while the chat was pending."""
    _call(edit, "toggle_status", {"status": "open"})
    _call(edit, "messages", {"content": note, "message_type": "outgoing", "private": True}, confirms=True)


def request_for(
    settings: ChatwootSettings, sender: str, payload: Mapping[str, Any]
) -> tuple[str, dict[str, Any]]:
    """The URL and JSON body for a row of the outbox: one of the calls above, or a message to the customer."""
    conversation = sender.rpartition("-")[2]
    base = f"{settings.url.rstrip('/')}/api/v1/accounts/{settings.account_id}/conversations/{conversation}"
    if "path" in payload:
        return f"{base}/{payload['path']}", payload["body"]
    # A bot's text can repeat what the customer wrote.
    text = "\n".join(filter(None, (payload["text"], payload.get("image"))))
    body: dict[str, Any] = {"content": _inert(text), "message_type": "outgoing", "private": False}
    if payload.get("buttons"):
        items = [{"title": button["title"], "value": button["payload"]} for button in payload["buttons"]]
        body |= {"content_type": "input_select", "content_attributes": {"items": items}}
    return f"{base}/messages", body


def _sender(settings: ChatwootSettings, conversation: Mapping[str, Any]) -> str:
    return f"{channels.PREFIXES[channels.CHATWOOT]}{settings.account_id}-{int(conversation['id'])}"


def _call(edit: Edit, path: str, body: dict[str, Any], **options: Any) -> None:
    edit.post(
        [Parcel(uuid.uuid4().hex, channels.CHATWOOT, edit.sender, {"path": path, "body": body, **options})]
    )


def _inert(text: str) -> str:
    return _INTERPRETED.sub("\\g<0>\u200b", text)


def _quoted(text: str) -> str:
    """As a code span, where Markdown is text too."""
    return "`{}`".format(_inert(" ".join(text.replace("`", "'").split())))
