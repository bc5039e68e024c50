"""The tables that keep the desk in step with Rasa's trackers and with Chatwoot. No page reads them."""

from __future__ import annotations

import sqlalchemy as sa

from rasa_ssa.desk.store.schema import metadata

# How far a turn in the journal has got.
RUNNING = "running"  # it is waiting for the action server
UNSAVED = "unsaved"  # it has ended, and the tracker store may not have it
SAVED = "saved"

turns = sa.Table(
    "desk_turns",
    metadata,
    sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
    sa.Column("sender", sa.Text, nullable=False),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("events", sa.Text, nullable=False),  # the tracker events that the turn added, as JSON
    sa.Column("until", sa.Float, nullable=False),  # the last event's timestamp, which identifies it
    sa.Column("action", sa.Text),  # what a running turn is waiting for
    sa.Column("at", sa.Float, nullable=False),  # when its replica last wrote or renewed it
    sa.UniqueConstraint("sender", "key"),
    sa.Index("ix_desk_turns_latest", "sender", "id"),
    sa.Index("ix_desk_turns_state", "state", "at"),
)

erasures = sa.Table(
    "desk_erasures",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),  # of the sender id, which may be a phone number
    sa.Column("at", sa.Float, nullable=False, index=True),
    sa.Column("tracker", sa.Text, index=True),  # the sender id, until its tracker has been erased too
    sa.Column("error", sa.Text),  # why a running Rasa could not erase that tracker
)

chatwoot_chats = sa.Table(
    "desk_chatwoot_chats",
    metadata,
    sa.Column("sender", sa.Text, primary_key=True),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("updated_at", sa.Float, nullable=False),  # by Chatwoot's clock
    sa.Column("inbox_type", sa.Text),
)
