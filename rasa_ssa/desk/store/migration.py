"""Creates the desk's tables, or brings those of an earlier version up to date."""

from __future__ import annotations

import secrets
from typing import Any

import sqlalchemy as sa
from sqlalchemy.schema import CreateColumn

from rasa_ssa.desk.store import bookkeeping, schema
from rasa_ssa.desk.store.schema import cases, chats, escalations, messages

_ = bookkeeping  # imported for its tables, which join `schema.metadata`

_VERSION_1_TABLES = ("meta", "chats", "messages", "cases", "outbox", "agents", "tokens", "attempts")


def tables_of(version: str) -> set[str]:
    """The tables that a whole database of this version has."""
    return {f"desk_{name}" for name in _VERSION_1_TABLES} if version == "1" else set(schema.metadata.tables)


def create(connection: Any) -> dict[str, str]:
    """Returns the rows of `meta`."""
    schema.metadata.create_all(connection)
    values = {"version": str(schema.VERSION), "secret": secrets.token_hex(32)}
    connection.execute(schema.meta.insert(), [{"name": name, "value": values[name]} for name in values])
    return values


def upgrade(connection: Any) -> None:
    """Add the tables, columns and indexes that version 1 lacks, within the caller's transaction.

    Nothing is dropped or rewritten. A new column must allow null or have a `server_default`.
    """
    inspector = sa.inspect(connection)
    present = set(inspector.get_table_names())
    for table in schema.metadata.sorted_tables:
        if table.name not in present:
            table.create(connection)
            continue
        columns = {column["name"] for column in inspector.get_columns(table.name)}
        for column in table.columns:
            if column.name not in columns:
                definition = CreateColumn(column).compile(dialect=connection.dialect)
                connection.exec_driver_sql(f"ALTER TABLE {table.name} ADD COLUMN {definition}")
        for index in table.indexes:
            index.create(connection, checkfirst=True)
    _fill_version_2(connection)
    version = schema.meta.update().where(schema.meta.c.name == "version")
    connection.execute(version.values(value=str(schema.VERSION)))


def _fill_version_2(connection: Any) -> None:
    """Work out, from the rows of version 1, what version 2 stores in its new tables and columns."""
    shared = ("sender", "reason", "explanation", "trigger")
    causes = sa.select(
        *(cases.c[name] for name in shared), cases.c.id, cases.c.opened_at, sa.column("false_alarm")
    )
    causes = causes.where(cases.c.trigger.is_not(None)).order_by(cases.c.id)
    connection.execute(escalations.insert().from_select([*shared, "case_id", "at", "false_alarm"], causes))
    during = sa.and_(
        messages.c.sender == cases.c.sender,
        messages.c.role == schema.AGENT,
        messages.c.at >= cases.c.opened_at,
        sa.or_(cases.c.state != schema.CLOSED, messages.c.at <= cases.c.since),
    )
    later = cases.alias()
    is_latest = ~sa.exists().where(later.c.sender == cases.c.sender, later.c.id > cases.c.id).correlate(cases)
    rating = sa.select(chats.c.rating).where(chats.c.sender == cases.c.sender, is_latest)
    connection.execute(
        cases.update().values(
            first_reply_at=sa.select(sa.func.min(messages.c.at)).where(during).scalar_subquery(),
            replied_at=sa.select(sa.func.max(messages.c.at)).where(during).scalar_subquery(),
            rating=rating.scalar_subquery(),
        )
    )
    gave_up = (cases.c.outcome == schema.LEFT, cases.c.agent.is_(None))
    connection.execute(cases.update().where(*gave_up).values(wait_ending=schema.LEFT))
