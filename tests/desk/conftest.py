import time
import uuid

import pytest

from rasa_ssa.desk.cases.casework import Casework
from rasa_ssa.desk.cases.edits import Cause
from rasa_ssa.desk.cases.lifecycle import Lifecycle
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.settings import DeskSettings
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.access.accounts import Accounts, Agent
from rasa_ssa.desk.store.chats.transcripts import Entry, Line
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.pages.views import Views
from tests.support.databases import running_postgres

PAGE = channels.Route(channels.PAGE)


class Store:
    """A desk's synchronous parts, with shortcuts for setting a scene."""

    def __init__(self, address, **options):
        self.address, self.settings = address, DeskSettings.parse({"database": address, **options})
        self.database = Database(address)
        self.accounts = Accounts(self.database)
        parts = (part(self.database, self.settings) for part in (Lifecycle, Casework, Views))
        self.lifecycle, self.casework, self.views = parts

    def agent(self, name, *, supervisor=False):
        self.accounts.add(name, None, supervisor=supervisor)
        self.accounts.check_in(name)
        return Agent(name, supervisor)

    def escalate(self, sender, text="I need a person", *, key=None, urgent=False, route=PAGE):
        line = Line(schema.CUSTOMER, text, key or uuid.uuid4().hex)
        obstacle = self.lifecycle.status(sender, route, "").obstacle
        cause = Cause("requested", "They asked.", line.key, urgent)
        return self.lifecycle.escalate(Entry(sender, [line], route), cause, obstacle)

    def mirror(self, sender):
        self.lifecycle.mirrored(sender, self.lifecycle.tracker_update(sender))

    def state(self, sender):
        return self.lifecycle.status(sender, PAGE, "").state

    def heard(self, sender):
        """All that the customer's page shows."""
        return [message["text"] for message in self.views.feed(sender, channels.PAGE, 0)["messages"]]


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def address(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "desk.db")
    return request.getfixturevalue("postgres").emptied_database()


@pytest.fixture
def open_store():
    stores = []
    yield lambda address, **options: stores.append(Store(str(address), **options)) or stores[-1]
    for store in stores:
        store.database.close()


@pytest.fixture
def store(open_store, address):
    return open_store(address)


@pytest.fixture
def skip_ahead(monkeypatch):
    def skip(seconds):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + seconds)

    return skip
