"""Opens the desk's database, SQLite or PostgreSQL, and refuses one that it cannot trust."""

from __future__ import annotations

import hmac
import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from rasa_ssa.common.database_urls import database_url, server_engine
from rasa_ssa.common.errors import SsaError, database_advice
from rasa_ssa.desk.store import migration, schema

_WAIT_SECONDS = 5
_CREATION_LOCK = 0x55A_DE5C


def parse_url(address: str | Path) -> sa.engine.URL:
    """The URL for a database's URL or a SQLite file's path. A message never shows the password."""
    url = database_url(address)
    if url is None or url.get_backend_name() not in ("sqlite", "postgresql"):
        raise SsaError(
            "The desk's `database` must be a file's path, or postgresql://user:password@host/name "
            "with %40 for an @ in the password."
        )
    return url


class Database:
    """A pool of connections to a desk database. One of an earlier version is upgraded.

    Raises:
        SsaError: It is unreachable, damaged or newer, or it is missing and `create` is false.
    """

    def __init__(self, address: str | Path, *, create: bool = True) -> None:
        url = parse_url(address)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.name = url.database if self.is_sqlite else url.set(query={}).render_as_string(hide_password=True)
        self.insert = (sqlite if self.is_sqlite else postgresql).insert
        with self.explained():
            if self.is_sqlite:
                self.engine = _sqlite_engine(url, create)
            else:
                self.engine = server_engine(url, _WAIT_SECONDS, pool_pre_ping=True, pool_size=10)
            self._secret = self._prepare(create)

    def read(self) -> Any:
        return self.engine.connect()

    def row(self, query: Any, values: dict[str, Any]) -> tuple[Any, ...]:
        """The one row of a fixed query of plain types.

        SQLite's are read on the event loop in every turn, and SQLAlchemy would take longer than the query.
        """
        if not self.is_sqlite:
            with self.read() as connection:
                return tuple(connection.execute(query, values).one())
        compiled = _for_sqlite(query)
        with closing(self.engine.raw_connection()) as connection:
            (row,) = connection.execute(compiled.string, compiled.construct_params(values))
        return tuple(row)

    def write(self) -> Any:
        """A transaction. Begin it with a write: SQLite takes its lock only then."""
        return self.engine.begin()

    def sign(self, purpose: str, text: str) -> str:
        """A signature that every replica agrees on, and that nobody without the database can make."""
        return hmac.new(self._secret.encode(), f"{purpose}:{text}".encode(), "sha256").hexdigest()

    def empty_log(self) -> bool:
        """Move SQLite's log into its file, and cut the log to nothing. False if a reader still needs it.

        It does not wait for that reader, because SQLite would block every write while it did.
        """
        if not self.is_sqlite:
            return True
        with closing(sqlite3.connect(self.engine.url.database, timeout=0)) as connection:
            try:
                return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            except sqlite3.OperationalError:
                return False

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn the database's failures into one line for its operator."""
        try:
            yield
        except (sa.exc.DBAPIError, OSError, json.JSONDecodeError) as error:
            cause = str(getattr(error, "orig", error)).strip().splitlines()[0]
            advice = database_advice(
                cause,
                "Check that it is reachable and writable, and restore it from a backup if it is damaged.",
            )
            raise SsaError(f"Cannot use the desk's database {self.name}: {cause}. {advice}") from None

    def _prepare(self, create: bool) -> str:
        """Returns the signing key. Only creating or upgrading takes a lock."""
        with self.read() as connection:
            values = self._checked(connection, create)
        if values.get("version") != str(schema.VERSION):
            with self.write() as connection:
                # Replicas that start together must not both change the tables.
                if self.is_sqlite:
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                else:
                    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_CREATION_LOCK)))
                values = self._checked(connection, create) or migration.create(connection)
                if values["version"] != str(schema.VERSION):
                    migration.upgrade(connection)
        return values["secret"]

    def _checked(self, connection: Any, create: bool) -> dict[str, str]:
        """The rows of `meta`, or none if the database is still to be created."""
        inspector = sa.inspect(connection)
        values: dict[str, str] = {}
        if not set(inspector.get_table_names()) & set(schema.metadata.tables):
            if not create:
                raise SsaError(f"{self.name} is not a desk's database: it has none of the desk's tables.")
            return values
        if inspector.has_table(schema.meta.name):
            values = dict(connection.execute(sa.select(schema.meta)).all())
        version = values.get("version", "")
        if version.isdecimal() and int(version) > schema.VERSION:
            raise SsaError(
                f"The desk's database {self.name} has schema version {version}, and this rasa-ssa knows "
                f"version {schema.VERSION}. Upgrade rasa-ssa."
            )
        # Listed again, after the version, in case another replica has just upgraded it.
        missing = sorted(migration.tables_of(version) - set(sa.inspect(connection).get_table_names()))
        if missing or version not in ("1", str(schema.VERSION)) or "secret" not in values:
            what = f"table {missing[0]}" if missing else "schema version or signing key"
            raise SsaError(f"The desk's database {self.name} is damaged: it has no {what}. Restore a backup.")
        return values


def is_bad_data(error: BaseException) -> bool:
    """Whether a store refused this data, so that sending it again is useless, as against being away."""
    unfit = (ValueError, TypeError, ArithmeticError, RecursionError)
    return isinstance(error, sa.exc.DataError) or isinstance(getattr(error, "orig", error), unfit)


@contextmanager
def opened(address: str | Path, *, create: bool = False) -> Iterator[Database]:
    """The database for one job, with its failures as `SsaError`."""
    database = Database(address, create=create)
    try:
        with database.explained():
            yield database
    finally:
        database.close()


@cache
def _for_sqlite(query: Any) -> Any:
    return query.compile(dialect=sqlite.dialect(paramstyle="named"))


def _sqlite_engine(url: sa.engine.URL, create: bool) -> sa.engine.Engine:
    path = Path(url.database).absolute()
    if not path.exists():
        if not create:
            raise SsaError(f"There is no desk database at {url.database}. Check the path.")
        path.touch(mode=0o600)  # it holds customers' words and password hashes
    engine = sa.create_engine(
        url.set(database=str(path)),
        future=True,
        hide_parameters=True,
        poolclass=sa.pool.QueuePool,
        pool_size=10,
        connect_args={"check_same_thread": False, "timeout": _WAIT_SECONDS},
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        if create:
            _use_wal(connection)
        connection.execute("PRAGMA secure_delete=ON")
        connection.execute("PRAGMA synchronous=FULL")  # what is acknowledged must outlast a power cut

    return engine


def _use_wal(connection: sqlite3.Connection) -> None:
    """So that a read never waits for a write. For this one change, SQLite does not wait for its lock."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
        time.sleep(0.01)
