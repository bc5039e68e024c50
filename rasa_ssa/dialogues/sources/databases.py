"""Chats in a database: Rasa's SQL tracker store or SQL event broker, Rasa X's, or the desk's own."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import sqlalchemy as sa

from rasa_ssa.common.database_urls import database_url, local_path, public_name, server_engine
from rasa_ssa.common.errors import SsaError, database_advice
from rasa_ssa.dialogues.sources.options import ReadOptions
from rasa_ssa.dialogues.sources.trackers import SentEvent, parsed_event, read_sessions
from rasa_ssa.dialogues.turns import DESK_AGENTS, FALSE_ALARM, Dialogue, Turn

_ROWS_AT_A_TIME = 2000
_CONNECT_SECONDS = 10
# Rasa's table and Rasa X's, each with the column that names the chat.
_EVENT_TABLES = {"events": "sender_id", "conversation_event": "conversation_id"}
_DESK_TABLE = "desk_messages"


def stores_in(source: Path | str, options: ReadOptions) -> list[Iterator[Dialogue]]:
    """A reader for each store in a database. The desk is first: only it has ratings and corrections."""
    with _opened(source) as engine:
        inspector = sa.inspect(engine)
        tables = inspector.get_table_names()
        with_events = [
            table
            for table, sender in _EVENT_TABLES.items()
            if table in tables
            and {"id", sender, "data"} <= {one["name"] for one in inspector.get_columns(table)}
        ]
    stores = [_desk(source)] if _DESK_TABLE in tables else []
    stores += [read_sessions(_events(source, table), options) for table in with_events]
    if not stores:
        raise SsaError(
            f"{public_name(source)}: it has neither Rasa's `events` table, Rasa X's nor the desk's. "
            "Name the database of your tracker_store in endpoints.yml, or of the desk in credentials.yml."
        )
    return stores


def _events(source: Path | str, table: str) -> Iterator[SentEvent]:
    """In short reads: one long read of a SQLite file would lock a running bot out of it."""
    events = sa.table(table, sa.column("id"), sa.column(_EVENT_TABLES[table]), sa.column("data"))
    name, query = public_name(source), sa.select(events).order_by(events.c.id).limit(_ROWS_AT_A_TIME)
    with _opened(source) as engine:
        batch = query
        while True:
            with engine.connect() as connection:
                rows = connection.execute(batch).all()
            if not rows:
                return
            for number, sender, data in rows:
                yield parsed_event(data, f"{name}, event {number}", sender)
            batch = query.where(events.c.id > number)


def _desk(source: Path | str) -> Iterator[Dialogue]:
    from rasa_ssa.desk.export import read_desk

    with _opened(source) as engine:
        for dialogue in read_desk(local_path(source) or engine.url.render_as_string(hide_password=False)):
            yield replace(dialogue, turns=tuple(map(_with_agents_labels, dialogue.turns)))


def _with_agents_labels(turn: Turn) -> Turn:
    """Turn a false alarm into a label against its rule. An agent's correction takes precedence."""
    if FALSE_ALARM in turn.tags and turn.grade is None:
        if turn.escalation == "requested":
            turn = replace(turn, request=False)
        elif re.search("negative|satisfaction", turn.escalation or ""):  # not a loop, or a rule of the user's
            turn = replace(turn, sentiment=turn.sentiment or "neutral", anger=False)
    return replace(turn, labelled_by=turn.labelled_by or DESK_AGENTS) if turn.is_labelled else turn


@contextmanager
def _opened(source: Path | str) -> Iterator[sa.engine.Engine]:
    path = local_path(source)
    engine = _sqlite_engine(path) if path else _server_engine(str(source))
    try:
        yield engine
    except sa.exc.SQLAlchemyError as error:
        cause = str(getattr(error, "orig", error)).strip().partition("\n")[0].rstrip(".")
        raise SsaError(
            f"{public_name(source)}: cannot read this database: {cause}. {database_advice(cause)}"
        ) from None
    finally:
        engine.dispose()


def _sqlite_engine(path: Path) -> sa.engine.Engine:
    if not path.is_file():
        raise SsaError(f"{path}: there is no such database file. Check the path.")

    def connect() -> sqlite3.Connection:
        # With mode=ro, SQLite would leave its -wal and -shm files behind. Neither mode creates a database.
        connection = sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True, check_same_thread=False)
        connection.execute("PRAGMA query_only=ON")
        return connection

    return sa.create_engine("sqlite://", creator=connect, poolclass=sa.pool.NullPool, future=True)


def _server_engine(address: str) -> sa.engine.Engine:
    url = database_url(address)
    if url is None:
        raise SsaError(
            f"{public_name(address)}: not a database URL. Write it like postgresql://user:password@host/name "
            "or sqlite:///rasa.db, with %40 for an @ in the password."
        )
    return server_engine(url, _CONNECT_SECONDS)
