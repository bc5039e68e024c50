"""Chatwoot's agent-bot protocol: its events, who owns a chat by them, and the calls that answer."""

from __future__ import annotations

import hmac
import re
import time
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa
from dateutil.parser import isoparse

from rasa_ssa.desk.cases.edits import Cause, Edit
from rasa_ssa.desk.delivery import alerts, channels
from rasa_ssa.desk.delivery.outbox import Parcel
from rasa_ssa.desk.settings import ChatwootSettings
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.bookkeeping import chatwoot_chats
from rasa_ssa.desk.store.chats.transcripts import Line, storable
from rasa_ssa.desk.store.schema import messages

INBOX = "chatwoot-inbox"

_TOLERANCE_SECONDS = 300
_STATUS_EVENTS = ("conversation_opened", "conversation_resolved", "conversation_status_changed")
# Chatwoot renders outgoing text as a Liquid template, and a mention link notifies staff.
_INTERPRETED = re.compile(r"\{(?=[{%])|mention(?=://)", re.IGNORECASE)
_ATTACHMENT = "[attachment]"
_LONGEST_TITLE = 20  # of a button on WhatsApp and Messenger
_WIDGET = "Channel::WebWidget"
_LINES_SEARCHED = 50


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
    has_words: bool = True
    """False for a picture or a voice note alone."""
    updated_at: float | None = None
    """When the conversation, with this `status`, last changed. Older Chatwoots do not say."""
    inbox_type: str | None = None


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
        return _event(settings, body, key, latest)
    if kind not in ("message_created", "message_updated") or body.get("private"):
        return None
    number, attributes = int(body["id"]), body.get("content_attributes") or {}
    event = _event(settings, body["conversation"], f"chatwoot:{kind}:{number}", number)
    if kind == "message_updated":
        chosen = attributes.get("submitted_values") or []
        if not (chosen and body.get("content_type") == "input_select"):
            return None
        return replace(event, speaker=schema.CUSTOMER, text=storable(str(chosen[0]["value"])))
    transcribed = (attachment.get("transcribed_text") for attachment in body.get("attachments") or ())
    words = str(body.get("content") or "").strip() or " ".join(filter(None, transcribed))
    event, author = (
        replace(event, text=storable(words or _ATTACHMENT), has_words=bool(words)),
        body.get("sender") or {},
    )
    if body["message_type"] == "incoming":
        return replace(event, speaker=schema.CUSTOMER)
    # An echo is what a person sent from WhatsApp's or Messenger's own app. It has no sender.
    if body["message_type"] == "outgoing" and (
        author.get("type") == "user" or attributes.get("external_echo")
    ):
        return replace(event, speaker=schema.AGENT, author=storable(str(author.get("name") or "Agent"), 64))
    return None


def _event(settings: ChatwootSettings, conversation: Mapping[str, Any], key: str, message_id: int) -> Event:
    sender = f"{channels.PREFIXES[channels.CHATWOOT]}{settings.account_id}-{int(conversation['id'])}"
    updated_at, inbox_type = conversation.get("updated_at"), conversation.get("channel")
    if isinstance(updated_at, str):
        updated_at = isoparse(updated_at).timestamp()
    event = Event(sender, key, str(conversation["status"]), message_id)
    return replace(
        event, updated_at=updated_at and float(updated_at), inbox_type=inbox_type and str(inbox_type)
    )


def reconcile(edit: Edit, event: Event) -> str:
    """Bring the chat in line with an event. Returns the conversation's status, as far as it is known.

    Chatwoot sends each event from a job of its own, so an older one can come later, with an old status.
    """
    known = edit.connection.execute(
        sa.select(chatwoot_chats).where(chatwoot_chats.c.sender == edit.sender)
    ).first()
    is_late = bool(known and event.updated_at and event.updated_at < known.updated_at)
    if not is_late:
        values = {"status": event.status, "updated_at": event.updated_at or 0, "inbox_type": event.inbox_type}
        row = edit.database.insert(chatwoot_chats).values(sender=edit.sender, **values)
        edit.connection.execute(row.on_conflict_do_update(index_elements=["sender"], set_=values))
    # A late reply still takes the chat from the bot, unless the status has moved on since.
    if not is_late or (event.speaker == schema.AGENT and event.status == known.status):
        _follow_owner(edit, event)
    if event.speaker == schema.AGENT and not edit.has(event.key):
        edit.add(Line(schema.AGENT, event.text, event.key, author=event.author, unmirrored=True))
    return str(known.status) if is_late else event.status


