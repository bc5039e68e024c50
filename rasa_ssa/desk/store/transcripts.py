"""Writes what was said. Every write can be repeated without effect."""

from __future__ import annotations

import re
import time
import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import sqlalchemy as sa

from rasa_ssa.desk.cases.notices import language_of
from rasa_ssa.desk.delivery import channels, outbox
from rasa_ssa.desk.delivery.channels import Route
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.schema import chats, messages
from rasa_ssa.dialogues.turns import payload_intent

LONGEST_TEXT = 10_000
_PREVIEW = 200
# PostgreSQL refuses NUL, and neither database takes half of a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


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
    """A customer's `score`, `clue` and `intent`; a bot's `response`, `buttons` and `image`."""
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


def record(database: Database, connection: Any, entries: Sequence[Entry]) -> None:
    """Store entries, and lock their chats until the transaction ends.

    The lock comes first, so a chat's message ids rise in the order of their commits: readers rely on that.
    """
    summaries: dict[str, dict[str, Any]] = {}
    for entry in entries:
        _summarise(entry, summaries.setdefault(entry.sender, _blank_summary(entry.sender)))
    upsert = database.insert(chats)
    kept = ("route", "language", "preview", "risk")
    changes = {name: sa.func.coalesce(upsert.excluded[name], chats.c[name]) for name in kept}
    changes |= {"revision": chats.c.revision + 1, "updated_at": upsert.excluded.updated_at}
    connection.execute(
        upsert.on_conflict_do_update(index_elements=["sender"], set_=changes),
        [summaries[sender] for sender in sorted(summaries)],  # in one order, or replicas could deadlock
    )
    append(database, connection, [(entry.sender, line) for entry in entries for line in entry.lines])


def append(database: Database, connection: Any, lines: Sequence[tuple[str, Line]]) -> None:
    """Add lines, each with its sender, to chats that the transaction has locked."""
    if lines:
        connection.execute(
            database.insert(messages).on_conflict_do_nothing(), [_row(*pair) for pair in lines]
        )
    outbox.post(database, connection, [parcel for pair in lines if (parcel := _parcel(*pair))])


def unconfirmed(sender: str, channel: str, up_to: int) -> Any:
    """The condition for messages, up to an id, that a customer is not yet known to have collected."""
    theirs = (messages.c.sender == sender, messages.c.channel == channel, messages.c.id <= up_to)
    return sa.and_(*theirs, messages.c.delivery == schema.UNCONFIRMED)


def _blank_summary(sender: str) -> dict[str, Any]:
    unknown = dict.fromkeys(("route", "language", "preview", "risk"))
    return {"sender": sender, "revision": 1, "updated_at": time.time(), **unknown}


def _summarise(entry: Entry, summary: dict[str, Any]) -> None:
    if entry.route:
        summary["route"] = asdict(entry.route)
    for line in entry.lines:
        if line.role != schema.CUSTOMER:
            continue
        summary["language"] = language_of(line.text) or summary["language"] or entry.language
        if not payload_intent(line.text):
            summary["preview"] = storable(line.text, _PREVIEW)
        if score := (line.data or {}).get("score"):
            summary["risk"] = max(score["satisfaction"]["unsatisfied"], score["sentiment"]["negative"])


def _row(sender: str, line: Line) -> dict[str, Any]:
    delivery = line.via and (schema.UNCONFIRMED if line.via.reachable else schema.FAILED)
    return {
        "sender": sender,
        "key": line.key,
        "role": line.role,
        "text": storable(line.text),
        "at": line.at,
        "author": line.author,
        "data": line.data,
        "channel": line.via and line.via.channel,
        "delivery": delivery,
        "unmirrored": line.unmirrored,
    }


def _parcel(sender: str, line: Line) -> outbox.Parcel | None:
    route = line.via
    if route is None or not route.reachable or route.is_collected:
        return None
    destination = channels.CHATWOOT if route.channel == channels.CHATWOOT else outbox.REPLIES
    payload = {"route": asdict(route), "text": storable(line.text), **outgoing_parts(line.data)}
    return outbox.Parcel(f"reply:{sender}:{line.key}", destination, sender, payload, line.key)


def outgoing_parts(data: dict[str, Any] | None) -> dict[str, Any]:
    """The part of a line's data that its customer may see."""
    return {name: data[name] for name in ("buttons", "image") if data and name in data}
