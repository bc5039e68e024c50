"""A Rasa server whose trackers and desk are SQLite files, and a way to fill their disk."""

import contextlib

import sqlalchemy as sa
from rasa.core.channels.rest import RestInput
from rasa.core.tracker_store import SQLTrackerStore

from tests.support.bots import load_agent
from tests.support.desk_servers import Server, desk_bot
from tests.support.receivers import ActionServer


@contextlib.contextmanager
def server_on_sqlite(tmp_path_factory):
    desk, trackers = tmp_path_factory.mktemp("desk"), tmp_path_factory.mktemp("trackers")
    store = SQLTrackerStore(db=str(trackers / "trackers.db"))
    with ActionServer() as actions:
        agent = load_agent(desk_bot(), actions.url, tracker_store=store)
        with Server(agent, {"database": str(desk / "desk.db")}, [RestInput()], enable_api=True) as server:
            server.actions, server.store, server.desk_folder, server.tracker_folder = (
                actions,
                store,
                desk,
                trackers,
            )
            yield server


@contextlib.contextmanager
def disk_full(engine):
    """SQLite's own error for a full disk, by a limit on the file's size."""
    limit = [1]

    def set_limit(connection, *_):
        connection.execute(f"PRAGMA max_page_count = {limit[0]}")

    sa.event.listen(engine, "checkout", set_limit)
    try:
        yield
    finally:
        limit[0] = 2**30


def long_text(word):
    """Too long for the room that is left in any page of a file."""
    return f"{word} {'é' * 3900}"
