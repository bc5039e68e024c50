"""Writes what was said. Every write can be repeated without effect."""

from __future__ import annotations

import re
import time
import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import sqlalchemy as sa

from rasa_ssa.desk.delivery import channels, outbox
from rasa_ssa.desk.delivery.channels import Route
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.chats import journal
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.schema import messages
from rasa_ssa.dialogues.masking import mask_secrets, secrets_in
from rasa_ssa.dialogues.turns import payload_intent

LONGEST_TEXT = 10_000
MEDIA = ("image", "attachment", "elements", "custom")
"""The parts of a bot's message that need no text."""

_PREVIEW = 200
# PostgreSQL refuses NUL, and neither database takes half of a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")

# As text, because SQLAlchemy would compile an upsert again for every turn.
_TOUCH_CHAT = sa.text(
    "INSERT INTO desk_chats (sender, route, revision, updated_at, language, preview, risk, unmirrored)"
    " VALUES (:sender, :route, 1, :updated_at, :language, :preview, :risk, :unmirrored)"
    " ON CONFLICT (sender) DO UPDATE SET revision = desk_chats.revision + 1,"
    " updated_at = excluded.updated_at, unmirrored = desk_chats.unmirrored + excluded.unmirrored, "
    + ", ".join(
        f"{name} = coalesce(excluded.{name}, desk_chats.{name})"
        for name in ("route", "language", "preview", "risk")
    )
).bindparams(sa.bindparam("route", type_=schema.chats.c.route.type))
# A line is never earlier than the one before it, whatever the clock says. A repeated line changes nothing,
# except that a customer's message gains its scores when the tracker gets it.
_ADD_LINE = sa.text(
    "INSERT INTO desk_messages (sender, key, role, text, at, author, data, channel, delivery, unmirrored)"
    " VALUES (:sender, :key, :role, :text,"
    " coalesce((SELECT max(at) FROM desk_messages WHERE sender = :sender AND at > :at), :at),"
    " :author, :data, :channel, :delivery, :unmirrored)"
    " ON CONFLICT (sender, key) DO UPDATE SET data = excluded.data"
    f" WHERE desk_messages.unmirrored AND desk_messages.role = '{schema.CUSTOMER}'"
).bindparams(sa.bindparam("data", type_=messages.c.data.type))


def storable(text: str, limit: int = LONGEST_TEXT) -> str:
    return _UNSTORABLE.sub("\ufffd", text if len(text) <= limit else f"{text[: limit - 1]}…")


@dataclass(frozen=True)
class Line:
    """One message of a transcript."""

    role: str
    text: str
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    at: float = field(default_factory=lambda: time.time())
    author: str | None = None
    data: dict[str, Any] | None = None
    """A customer's `score`, `clue`, `intent` and `to_agent`; a bot's `response`, `buttons` and `MEDIA`."""
    via: Route | None = None
    """Set when it has not reached the customer yet, and the desk must send it."""
    unmirrored: bool = False
    """Whether the tracker has yet to get it."""


@dataclass(frozen=True)
class Entry:
    """New lines of one chat."""

    sender: str
    lines: Sequence[Line] = ()
    route: Route | None = None
    language: str | None = None
    """The language to assume if the lines show none."""
    record: journal.Record | None = None
    """The tracker events that the lines came from."""


def record(database: Database, connection: Any, entries: Sequence[Entry]) -> None:
    """Store entries, and lock their chats until the transaction ends.

    The lock comes first, so a chat's message ids rise in the order of their commits: readers rely on that.
    """
    entries = _without_answered_secrets(connection, entries)
    summaries: dict[str, dict[str, Any]] = {}
    for entry in entries:
        if entry.lines or not entry.record:  # events in which nothing is said make no chat
            _summarise(entry, summaries.setdefault(entry.sender, _blank_summary(entry.sender)))
    if summaries:  # in one order, or replicas could deadlock
        connection.execute(_TOUCH_CHAT, [summaries[sender] for sender in sorted(summaries)])
    append(database, connection, [(entry.sender, line) for entry in entries for line in entry.lines])
    journal.write(connection, [(entry.sender, entry.record) for entry in entries if entry.record])


def append(database: Database, connection: Any, lines: Sequence[tuple[str, Line]]) -> None:
    """Add lines, each with its sender, to chats that the transaction has locked."""
    lines = [(sender, replace(line, text=storable(_without_secrets(line)))) for sender, line in lines]
    if lines:
        connection.execute(_ADD_LINE, [_row(*pair) for pair in lines])
    outbox.post(database, connection, [parcel for pair in lines for parcel in _parcels(*pair)])