def clicked(edit: Edit, text: str) -> str:
    """The payload of the button with this title, among the last offered, or else the text itself.

    On WhatsApp and Messenger a click comes back as an ordinary message with the button's title.
    """
    said = sa.select(messages.c.data).where(messages.c.sender == edit.sender, messages.c.role == schema.BOT)
    latest = edit.connection.scalars(
        said.order_by(messages.c.at.desc(), messages.c.id.desc()).limit(_LINES_SEARCHED)
    )
    buttons: list[dict[str, str]] = next(
        (data["buttons"] for data in latest.all() if data and data.get("buttons")), []
    )
    for button, short in zip(buttons, _short_titles(buttons), strict=True):
        if text.casefold() in (short.casefold(), button["title"].strip().casefold()):
            return str(button["payload"])
    return text


def takes_long_titles(connection: Any, sender: str) -> bool:
    inbox_type = sa.select(chatwoot_chats.c.inbox_type).where(chatwoot_chats.c.sender == sender)
    return bool(connection.scalar(inbox_type) == _WIDGET)


def _short_titles(buttons: Sequence[Mapping[str, str]]) -> list[str]:
    """Numbered if cutting them would make two alike."""
    titles = [button["title"].strip() for button in buttons]
    if len({storable(title, _LONGEST_TITLE) for title in titles}) < len(titles):
        titles = [f"{number}. {title}" for number, title in enumerate(titles, 1)]
    return [storable(title, _LONGEST_TITLE) for title in titles]


def _follow_owner(edit: Edit, event: Event) -> None:
    """Older Chatwoots announce no hand-back, so every event's status counts."""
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
    explanation, last_message = alerts.quotes(edit.connection, case, masked=edit.settings.mask_alerts)
    note = f"**Escalated by the assistant:** {_quoted(explanation)}"
    if last_message:
        note += f"\n\nLast message: {_quoted(last_message)}"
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
    settings: ChatwootSettings, sender: str, payload: Mapping[str, Any], *, long_titles: bool
) -> tuple[str, dict[str, Any]]:
    """The URL and JSON body for a row of the outbox: one of the calls above, or a message to the customer."""
    conversation = sender.rpartition("-")[2]
    base = f"{settings.url.rstrip('/')}/api/v1/accounts/{settings.account_id}/conversations/{conversation}"
    if "path" in payload:
        return f"{base}/{payload['path']}", payload["body"]
    # A bot's text can repeat what the customer wrote.
    text = "\n".join(filter(None, (payload["text"], payload.get("image"))))
    body: dict[str, Any] = {"content": _inert(text), "message_type": "outgoing", "private": False}
    if buttons := payload.get("buttons"):
        titles = [button["title"] for button in buttons] if long_titles else _short_titles(buttons)
        items = [
            {"title": title, "value": one["payload"]} for title, one in zip(titles, buttons, strict=True)
        ]
        body |= {"content_type": "input_select", "content_attributes": {"items": items}}
    return f"{base}/messages", body


def _call(edit: Edit, path: str, body: dict[str, Any], **options: Any) -> None:
    edit.post(
        [Parcel(uuid.uuid4().hex, channels.CHATWOOT, edit.sender, {"path": path, "body": body, **options})]
    )


def _inert(text: str) -> str:
    return _INTERPRETED.sub("\\g<0>\u200b", text)


def _quoted(text: str) -> str:
    """As a code span, where Markdown is text too."""
    return "`{}`".format(_inert(" ".join(text.replace("`", "'").split())))
