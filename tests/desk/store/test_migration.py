"""A desk database that release 0.1.0 wrote, with open and closed cases, opens whole."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.export import read_desk
from rasa_ssa.desk.store import migration, schema
from rasa_ssa.desk.store.access.accounts import Agent
from rasa_ssa.desk.store.database import Database, parse_url

RELEASED = Path(__file__).parents[2] / "released/desk.sqlite"


def engine_of(address):
    return sa.create_engine(parse_url(address), future=True, poolclass=sa.pool.NullPool)


def reflected(address):
    """The tables as they are stored, and their rows."""
    tables = sa.MetaData()
    with engine_of(address).connect() as connection:
        tables.reflect(connection, only=lambda name, _: name in schema.metadata.tables)
        rows = {
            name: [
                dict(row)
                for row in connection.execute(table.select().order_by(*table.primary_key)).mappings()
            ]
            for name, table in tables.tables.items()
        }
    return tables, rows


@pytest.fixture
def released(address, tmp_path):
    """The released file, or its tables and rows in PostgreSQL."""
    if "://" not in address:
        return str(shutil.copy(RELEASED, address))
    tables, rows = reflected(shutil.copy(RELEASED, tmp_path))
    for column in (column for table in tables.tables.values() for column in table.c):
        column.type = column.type.as_generic()
        if isinstance(column.type, sa.Boolean) and column.server_default:
            column.server_default = sa.DefaultClause(column.server_default.arg.text)
    with engine_of(address).begin() as connection:
        tables.create_all(connection)
        for name, table in tables.tables.items():
            if rows[name]:
                connection.execute(table.insert(), rows[name])
            if "id" in table.c:
                connection.exec_driver_sql(f"SELECT setval('{name}_id_seq', 1000)")
    return address


def test_every_row_survives_and_the_tables_match_a_new_databases(released, tmp_path):
    _, before = reflected(released)
    with ThreadPoolExecutor(3) as pool:  # replicas that start together
        for database in pool.map(Database, [released] * 3):
            database.close()
    tables, after = reflected(released)
    assert {"name": "version", "value": str(schema.VERSION)} in after["desk_meta"]
    assert len(before["desk_cases"]) == 4
    for name, rows in before.items():
        kept = [{column: row[column] for column in rows[0]} for row in after[name]] if rows else []
        assert [row for row in rows if row not in kept] in ([], [{"name": "version", "value": "1"}])
    for name, table in schema.metadata.tables.items():
        assert set(table.c.keys()) <= set(tables.tables[name].c.keys())
        assert {index.name for index in table.indexes} <= {
            index.name for index in tables.tables[name].indexes
        }


def test_work_goes_on_where_the_release_left_it(released, open_store):
    store, maya = open_store(released), Agent("Maya", True)
    assert store.accounts.sign_in("Maya", "a long password", "here")
    states = [store.state(sender) for sender in ("calm", "closed", "claimed", "waiting", "follow-up")]
    assert states == [None, None, "claimed", "waiting", "follow_up"]
    assert [reply.text for reply in store.lifecycle.tracker_update("claimed").replies] == ["Let me look."]
    store.casework.claim("waiting", maya)
    store.casework.reply("waiting", maya, "r1", "Here I am.")
    assert store.heard("waiting")[-1] == "Here I am."
    closed = next(dialogue for dialogue in read_desk(released) if dialogue.id.startswith("closed"))
    assert (closed.turns[0].text, closed.turns[0].sentiment) == ("我的订单还没到", "neutral")
    assert closed.satisfaction == "satisfied"


def test_an_upgrade_that_fails_leaves_the_database_as_it_was(released, monkeypatch):
    before = reflected(released)[1]
    monkeypatch.setattr(migration, "_fill_version_2", lambda connection: connection.exec_driver_sql("broken"))
    with pytest.raises(SsaError, match="Cannot use the desk's database"):
        Database(released)
    assert reflected(released)[1] == before


def test_a_damaged_released_database_is_not_made_to_look_whole(tmp_path):
    path = shutil.copy(RELEASED, tmp_path)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("DROP TABLE desk_cases")
    with pytest.raises(SsaError, match="it has no table desk_cases"):
        Database(path)