def unconfirmed(sender: str, channel: str, up_to: int) -> Any:
    """The condition for messages, up to an id, that a customer is not yet known to have collected."""
    theirs = (messages.c.sender == sender, messages.c.channel == channel, messages.c.id <= up_to)
    return sa.and_(*theirs, messages.c.delivery == schema.UNCONFIRMED)


def last_question(connection: Any, sender: str) -> str:
    """What the bot or an agent said last. After "Your password?", a lone word is one."""
    theirs = (messages.c.sender == sender, messages.c.role.in_((schema.BOT, schema.AGENT)))
    query = sa.select(messages.c.text).where(*theirs).order_by(messages.c.id.desc()).limit(1)
    return connection.scalar(query) or ""


def _without_answered_secrets(connection: Any, entries: Sequence[Entry]) -> list[Entry]:
    """A message that the desk takes before the tracker does has not been masked as an answer yet."""
    asked: dict[str, str] = {}  # after an outage, a question and its answer are stored together

    def masked(sender: str, line: Line) -> Line:
        if line.role in (schema.BOT, schema.AGENT):
            asked[sender] = line.text
        if not (line.role == schema.CUSTOMER and line.unmirrored):
            return line
        question = asked.get(sender) or last_question(connection, sender)
        return replace(line, text=mask_secrets(line.text[: 2 * LONGEST_TEXT], question))

    return [replace(entry, lines=[masked(entry.sender, line) for line in entry.lines]) for entry in entries]


def _without_secrets(line: Line) -> str:
    """A password that the bot or an agent gives out stays, because the stored line is what is delivered."""
    text = line.text[: 2 * LONGEST_TEXT]
    if line.role not in (schema.BOT, schema.AGENT, schema.NOTICE):
        return mask_secrets(text)
    for card in reversed([found for found in secrets_in(text) if found.kind == "card"]):
        text = text[: card.start] + card.replacement + text[card.end :]
    return text


def _blank_summary(sender: str) -> dict[str, Any]:
    unknown = dict.fromkeys(("route", "language", "preview", "risk"))
    return {"sender": sender, "updated_at": time.time(), "unmirrored": 0, **unknown}


def _summarise(entry: Entry, summary: dict[str, Any]) -> None:
    if entry.route:
        summary["route"] = asdict(entry.route)
    summary["language"] = entry.language or summary["language"]
    summary["unmirrored"] += sum(line.unmirrored for line in entry.lines)
    for line in entry.lines:
        if line.role != schema.CUSTOMER:
            continue
        if not payload_intent(line.text):
            summary["preview"] = storable(_without_secrets(line), _PREVIEW)
        if score := (line.data or {}).get("score"):
            summary["risk"] = max(score["satisfaction"]["unsatisfied"], score["sentiment"]["negative"])


def _row(sender: str, line: Line) -> dict[str, Any]:
    delivery = line.via and (schema.UNCONFIRMED if line.via.reachable else schema.FAILED)
    return {
        "sender": sender,
        "key": line.key,
        "role": line.role,
        "text": line.text,
        "at": line.at,
        "author": line.author,
        "data": line.data,
        "channel": line.via and line.via.channel,
        "delivery": delivery,
        "unmirrored": line.unmirrored,
    }


def _parcels(sender: str, line: Line) -> list[outbox.Parcel]:
    """One for each message that the channel will send, so that a retry repeats none that has arrived."""
    route = line.via
    if route is None or not route.reachable or route.is_collected:
        return []
    destination = channels.CHATWOOT if route.channel == channels.CHATWOOT else outbox.REPLIES
    payloads = [
        {"route": asdict(route), "text": part} for part in channels.parts_of(line.text, route.channel)
    ]
    payloads[-1] |= outgoing_parts(line.data)
    if route.channel == channels.CHATWOOT and not (line.text or "image" in payloads[-1]):
        return []  # Chatwoot has no form for it
    return [
        outbox.Parcel(f"reply:{sender}:{line.key}:{number}", destination, sender, payload, line.key)
        for number, payload in enumerate(payloads)
    ]


def outgoing_parts(data: dict[str, Any] | None) -> dict[str, Any]:
    """The part of a line's data that its customer may see."""
    return {name: data[name] for name in ("buttons", *MEDIA) if data and name in data}
