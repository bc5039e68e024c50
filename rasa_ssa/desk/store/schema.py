"""The desk's tables. Their names share a prefix, so Rasa's trackers can live in the same database."""

from __future__ import annotations

from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql

VERSION = 2

# A case's state. The bot is silent in the OWNED ones.
WAITING = "waiting"
CLAIMED = "claimed"
EXTERNAL = "external"  # handed to Chatwoot
FOLLOW_UP = "follow_up"
CLOSED = "closed"
OWNED = (WAITING, CLAIMED, EXTERNAL)

# How a person's ownership of a chat ended.
HANDED_BACK = "handed_back"
RESOLVED = "resolved"
LEFT = "left"
UNANSWERED = "unanswered"

# A message's role. Customers see the first four.
CUSTOMER = "customer"
BOT = "bot"
AGENT = "agent"
NOTICE = "notice"
NOTE = "note"
EVENT = "event"
PUBLIC_ROLES = (CUSTOMER, BOT, AGENT, NOTICE)

# How far a reply, or a row of the outbox, has got.
PENDING = "pending"
UNCONFIRMED = "unconfirmed"
DELIVERED = "delivered"
FAILED = "failed"

metadata = sa.MetaData()
_JSON = sa.JSON(none_as_null=True)
_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _table(name: str, *parts: sa.SchemaItem) -> sa.Table:
    # Without AUTOINCREMENT, SQLite would hand an erased case's number to the next one.
    numbered = any(part.name == "id" for part in parts)
    return sa.Table(f"desk_{name}", metadata, *parts, sqlite_autoincrement=numbered)


meta = _table(
    "meta",
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)

chats = _table(
    "chats",
    sa.Column("sender", sa.Text, primary_key=True),
    sa.Column("route", _JSON),  # of the latest message; an open case has its own
    sa.Column("revision", sa.Integer, nullable=False),  # rises with every change
    sa.Column("updated_at", sa.Float, nullable=False, index=True),
    sa.Column("language", sa.Text),
    sa.Column("preview", sa.Text),
    sa.Column("risk", sa.Float),
    sa.Column("case_id", _ID),  # the open case
    sa.Column("unmirrored", sa.Integer, nullable=False, server_default="0", index=True),
    sa.Column("ending", sa.Text),  # how a person's ownership last ended
    sa.Column("rating", sa.Integer),
    sa.Column("rating_due", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("ended_after", _ID),  # the last message when the chat was last ended or resolved
    sa.Column("answer_due", sa.Float),  # until when the next message counts as an answer to a follow-up
    sa.Column("origin", sa.Text),  # a keyed hash of the address from which a page's chat began
    sa.Column("alias", sa.Text),  # what webhooks were given in place of a sender id that is personal data
    sa.Column("indexed", sa.Integer, nullable=False, server_default="0"),  # the revision that search has
)
UNINDEXED = chats.c.revision > chats.c.indexed
sa.Index("ix_desk_chats_unindexed", chats.c.updated_at, sqlite_where=UNINDEXED, postgresql_where=UNINDEXED)

messages = _table(
    "messages",
    sa.Column("id", _ID, primary_key=True),
    sa.Column("sender", sa.Text, nullable=False),
    sa.Column("key", sa.Text, nullable=False),  # makes a repeated write harmless
    sa.Column("role", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("at", sa.Float, nullable=False),
    sa.Column("author", sa.Text),
    sa.Column("data", _JSON),
    sa.Column("label", sa.Text),  # an agent's correction of the sentiment
    sa.Column("channel", sa.Text),  # set, with `delivery`, on what the desk itself sends
    sa.Column("delivery", sa.Text),
    sa.Column("unmirrored", sa.Boolean, nullable=False),
    sa.UniqueConstraint("sender", "key"),
    sa.Index("ix_desk_messages_order", "sender", "at"),
)

cases = _table(
    "cases",
    sa.Column("id", _ID, primary_key=True),
    sa.Column("sender", sa.Text, nullable=False, index=True),
    sa.Column("route", _JSON, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("position", sa.Float, nullable=False),  # the order within its state's list
    sa.Column("reason", sa.Text, nullable=False),  # of the latest cause; `escalations` keeps them all
    sa.Column("explanation", sa.Text, nullable=False),
    sa.Column("trigger", sa.Text),  # the key of the message that escalated
    sa.Column("urgent", sa.Boolean, nullable=False),
    sa.Column("opened_at", sa.Float, nullable=False, index=True),
    sa.Column("since", sa.Float, nullable=False),  # when it entered its state
    sa.Column("agent", sa.Text),
    sa.Column("outcome", sa.Text),
    sa.Column("marker", sa.BigInteger),  # Chatwoot's latest message known to belong to its people
    sa.Column("first_reply_at", sa.Float),
    sa.Column("replied_at", sa.Float),
    sa.Column("read_up_to", _ID, nullable=False, server_default="0"),  # the last message its agent has seen
    # It was claimed as a follow-up, and the customer has not written since.
    sa.Column("away", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("customer_left", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("wait_ending", sa.Text),  # LEFT or UNANSWERED, if a wait in the queue ended without an agent
    sa.Column("rating", sa.Integer),
    sa.Column("origin", sa.Text),  # the chat's
    # It came from an address that had too many cases, so it goes last and alerts nobody.
    sa.Column("crowded", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Index("ix_desk_cases_queue", "state", "position"),
    sa.Index("ix_desk_cases_origin", "origin", "opened_at"),
)

escalations = _table(
    "escalations",
    sa.Column("id", _ID, primary_key=True),
    sa.Column("sender", sa.Text, nullable=False, index=True),
    sa.Column("case_id", _ID, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("explanation", sa.Text, nullable=False),
    sa.Column("trigger", sa.Text, nullable=False),  # the key of the message that escalated
    sa.Column("at", sa.Float, nullable=False, index=True),
    sa.Column("false_alarm", sa.Boolean, nullable=False, server_default=sa.false()),
)

search = _table(
    "search",
    sa.Column("id", _ID, primary_key=True),  # renewed when the chat grows, so the latest chats are highest
    sa.Column("sender", sa.Text, nullable=False, unique=True),
    sa.Column("first_at", sa.Float, nullable=False, index=True),
    sa.Column("last_at", sa.Float, nullable=False),
    sa.Column("up_to", _ID, nullable=False),  # the last message that `words` covers
    sa.Column("words", sa.Text().with_variant(postgresql.TSVECTOR(), "postgresql"), nullable=False),
)
_FULL_TEXT_INDEX = {
    "postgresql": ["CREATE INDEX ix_desk_search_words ON desk_search USING gin (words)"],
    "sqlite": [
        """CREATE VIRTUAL TABLE desk_search_words USING fts5(words, content=desk_search, content_rowid=id,
            detail=none, columnsize=0, tokenize="ascii tokenchars '_'")""",
        """CREATE TRIGGER desk_search_added AFTER INSERT ON desk_search BEGIN
            INSERT INTO desk_search_words (rowid, words) VALUES (new.id, new.words); END""",
        """CREATE TRIGGER desk_search_removed AFTER DELETE ON desk_search BEGIN
            INSERT INTO desk_search_words (desk_search_words, rowid, words)
            VALUES ('delete', old.id, old.words); END""",
    ],
}


@sa.event.listens_for(search, "after_create")
def _create_full_text_index(_: sa.Table, connection: Any, **__: Any) -> None:
    for statement in _FULL_TEXT_INDEX[connection.dialect.name]:
        connection.exec_driver_sql(statement)


def compact_search(connection: Any) -> None:
    """SQLite's full-text index keeps the words of deleted chats until it is rewritten."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("INSERT INTO desk_search_words (desk_search_words) VALUES ('optimize')")


saved_replies = _table(
    "saved_replies",
    sa.Column("id", _ID, primary_key=True),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
)

outbox = _table(
    "outbox",
    sa.Column("id", _ID, primary_key=True),
    sa.Column("key", sa.Text, nullable=False, unique=True),
    sa.Column("destination", sa.Text, nullable=False),  # a name: URLs and secrets stay in the settings
    sa.Column("lane", sa.Text, nullable=False),  # rows of one lane go out in order
    sa.Column("sender", sa.Text, nullable=False, index=True),
    sa.Column("message_key", sa.Text),
    sa.Column("payload", _JSON),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("created_at", sa.Float, nullable=False),
    sa.Column("due_at", sa.Float, nullable=False),
    sa.Column("error", sa.Text),
    sa.Index("ix_desk_outbox_lanes", "state", "destination", "lane"),
)

agents = _table(
    "agents",
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("password", sa.Text),  # a salted hash; none means sign-in by link only
    sa.Column("supervisor", sa.Boolean, nullable=False),
    sa.Column("available", sa.Boolean, nullable=False, server_default=sa.true()),
    sa.Column("seen_at", sa.Float, nullable=False, server_default="0"),
    sa.Column("display_name", sa.Text),  # what customers see; without one, the name
)
SHOWN_NAME = sa.func.coalesce(agents.c.display_name, agents.c.name)

tokens = _table(
    "tokens",
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("agent", sa.Text, nullable=False),
    sa.Column("expires_at", sa.Float, nullable=False),
    sa.Column("seen_at", sa.Float, nullable=False, server_default="0"),  # on this session's device
)

attempts = _table(
    "attempts",
    sa.Column("id", _ID, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("address", sa.Text, nullable=False),
    sa.Column("at", sa.Float, nullable=False, index=True),
)
